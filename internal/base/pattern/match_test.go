package pattern_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"bide/internal/base/pattern"
	"bide/internal/base/value"
)

type object = map[string]any

func decode(t testing.TB, text string) any {
	t.Helper()
	v, err := value.Decode([]byte(text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

func compile(t testing.TB, text string) *pattern.Pattern {
	t.Helper()
	p, err := pattern.Compile(decode(t, text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return p
}

// expect takes the events that match and those that do not, each without the [ ] of a JSON list.
func expect(t *testing.T, text, matching, others string) {
	t.Helper()
	p := compile(t, text)
	for want, events := range map[bool]string{true: matching, false: others} {
		for _, event := range decode(t, "["+events+"]").([]any) {
			if p.Matches(event.(object)) != want {
				t.Errorf("%s on %v: want %t", text, event, want)
			}
		}
	}
}

func TestOutcomesAgreeWithThoseRecordedFromAWS(t *testing.T) {
	cases := decode(t, `[
		{"name": "a", "want": "match", "pattern": {"source": ["shop"]}, "event": {"source": "shop"}},
		{"name": "b", "want": "no-match", "pattern": {"source": ["shop"]}, "event": {"source": "till"}},
		{"name": "c", "want": "invalid", "pattern": {"source": "shop"}, "event": {}}]`).([]any)
	if recorded, err := os.ReadFile("../../../../shared/vectors/eventbridge/patterns.json"); err == nil {
		cases = append(cases, decode(t, string(recorded)).(object)["cases"].([]any)...)
	} else if !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	for _, c := range cases {
		c, got := c.(object), "no-match"
		p, err := pattern.Compile(c["pattern"])
		if err != nil {
			got = "invalid"
		} else if p.Matches(c["event"].(object)) {
			got = "match"
		}
		if got != c["want"] {
			t.Errorf("%s: got %s, want %s (%v)", c["name"], got, c["want"], err)
		}
	}
	t.Log(len(cases), "cases")
}

func TestEachOperatorAcceptsItsValuesAndNoOthers(t *testing.T) {
	events := func(values string) string {
		var all []string
		for _, v := range decode(t, "["+values+"]").([]any) {
			event, err := value.Encode(object{"f": v})
			if err != nil {
				t.Fatal(err)
			}
			all = append(all, string(event))
		}
		return strings.Join(all, ",")
	}
	for _, c := range [][3]string{
		{`"b", "a"`, `"a", "b", ["c", ["b"]]`, `"A", "a ", [], {"a": "a"}`},
		{`""`, `""`, `null, [], 0`},
		{`null`, `null, [null]`, `"null", "", false, 0, [], {}`},
		{`7, true, -1, null, 300`, `7, true, -1, null, 300.0, 3e2`, `"7", "true", false, 1`},
		{`9007199254740993`, `9007199254740993`, `9007199254740992, 9007199254740992.0`},
		{`123456789012345678901234567890`, `123456789012345678901234567890`, `123456789012345678901234567891`},
		{`{"prefix": "1"}`, `"1", "12"`, `12, "21", null`},
		{`{"suffix": ".png"}, "none"`, `"a.png", "none"`, `"a.PNG", "png"`},
		{`{"equals-ignore-case": "Köln"}`, `"KÖLN"`, `"Koln", "Kölner"`},
		{`{"prefix": {"equals-ignore-case": "ⱥb"}}`, `"ȺB", "ȺBc"`, `"Ⱥ", "", "cȺB"`},
		{`{"suffix": {"equals-ignore-case": "bȺ"}}`, `"Bⱥ", "cBⱥ"`, `"ⱥ", "", "Bⱥc"`},
		{`{"wildcard": "*"}`, `"", "a\nb"`, `1, null`},
		{`{"wildcard": "ab*ba"}`, `"abba", "ab/x/ba"`, `"aba", "abbax"`},
		{`{"wildcard": "*a*a*a*b*"}`, `"aaab", "xaxaxaxaxbx"`, `"aaba", "baaa"`},
		{`{"wildcard": "a\\**\\\\?"}`, `"a*\\?", "a*b\\?"`, `"ab\\?", "a*\\x"`},
		{`{"anything-but": "a"}`, `"b", 1, null, ["a", "b"]`, `"a", ["a"], [], {"b": 1}`},
		{`{"anything-but": [1, 9007199254740993]}`, `"1", 9007199254740992`, `1.0, 9007199254740993`},
		{`{"anything-but": {"prefix": ["a", "b"]}}`, `"ca", 1`, `"ax", "b"`},
		{`{"anything-but": {"suffix": "a"}}`, `"ab"`, `"ba"`},
		{`{"anything-but": {"equals-ignore-case": ["a", "b"]}}`, `"c"`, `"A", "B"`},
		{`{"anything-but": {"wildcard": "*/lib/*"}}`, `"/lib"`, `"/usr/lib/x"`},
		{`{"numeric": ["=", 3.018e2]}`, `301.8`, `301.81, "301.8"`},
		{`{"numeric": [">", 0, "<=", 5]}`, `1e-400, 5, [9, 3]`, `0, 5.000001, [-1, 9], true`},
		{`{"numeric": [">=", -1, "<", 0]}`, `-1, -0.5`, `0, -2`},
		{`{"numeric": [">", 9007199254740992]}`, `9007199254740993, 1e400`, `9007199254740992`},
		{`{"cidr": "10.0.0.7/24"}`, `"10.0.0.0", "10.0.0.255"`, `"10.0.1.0", "::1", "10.0.0", 10`},
		{`{"cidr": "2001:db8::/32"}`, `"2001:DB8:0::1"`, `"2001:db9::", "32.1.13.184"`},
		{`{"exists": true}`, `null, "", false, [{}, 1]`, `[], {}, {"a": 1}, [{"a": 1}]`},
		{`{"exists": false}, "a"`, `"a", [], {"b": 1}`, `"b", null`},
	} {
		expect(t, `{"f": [`+c[0]+`]}`, events(c[1]), events(c[2]))
	}
}

func TestOnlyExistsFalseMatchesAMissingField(t *testing.T) {
	expect(t, `{"a": {"b": [{"exists": false}]}}`, `{}, {"a": 1}, {"a": null}, {"a": []}, {"a": {"c": 1}}`, `{"a": {"b": null}}`)
	expect(t, `{"a": [null, {"anything-but": "x"}, {"exists": true}]}`, ``, `{}, {"A": 1}`)
}

func TestADotInAKeyIsTheSameAsNesting(t *testing.T) {
	for _, text := range []string{`{"a": {"b": {"c": [1], "d": [2]}}}`, `{"a.b.c": [1], "a": {"b.d": [2]}}`} {
		expect(t, text,
			`{"a": {"b": {"c": 1, "d": 2}}}, {"a.b": {"c": 1}, "a": {"b.d": 2}}, {"a": [{"b": {"c": 1}}], "a.b.d": 2}`,
			`{"a.b.c": 1}, {"a.b": [{"c": 1}, {"d": 2}]}, {"ab": {"c": 1, "d": 2}}`)
	}
	expect(t, `{"app": ["x"], "app-id": [1], "app.name": ["y"]}`, `{"app": "x", "app-id": 1, "app.name": "y"}`, `{"app": "x", "app-id": 1}`)
}

func TestFieldsInAListMustHoldInTheSameItem(t *testing.T) {
	same, apart := `{"items": [{"sku": "b"}, [{"sku": "a", "n": 2}]]}`, `{"items": [{"sku": "a", "n": 1}, {"sku": "b", "n": 2}]}`
	expect(t, `{"items": {"sku": ["a"], "n": [2]}}`, same, apart)
	expect(t, `{"items": {"sku": ["a"]}, "$or": [{"items": {"n": [2]}}, {"rush": [true]}]}`, same, apart)
}

func TestAFieldIsAbsentFromTheItemThatOthersPickOrElseFromAll(t *testing.T) {
	mixed := `{"items": [{"sku": "a"}, {"sku": "b", "gift": true}]}`
	expect(t, `{"items": {"gift": [{"exists": false}]}}`, `{"items": [{"sku": "a"}]}`, mixed)
	expect(t, `{"items": {"gift": [{"exists": false}], "sku": ["a"]}}`, mixed, ``)
	expect(t, `{"items": {"gift": [{"exists": false}], "sku": ["b"]}}`, ``, mixed)
}

func TestOrNeedsOneBranchAndWhatStandsBesideIt(t *testing.T) {
	expect(t, `{"s": [1], "d": {"$or": [{"a": [1]}, {"b": [1], "$or": [{"c": [1]}, {"e": [1]}]}]}}`,
		`{"s": 1, "d": {"a": 1}}, {"s": 1, "d": {"b": 1, "e": 1}}`,
		`{"d": {"a": 1}}, {"s": 1, "a": 1}, {"s": 1, "d": {"b": 1}}, {"s": 1, "d": {"c": 1, "e": 1}}`)
}

func TestAFieldMayHaveAnOperatorsName(t *testing.T) {
	expect(t, `{"d": {"prefix": ["a"], "numeric": [true]}}`, `{"d": {"prefix": "a", "numeric": true}}`, `{"d": "abc"}`)
}

func TestSourcesAreKnownOnlyIfEveryBranchNamesThemExactly(t *testing.T) {
	for text, want := range map[string][]string{
		`{"source": ["b", "a", "b"]}`:                                    {"a", "b"},
		`{"source": ["a"], "$or": [{"x": [1]}, {"y": [1]}]}`:             {"a"},
		`{"$or": [{"source": ["b"]}, {"source": ["a", "b"], "x": [1]}]}`: {"a", "b"},
		`{"$or": [{"source": ["a"]}, {"x": [1]}]}`:                       nil,
		`{"source": ["a", {"prefix": "b"}]}`:                             nil,
		`{"source": ["a", {"exists": false}]}`:                           nil,
		`{"source": ["a", 1]}`:                                           nil,
		`{"source": {"name": ["a"]}}`:                                    nil,
		`{"detail": {"source": ["a"]}}`:                                  nil,
	} {
		if got, ok := compile(t, text).Sources(); !slices.Equal(got, want) || ok != (want != nil) {
			t.Errorf("%s: got %q, %t", text, got, ok)
		}
	}
}

// repeat joins n copies of the format, each filled with its index.
func repeat(n int, format string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(parts, ",")
}
