package syntax_test

import (
	"strings"
	"testing"
	"time"

	"bide/internal/base/document"
	"bide/internal/core/workflow/syntax"
)

var keys = syntax.Keys{
	{Name: "to", Type: syntax.Text{}, Required: true},
	{Name: "loud", Type: syntax.Flag{}, Default: "true"},
	{Name: "count", Type: syntax.Number{Min: 1, Max: 9}, Default: "3"},
	{Name: "tone", Type: syntax.AnyOf{syntax.Words("low", "very_high"), syntax.Piped{}}, Default: "low"},
	{Name: "pause", Type: syntax.Duration{Span: document.Span{Shortest: "1m", Longest: "1h"}}, Default: "5m", Help: "Between two."},
}

type values struct {
	loud  bool
	count int
	tone  string
	pause time.Duration
}

func read(t *testing.T, source string) (values, document.Problems) {
	t.Helper()
	doc := document.Stored("", source)
	root, ok := doc.Parse(1 << 10)
	if !ok {
		t.Fatal(doc.Problems())
	}
	f := keys.Read(root)
	return values{f.Flag("loud"), f.Number("count"), f.Word("tone"), f.Duration("pause")}, doc.Problems()
}

func TestAValueIsWhatIsWrittenOrElseItsDeclaredDefault(t *testing.T) {
	for source, want := range map[string]values{
		"to: a": {loud: true, count: 3, tone: "low", pause: 5 * time.Minute},
		"{to: a, loud: no, count: 9, tone: Very High, pause: 1h}": {count: 9, tone: "very_high", pause: time.Hour},
	} {
		if got, problems := read(t, source); got != want || len(problems) > 0 {
			t.Errorf("%s: got %+v and %v", source, got, problems)
		}
	}
}

func TestWhatBreaksTheDeclarationIsReported(t *testing.T) {
	for source, want := range map[string]string{
		"loud: true":           `needs "to"`,
		"{to: a, cuont: 1}":    `did you mean "count"`,
		"{to: a, loud: maybe}": "true or false",
		"{to: a, count: 10}":   "between 1 and 9",
		"{to: a, tone: flat}":  "low or very_high",
		"{to: a, pause: 59s}":  "between 1m and 1h",
	} {
		if _, problems := read(t, source); len(problems) != 1 || !strings.Contains(problems.Error(), want) {
			t.Errorf("%s: got %v, want %q", source, problems, want)
		}
	}
}

func TestADescriptionTellsTheDeclaredBoundsAndDefault(t *testing.T) {
	if got := keys.Named("pause").Description(); got != "Between two. From 1m to 1h. The default is 5m." {
		t.Error(got)
	}
}

func TestCodeCannotReadAKeyOtherThanAsItIsDeclared(t *testing.T) {
	f := keys.Read(document.Node{})
	for slip, read := range map[string]func(){
		"an undeclared key": func() { f.Get("from") },
		"another type":      func() { f.Flag("count") },
	} {
		t.Run(slip, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("it was read")
				}
			}()
			read()
		})
	}
}
