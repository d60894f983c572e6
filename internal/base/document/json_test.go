package document_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"bide/internal/base/document"
)

func TestJSONIsReadAsJSON(t *testing.T) {
	for text, want := range map[string]string{
		`{"a": "Done \ud83c\udf89"}`:                "Done 🎉",
		"\ufeff\t{\r\n\t\"a\"\r\n\t:\t\"x\\/y\"\n}": "x/y",
		"{\"a\": \"one \u0085 two \u2028 three\"}":  "one \u0085 two \u2028 three",
		"{\"a\": \"\u0080\u009f\uffff\"}":           "\u0080\u009f\uffff",
		"---\n{\"a\": \"\\ud83c\\udf89\"}\n---\n":   "🎉",
	} {
		got, problems := read(t, text)
		if diff := cmp.Diff(map[string]any{"a": want}, got); diff != "" || problems != "" {
			t.Errorf("%q: %s%s", text, problems, diff)
		}
	}
}

func TestAnyTextThatIsWrittenAsJSONReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringN(0, 20, -1).Draw(t, "text")
		want := map[string]any{text: []any{text, true, nil}}
		encoded, _ := json.MarshalIndent(want, "", "\t")
		doc, err := document.One("", encoded)
		if err != nil {
			t.Fatal(err)
		}
		root, _ := doc.Parse(1 << 10)
		if diff := cmp.Diff(want, root.JSON()); diff != "" {
			t.Fatal(diff, doc.Problems())
		}
	})
}

func TestAProblemInJSONHasItsPlace(t *testing.T) {
	for text, want := range map[string]string{
		"{\"é\": \"\\ud83c\\udf89\",\n\t\"b\": 1, \"b\": 2}": `f.yaml:2:10: "b" is set twice`,
		"{\"a\": \"\\ud83c\\udf89\",\n \"b\": [1 2]}":        "f.yaml:2:10: invalid JSON",
		"{\"a\": \"\\ud83c\\udf89\",\n}":                     "invalid JSON",
		"{\"a\": \"\\ud83c\\udf89\"}\n}":                     "f.yaml:2:1: invalid JSON: there is more after the end",
		"// exported\n{\n\"a\": 1}":                          "JSON has none",
		"{\"a\": x,\n b: [}":                                 "f.yaml:2:6: invalid YAML",
		"{\"a\": \"half \\ud83c\"}":                          "f.yaml:1:",
	} {
		if _, got := read(t, text); !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestJSONThatWasStoredAsYAMLKeepsItsMeaningThroughAnEdit(t *testing.T) {
	const stored = "{\"a\": \"one \u0085 two\"}"
	edited, err := document.Edit(stored, nil, document.Change{Path: document.Path{"b"}, Value: true})
	if err != nil {
		t.Fatal(err)
	}
	for _, source := range []string{stored, edited} {
		root, _ := document.Stored("", source).Parse(1 << 10)
		if got := root.At("a").Written(); got != "one two" {
			t.Errorf("%q reads as %q", source, got)
		}
	}
}

func TestJSONThatYAMLRefusesIsEditedInPlace(t *testing.T) {
	const before = "{\n\t\"🎉\": \"\\ud83c\\udf89\", \"a\": 1,\n\t\"b\": 2\n}"
	got, err := document.Edit(before, nil, document.Change{Path: document.Path{"a"}, Value: "x\u0085y"}, document.Change{Path: document.Path{"b"}})
	if diff := cmp.Diff("{\n\t\"🎉\": \"\\ud83c\\udf89\", \"a\": \"x\\u0085y\"\n}", got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}
