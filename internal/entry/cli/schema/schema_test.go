package schema_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"bide/internal/base/document"
	"bide/internal/core/calendar"
	"bide/internal/core/workflow"
	"bide/internal/entry/cli/schema"
	"bide/internal/entry/cli/source"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func compiled() *jsonschema.Schema {
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("bide.json", must(jsonschema.UnmarshalJSON(bytes.NewReader(must(schema.JSON()))))); err != nil {
		panic(err)
	}
	return compiler.MustCompile("bide.json")
}

// shape is what the schema or a compiler takes at one place in a document.
type shape struct {
	// Closed says that a mapping may have only the Keys.
	Closed                bool
	Keys, Required, Words []string
	Range                 string
}

func (s shape) String() string {
	set := func(words []string) []string { return slices.Compact(slices.Sorted(slices.Values(words))) }
	return fmt.Sprintf("closed %v, keys %v, required %v, words %v, range [%s]", s.Closed, set(s.Keys), set(s.Required), set(s.Words), s.Range)
}

// forms returns the schema and all that it refers to for the same value.
func forms(s *jsonschema.Schema) (all []*jsonschema.Schema) {
	if s == nil {
		return nil
	}
	for _, other := range slices.Concat(s.AnyOf, s.AllOf, []*jsonschema.Schema{s.Ref}) {
		all = append(all, forms(other)...)
	}
	return append(all, s)
}

func described(s *jsonschema.Schema) (got shape) {
	for _, form := range forms(s) {
		got.Closed = got.Closed || form.AdditionalProperties == false
		got.Keys = slices.AppendSeq(got.Keys, maps.Keys(form.Properties))
		got.Required = append(got.Required, form.Required...)
		if form.Enum != nil {
			for _, word := range form.Enum.Values {
				got.Words = append(got.Words, word.(string))
			}
		}
		if form.Minimum != nil {
			got.Range = form.Minimum.RatString() + " and " + form.Maximum.RatString()
		}
	}
	if s.Types != nil && slices.Equal(s.Types.ToStrings(), []string{"boolean"}) {
		got.Words = []string{"true", "false"}
	}
	return got
}

// A compiler says what it takes when it refuses something else.
var (
	listsKeys  = regexp.MustCompile(`^unknown key "zzzz" in .*(?:; the keys are (.*)|, which takes none)$`)
	listsWords = regexp.MustCompile(`"zzzz".*(?:must be|; use) ([\w-]+(?:, [\w-]+)* or [\w-]+)$`)
	namesRange = regexp.MustCompile(`zzzz.* between (\d+ and \d+)$`)
	needsKey   = regexp.MustCompile(` needs "(\w+)"$`)
	separator  = regexp.MustCompile(`, | and | or `)
)

// place is a document, in each of the contexts that matter, with HERE for one value.
type place struct {
	path      string
	documents []string
	compile   func(*document.Document) document.Problems
}

// companions are the keys beside which a compiler looks at a mapping's other keys.
var companions = map[string][]string{
	"steps[]": {"http: {}"},
	"wait":    {"for: 1h", "until: 2027-01-01", "event: a", "record: a/b, date: c", "record: a/b, when: c"},
	"loop":    {"over: []", "until: c"},
	"closed":  {"start: 2027-01-01", "ics: a"},
}

func (p place) inside(suffix string, wrappers ...string) place {
	inner := place{path: p.path + suffix, compile: p.compile}
	for _, outer := range p.documents {
		for _, wrapper := range wrappers {
			inner.documents = append(inner.documents, strings.Replace(outer, "HERE", wrapper, 1))
		}
	}
	return inner
}

func (p place) at(key string) place {
	wrappers := []string{"{" + key + ": HERE}"}
	for _, others := range companions[p.path[strings.LastIndex(p.path, ".")+1:]] {
		if !strings.Contains(" "+others, " "+key+":") && (others != "http: {}" || key == "retry" || key == "timeout") {
			wrappers = append(wrappers, "{"+others+", "+key+": HERE}")
		}
	}
	return p.inside("."+key, wrappers...)
}

