package document_test

import (
	"encoding/json"
	"flag"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"bide/internal/base/document"
	"bide/internal/base/value"
)

// edits gives, for "path=JSON" changes between semicolons, the text before and after.
type edits map[string]struct{ before, changes, after string }

func (cases edits) check(t *testing.T) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			var changes []document.Change
			for change := range strings.SplitSeq(c.changes, ";") {
				path, text, _ := strings.Cut(change, "=")
				v, err := value.Decode([]byte(text))
				if err != nil {
					t.Fatal(err)
				}
				changes = append(changes, document.Change{Path: strings.Split(path, "."), Value: v})
			}
			got, err := document.Edit(c.before, []string{"start", "end"}, changes...)
			if diff := cmp.Diff(c.after, got); err != nil || diff != "" {
				t.Errorf("%v\n%s", err, diff)
			}
		})
	}
}

func TestEditTouchesOnlyWhatItChangesInBlockStyle(t *testing.T) {
	edits{
		"a value":                {"# top\ns:\n\n    é:   1   # why\n    b: 2\n", `s.é=5`, "# top\ns:\n\n    é:   5   # why\n    b: 2\n"},
		"a new key":              {"s:\n    a: 1 # why\n\n# next\nt: 2\n", `s.b="x"`, "s:\n    a: 1 # why\n    b: x\n\n# next\nt: 2\n"},
		"a new mapping":          {"t:\n- a\n  # of a\n", `s.w={"end":2,"start":1}`, "t:\n- a\n  # of a\ns:\n  w:\n    start: 1\n    end: 2\n"},
		"no last line break":     {"t: 1", `s.a=true`, "t: 1\ns:\n  a: true"},
		"an empty value":         {"s: # none yet\nt: 1\n", `s.a=1`, "s: # none yet\n  a: 1\nt: 1\n"},
		"scalar to mapping":      {"s:\n  r: 15m # why\n  b: 2\n", `s.r={"n":3}`, "s:\n  r: # why\n    n: 3\n  b: 2\n"},
		"mapping to scalar":      {"s:\n  r: # why\n    n: 3\n  b: 2\n", `s.r="15m"`, "s:\n  r: 15m # why\n  b: 2\n"},
		"a removal":              {"s:\n  # of a\n  a: 1 # kept\n  r:\n    n: 3\n\n  # of b\n  b: 2\n", `s.r=null`, "s:\n  # of a\n  a: 1 # kept\n\n  # of b\n  b: 2\n"},
		"the only key":           {"s:\n  a: 1\nt: 2\n", `s.a=null`, "s: {}\nt: 2\n"},
		"the only key's comment": {"s:\n  # why\n  a: 1\n", `s.a=null;s.b=2`, "s:\n  # why\n  {b: 2}\n"},
		"what is not there":      {"s: 1\n", `s.a=null;t.a=null;u=null`, "s: 1\n"},
		"after a text block":     {"s:\n  d: |\n    one\n    # two\n", `s.a=1`, "s:\n  d: |\n    one\n    # two\n  a: 1\n"},
		"a text block":           {"s:\n  d: >\n    one\n    two\n  a: 'it''s\n    long' # why\n", `s.d="x";s.a="y"`, "s:\n  d: x\n  a: y # why\n"},
		"before an end marker":   {"t: 1\n...\n", `s=2`, "t: 1\ns: 2\n...\n"},
		"a line separator":       {"t: \"a\u2028b\"\n\ns: 1\nu: 2\n", `s=2`, "t: \"a\u2028b\"\n\ns: 2\nu: 2\n"},
		"items that stay": {
			"l: # who\n# first\n- a: 1 # one\n- {a: 2}\n# third\n- a: 3\nt: 1\n", `l=[{"a":1},{"a":3},{"a":4}]`,
			"l: # who\n# first\n- a: 1 # one\n# third\n- a: 3\n- a: 4\nt: 1\n",
		},
	}.check(t)
}

func TestEditKeepsFlowStyleAndJSON(t *testing.T) {
	edits{
		"flow":             {"s: {a: it's, l: [x: 1], b: \"}\"} # why\n", `s.a=null;s.c={"d":"p, q"};s.l=[]`, "s: {l: [], b: \"}\", c: {d: 'p, q'}} # why\n"},
		"flow's last key":  {"s: { a: 1, b: 2 }\n", `s.b=null`, "s: { a: 1 }\n"},
		"empty flow":       {"s: {} # why\n", `s.a=1`, "s: {a: 1} # why\n"},
		"flow on lines":    {"s: {\n  a: 1, # one\n  # two\n  b: 2 # why\n}\n", `s.a=null;s.c=3`, "s: {\n  # two\n  b: 2, # why\n  c: 3\n}\n"},
		"JSON on one line": {`{"t":"é","s":{"a":1,"b":2}}`, `s.a=null;s.c=["x"]`, `{"t":"é","s":{"b":2, "c": ["x"]}}`},
		"indented JSON":    {"{\n\t\"t\": 1\n}\n", `s.a="<b>"`, "{\n\t\"t\": 1,\n\t\"s\": {\n\t\t\"a\": \"<b>\"\n\t}\n}\n"},
	}.check(t)
}

