package document_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"bide/internal/base/document"
)

func read(t *testing.T, data string) (any, string) {
	t.Helper()
	doc, err := document.One("f.yaml", []byte(data))
	if err != nil {
		return nil, err.Error()
	}
	root, _ := doc.Parse(1 << 10)
	return root.JSON(), doc.Problems().Error()
}

func TestAFileAsPeopleSaveItReadsLikeACleanOne(t *testing.T) {
	const clean = "city: Köln\nlines: |\n  a\n  b\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, data := range map[string]string{
		"byte-order mark": "\ufeff" + clean, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "UTF-16": utf16,
		"markers": "---\n" + clean + "---\n# nothing more\n",
	} {
		if doc, err := document.One("f.yaml", []byte(data)); err != nil || doc.Source != clean {
			t.Errorf("%s: got %+v, %v", name, doc, err)
		}
	}
}

func TestScalarsKeepWhatWasWritten(t *testing.T) {
	got, problems := read(t, `{zip: 01067, phone: +4930123, id: 123456789012345678901234, day: 2027-12-24, half: .5, n: 7, quoted: "7", country: NO, on: True, none: ~}`)
	want := map[string]any{
		"zip": "01067", "phone": "+4930123", "id": json.Number("123456789012345678901234"), "day": "2027-12-24",
		"half": json.Number("0.5"), "n": 7, "quoted": "7", "country": "NO", "on": true, "none": nil,
	}
	if diff := cmp.Diff(want, got); diff != "" || problems != "" {
		t.Error(diff, problems)
	}
}

func TestAMergeKeyFillsInWhatIsNotWritten(t *testing.T) {
	got, _ := read(t, "base: &b {x: 1, y: 2}\nown: {<<: *b, y: 3}")
	if diff := cmp.Diff(map[string]any{"x": 1, "y": 3}, got.(map[string]any)["own"]); diff != "" {
		t.Error(diff)
	}
}

func TestMalformedTextNamesItsLineAndCause(t *testing.T) {
	for data, want := range map[string]string{
		"a: 1\nb: K\xf6ln\n":  "f.yaml:2:6: invalid YAML",
		"a: 1\nb: K\xf6ln \n": "save the file as UTF-8",
		"a:\n\tb: 1\n":        "indent with spaces",
		"a:\u00a01\nb: 2\n":   "no-break spaces",
		"```\na: 1\n```\n":    "remove the lines of ```",
		"a: 1\na: 2\n":        `f.yaml:2:1: "a" is set twice`,
		"# nothing\n":         "holds no document",
		"a: 1\n---\nb: 2\n":   "f.yaml:3:1: a second document",
	} {
		if _, got := read(t, data); !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", data, got, want)
		}
	}
}

func TestLinesCountFromTheFileAndOneBadDocumentHidesNoOther(t *testing.T) {
	docs, err := document.Split("f.yaml", []byte("a: [\n---\n# second\nb: 1\nb: 2\n"))
	if err != nil || len(docs) != 2 {
		t.Fatal(docs, err)
	}
	if _, ok := docs[0].Parse(1 << 10); ok {
		t.Error("the first document parsed")
	}
	root, _ := docs[1].Parse(1 << 10)
	root.Pairs()
	if got := docs[1].Problems().Error(); !strings.HasPrefix(got, "f.yaml:5:1:") {
		t.Error(got)
	}
}
