package expression_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/expr-lang/expr/builtin"
)

func TestTheReferencesExamplesGiveTheirResults(t *testing.T) {
	_, functions, _ := strings.Cut(string(must(os.ReadFile("../../../docs/expressions.md"))), "\n## Functions\n")
	functions, _, _ = strings.Cut(functions, "\n## ")
	examples := map[string]string{}
	for _, row := range regexp.MustCompile("(?m)^\\| `([^`]+)` \\| `([^`]+)` \\|").FindAllStringSubmatch(functions, -1) {
		examples[row[1]] = row[2]
	}
	if len(examples) == 0 {
		t.Error("the reference has no examples")
	}
	wantValues(t, examples)
	for _, name := range builtin.Names {
		if !regexp.MustCompile(`\b` + name + "[(`]").MatchString(functions) {
			t.Errorf("the reference leaves out %s", name)
		}
	}
}
