package pattern_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"bide/internal/base/pattern"
)

// threeOrs has a×b×c combinations.
func threeOrs(a, b, c int) string {
	const branch = `{"n": [%d]}`
	return fmt.Sprintf(`{"a": {"$or": [%s]}, "b": {"$or": [%s]}, "c": {"$or": [%s]}}`, repeat(a, branch), repeat(b, branch), repeat(c, branch))
}

func TestAFaultNamesItsPlaceAndTheFix(t *testing.T) {
	for _, c := range []struct{ pattern, path, message string }{
		{`"{\"source\": [\"a\"]}"`, "", "no quotes around it"},
		{`{}`, "", "the object is empty"},
		{`{"d": {}}`, "d", "the object is empty"},
		{`{"d": {"a.b": "x"}}`, "d/a.b", `write ["x"]`},
		{`{"d": []}`, "d", "the list is empty"},
		{`{"d": [1, [2]]}`, "d/1", "in the outer one"},
		{`{"d": {"prefix": "a"}}`, "d/prefix", "write [{prefix: ...}]"},
		{`{"d": {"exists": false}}`, "d/exists", "write [{exists: ...}]"},
		{`{"d": {"numeric": [">", 5]}}`, "d/numeric", "write [{numeric: ...}]"},
		{`{"d": {"anything-but": ["a"]}}`, "d/anything-but", "write [{anything-but: ...}]"},
		{`{"d": [{"prefix": "a", "suffix": "b"}]}`, "d/0", "one key, but this has 2"},
		{`{"d": [{"Anything_But": "a"}]}`, "d/0/Anything_But", `did you mean "anything-but"`},
		{`{"d": [{"sku": ["a"]}]}`, "d/0/sku", "leave out the outer [ ]"},
		{`{"d": [{"prefix": 2027}]}`, "d/0/prefix", "write it in quotes"},
		{`{"d": [{"suffix": ["a"]}]}`, "d/0/suffix", "[{suffix: a}, {suffix: b}]"},
		{`{"d": [{"prefix": {"suffix": "a"}}]}`, "d/0/prefix/suffix", "{equals-ignore-case: TEXT}"},
		{`{"d": [{"exists": "true"}]}`, "d/0/exists", "without quotes"},
		{`{"d": [{"cidr": "10.0.0.1"}]}`, "d/0/cidr", "prefix length"},
		{`{"d": [{"wildcard": "a/**"}]}`, "d/0/wildcard", "two * in a row"},
		{`{"d": [{"wildcard": "C:\\dir"}]}`, "d/0/wildcard", `write \\`},
		{`{"d": [{"wildcard": "a\\"}]}`, "d/0/wildcard", `write \\`},
		{`{"d": [{"wildcard": "*a*b*c*d*e*"}]}`, "d/0/wildcard", "limit of 5 *"},
		{`{"d": [{"anything-but": true}]}`, "d/0/anything-but", "takes text or numbers"},
		{`{"d": [{"anything-but": []}]}`, "d/0/anything-but", "the list is empty"},
		{`{"d": [{"anything-but": ["a", 1]}]}`, "d/0/anything-but/1", "only one kind"},
		{`{"d": [{"anything-but": {"cidr": "::/0"}}]}`, "d/0/anything-but/cidr", "use prefix, suffix"},
		{`{"d": [{"anything-but": {"prefix": ["a", ""]}}]}`, "d/0/anything-but/prefix/1", "at least one character"},
		{`{"d": [{"numeric": 5}]}`, "d/0/numeric", `[">=", 100]`},
		{`{"d": [{"numeric": ["!=", 5]}]}`, "d/0/numeric/0", "use anything-but"},
		{`{"d": [{"numeric": [">", 0, "<", "5"]}]}`, "d/0/numeric/3", "without quotes"},
		{`{"d": [{"numeric": ["<", 5, ">", 0]}]}`, "d/0/numeric", `">=" first`},
		{`{"d": [{"numeric": [">=", 5, "<=", 5]}]}`, "d/0/numeric", "less than its second"},
		{`{"$or": [{"a": [1]}]}`, "$or", "two or more"},
		{`{"$or": {"a": [1], "b": [1]}}`, "$or", "two or more"},
		{`{"d": {"$or": ["a", "b"]}}`, "d/$or/0", "need no $or"},
		{`{"$or": [{"a": [1]}, {"b": 1}]}`, "$or/1/b", "write [1]"},
		{`{"a": {"b": [1]}, "a.b": [2]}`, "a.b", "named twice"},
		{`{"a": [1], "$or": [{"a": [2]}, {"b": [1]}]}`, "a", "named twice"},
		{threeOrs(7, 11, 13), "c", "limit of 1000 combinations"},
		{`{"$or": [` + repeat(1001, `{"n": [%d]}`) + `]}`, "$or", "limit of 1000 combinations"},
		{`{` + repeat(65, `"f%02d": [1]`) + `}`, "f64", "limit of 64 fields"},
		{`{"` + strings.Repeat("a.", 100) + `a": [1]}`, strings.Repeat("a.", 100) + "a", "limit of 100 levels"},
	} {
		_, err := pattern.Compile(decode(t, c.pattern))
		var fault *pattern.Error
		if !errors.As(err, &fault) || strings.Join(fault.Path, "/") != c.path || !strings.Contains(fault.Message, c.message) {
			t.Errorf("%.80s: got %v, want %q at %q", c.pattern, err, c.message, c.path)
		}
	}
}

func TestAnErrorPrintsItsPathAsText(t *testing.T) {
	_, err := pattern.Compile(object{"detail": object{"a\x1b": []any{}}})
	if err == nil || !strings.HasPrefix(err.Error(), `at "detail.a\x1b": the list is empty`) {
		t.Errorf("got %v", err)
	}
}

func TestAPatternAtTheLimitsWorks(t *testing.T) {
	expect(t, threeOrs(10, 10, 10), `{"a.n": 9, "b.n": 9, "c.n": 9}`, `{"a.n": 9, "b.n": 9, "c.n": 10}`)
	expect(t, `{"d": {`+repeat(64, `"f%02d": [1]`)+`}}`, `{"d": [{`+repeat(64, `"f%02d": 1`)+`}]}`, `{"d": [{`+repeat(63, `"f%02d": 1`)+`}]}`)
}
