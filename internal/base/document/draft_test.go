package document_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"bide/internal/base/document"
)

func TestANewKeyGoesWhereTheOrderHasItInTheLayoutOfItsNeighbours(t *testing.T) {
	for before, after := range map[string]string{
		"a: 1 # one\nc: 3\n":              "a: 1 # one\nb: x\nc: 3\n",
		"{a: 1, c: 3}\n":                  "{a: 1, b: x, c: 3}\n",
		"{\n  a: 1, # one\n  c: 3\n}\n":   "{\n  a: 1, # one\n  b: x,\n  c: 3\n}\n",
		"{\n  c: 3\n}\n":                  "{\n  b: x,\n  c: 3\n}\n",
		"{\n\t\"a\": 1,\n\t\"c\": [3]\n}": "{\n\t\"a\": 1,\n\t\"b\": \"x\",\n\t\"c\": [3]\n}",
	} {
		d, err := document.OpenDraft(before, 1<<10)
		if err != nil {
			t.Fatal(err)
		}
		err = d.Set(document.Path{"b"}, document.TextValue("x"), func(document.Path) []string { return []string{"a", "b", "c"} })
		if diff := cmp.Diff(after, d.Text()); err != nil || diff != "" {
			t.Errorf("%v\n%s", err, diff)
		}
	}
}