func TestEditChangesNothingThroughAnAnchor(t *testing.T) {
	edits{
		"behind an alias":    {"t: &r {n: 3, v: 1.10}\ns:\n  r: *r # same\n", `s.r.n=5`, "t: &r {n: 3, v: 1.10}\ns:\n  r: {n: 5, v: 1.10} # same\n"},
		"an alias itself":    {"t: &r 1m\ns:\n  r: *r\n", `s.r="2m"`, "t: &r 1m\ns:\n  r: 2m\n"},
		"inside an anchor":   {"s:\n  r: &r\n    n: 3 # why\nt: [*r, *r]\n", `s.r.n=5`, "s:\n  r: &r\n    n: 5 # why\nt: [{n: 3}, {n: 3}]\n"},
		"a removed anchor":   {"s:\n  a: 1\n  r: &r 15m\nt: *r\n", `s.r=null`, "s:\n  a: 1\nt: 15m\n"},
		"another anchor":     {"s:\n  a: &a 1\n  r: 2\nt: *a\n", `s.r=3`, "s:\n  a: &a 1\n  r: 3\nt: *a\n"},
		"over a merged key":  {"t: &t {a: 1}\ns:\n  <<: *t\n", `s.a=2`, "t: &t {a: 1}\ns:\n  <<: *t\n  a: 2\n"},
		"a merged key, gone": {"t: &t {a: 1, b: 2}\ns:\n  <<: [*t]\n  a: 3\n", `s.a=null`, "t: &t {a: 1, b: 2}\ns:\n  <<: [{b: 2}]\n"},
	}.check(t)
}

func TestEditReformatsARareLayoutAndKeepsItsComments(t *testing.T) {
	edits{
		"text that ends the file": {"# top\nd:   |\n    one", `s=1`, "# top\nd: |-\n  one\ns: 1\n"},
	}.check(t)
}

func TestEditWritesAnyValueSoThatItReadsBack(t *testing.T) {
	layouts := []string{
		"# top\ns:\n  a: 1 # why\n  b:\n    - x\n  c: |\n    text\nt: 2\n",
		"s: {a: 1, b: [x], c: {a: 2}}\nt: 2\n",
		"t: &t\n  a: {b: 1}\n  b: \"x\\ny\"\ns:\n  <<: *t\n  c: *t\n",
		"s: &s\n  ? a\n  : 1\n  b:\nt: *s\n",
		"{\n  \"s\": {\n    \"a\": 1,\n    \"b\": [\"x\"]\n  },\n  \"t\": 2\n}\n",
	}
	key := rapid.SampledFrom([]string{"a", "b", "c"})
	text := rapid.OneOf(rapid.StringOfN(rapid.RuneFrom([]rune("a1 #:,-{}[]'\"&*!|\\\n\té😀")), 0, 6, -1),
		rapid.SampledFrom([]string{"true", "null", "1e999", "2027-12-24", "2027-12-24T12:00", "${{ secrets.URL }}", "010"}))
	scalar := rapid.OneOf(text.AsAny(), rapid.Int().AsAny(), rapid.Bool().AsAny())
	values := rapid.OneOf(scalar, rapid.Just[any](nil), rapid.SliceOfN(scalar, 1, 2).AsAny(), rapid.MapOfN(key, scalar, 0, 2).AsAny())

	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1") // a number, so it cannot fail
	}
	rapid.Check(t, func(rt *rapid.T) {
		source := rapid.SampledFrom(layouts).Draw(rt, "layout")
		wasJSON := json.Valid([]byte(source))
		for range 4 {
			before, _ := read(t, source)
			path := append([]string{"s"}, rapid.SliceOfN(key, 1, 2).Draw(rt, "path")...)
			v := values.Draw(rt, "value")
			edited, err := document.Edit(source, nil, document.Change{Path: path, Value: v})
			if err != nil {
				rt.Fatalf("%v in\n%s", err, source)
			}
			after, problems := read(t, edited)
			if problems != "" || !value.Equal(at(after, path...), v) || !value.Equal(at(after, "t"), at(before, "t")) || json.Valid([]byte(edited)) != wasJSON {
				rt.Fatalf("%s\n%s\nbecame\n%s", problems, source, edited)
			}
			source = edited
		}
	})
}

func at(v any, path ...string) any {
	for _, key := range path {
		object, _ := v.(map[string]any)
		v = object[key]
	}
	return v
}