// answers returns the first group of each message that a value there gets.
func (p place) answers(value string, pattern *regexp.Regexp) (found []string) {
	for _, text := range p.documents {
		for _, problem := range p.compile(must(document.One("", []byte("#\n"+strings.Replace(text, "HERE", "\n "+value+"\n ", 1))))) {
			if match := pattern.FindStringSubmatch(problem.Message); match != nil && problem.Line == 3 {
				found = append(found, match[1])
			}
		}
	}
	return found
}

func (p place) accepted() (got shape) {
	words := func(lists []string) []string {
		return slices.DeleteFunc(separator.Split(strings.Join(lists, ", "), -1), func(word string) bool { return word == "" })
	}
	keys := p.answers("{zzzz: 1}", listsKeys)
	got = shape{Closed: keys != nil, Keys: words(keys), Required: p.answers("{}", needsKey), Words: words(p.answers("zzzz", listsWords))}
	got.Range = cmp.Or(p.answers("zzzz", namesRange)...)
	return got
}

func (p place) check(t *testing.T, s *jsonschema.Schema) {
	if want, got := p.accepted(), described(s); want.String() != got.String() {
		t.Errorf("at %s\nthe compiler has %v\nthe schema has   %v", p.path, want, got)
	}
	if strings.Count(p.path, "steps[]") > 1 {
		return // a step inside a step is like any other
	}
	var items *jsonschema.Schema
	for _, form := range forms(s) {
		if inner, is := form.Items.(*jsonschema.Schema); is {
			items = inner
		}
		for key, inner := range form.Properties {
			if inner.Description == "" {
				t.Errorf("%s.%s has no description", p.path, key)
			}
			p.at(key).check(t, inner)
		}
	}
	if list := p.inside("[]", "[HERE]"); items != nil {
		list.check(t, items)
	} else if got := list.accepted(); got.Closed {
		t.Errorf("at %s the compiler takes a list with %v, and the schema none", p.path, got)
	}
}

func TestTheSchemaAndTheCompilersAgreeOnEveryKeyWordAndRange(t *testing.T) {
	kinds := compiled().AnyOf
	place{"workflow", []string{"HERE"}, func(doc *document.Document) document.Problems {
		_, problems := workflow.Compile(doc)
		return problems
	}}.check(t, kinds[0])
	place{"calendar", []string{"HERE"}, func(doc *document.Document) document.Problems {
		_, problems := calendar.Compile(doc, nil)
		return problems
	}}.check(t, kinds[1])
}

func validate(s *jsonschema.Schema, doc *document.Document) error {
	root, ok := doc.Parse(calendar.MaxSourceSize)
	if !ok {
		return doc.Problems()
	}
	return s.Validate(must(jsonschema.UnmarshalJSON(bytes.NewReader(must(json.Marshal(root.JSON()))))))
}

func TestEveryExampleAndTheStarterFitTheSchema(t *testing.T) {
	s := compiled()
	for _, d := range must(source.Load("../../../../examples", "../starter")) {
		for _, doc := range must(document.Split(d.File, must(os.ReadFile(d.File)))) {
			if err := validate(s, doc); err != nil {
				t.Errorf("%s: %v", d.File, err)
			}
		}
	}
}

func TestTheSchemaTellsRightDocumentsFromWrongOnes(t *testing.T) {
	s := compiled()
	for text, valid := range map[string]bool{
		"{calendar: a, open: {mon-fri: 9-17}, holidays: US, closed: [2027-12-24, {ics: a.ics}]}":                 true,
		"{name: a, trigger: {webhook: }, steps: [{id: a, set: 1}], settings: {notify: none, retry: {count: 2}}}": true,
		"{name: a, steps: [{id: a, http: {url: 'https://a.test', method: '${{ vars.M }}', accept: 404}}]}":       true,

		"{calendar: a, closed: [{from: 2027-12-24}]}":                            false,
		"{name: a, steps: [{id: a, loop: {over: [], steps: [{id: b, st: 1}]}}]}": false,
		"{name: a, steps: [{id: a, http: {url: 'https://a.test', method: GO}}]}": false,
		"{name: a, steps: [{id: a, set: 1}], settings: {debounce: 5m}}":          false,
	} {
		if err := validate(s, must(document.One("", []byte(text)))); (err == nil) != valid {
			t.Errorf("%s gave %v", text, err)
		}
	}
}
