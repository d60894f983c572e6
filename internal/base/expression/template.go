package expression

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"bide/internal/base/value"
)

const opening, closing = "${{", "}}"

// Template is a string that may hold ${{ }}. It is safe for concurrent use.
type Template struct {
	// written has the text before, between and after the piped expressions, and so
	// is one longer.
	written []string
	piped   []*Expression
	reads   []Read
	// fixed caches the last URL that only vars and secrets went into, since those seldom change.
	fixed atomic.Pointer[fixedURL]
}

// CompileTemplate compiles any string. Its error is an *Error.
func CompileTemplate(src string) (*Template, error) { return new(Compiler).Template(src) }

// Template is CompileTemplate within the document's budget.
func (c *Compiler) Template(src string) (*Template, error) {
	t := &Template{}
	for offset := 0; ; {
		start := strings.Index(src, opening)
		if start < 0 {
			t.written = append(t.written, src)
			t.reads = slices.Clip(t.reads)
			return t, nil
		}
		e, rest, err := c.compilePiped(src[start:], offset+utf8.RuneCountInString(src[:start]))
		if err != nil {
			return nil, err
		}
		t.written = append(t.written, src[:start])
		t.piped = append(t.piped, e)
		t.reads = append(t.reads, e.reads...)
		offset += utf8.RuneCountInString(src[:len(src)-len(rest)])
		src = rest
	}
}

// compilePiped compiles the ${{ }} that src starts with, and returns what follows it.
func (c *Compiler) compilePiped(src string, offset int) (e *Expression, rest string, err error) {
	src = src[len(opening):]
	end := findClosing(src)
	if end < 0 {
		return nil, "", errorAt(offset, `this ${{ is not closed; add }}, check its quotes and braces, or write ${{ "${{" }} for the text itself`)
	}
	e, err = c.compile(src[:end], offset+len(opening))
	return e, src[end+len(closing):], err
}

// findClosing returns where the first }} outside quotes, comments and braces is, or -1.
func findClosing(src string) int {
	depth := 0
	for i := 0; i < len(src); i++ {
		switch c := src[i]; {
		case depth <= 0 && strings.HasPrefix(src[i:], closing):
			return i
		case c == '{':
			depth++
		case c == '}':
			depth--
		case c == '"' || c == '\'' || c == '`':
			i = closingQuote(src, i)
		case strings.HasPrefix(src[i:], "/*"):
			comment, _, _ := strings.Cut(src[i+len("/*"):], "*/")
			i += len("/**/") + len(comment) - 1
		case strings.HasPrefix(src[i:], "//"):
			for i+1 < len(src) && src[i+1] != '\n' && !strings.HasPrefix(src[i+1:], closing) {
				i++
			}
		}
	}
	return -1
}

// closingQuote returns where the text that opens at src[start] is closed, which is past the end of src if it never is.
func closingQuote(src string, start int) int {
	quote := src[start]
	i := start + 1
	for i < len(src) && src[i] != quote {
		if src[i] == '\\' && quote != '`' {
			i++
		}
		i++
	}
	return i
}

// Reads lists what t looks at, in the order written. The caller must not change it.
func (t *Template) Reads() []Read { return t.reads }

// Literal returns t's text, and true, if it holds no expression.
func (t *Template) Literal() (string, bool) {
	if len(t.piped) > 0 {
		return "", false
	}
	return t.written[0], true
}

// Value evaluates t to a JSON value within the limits of value.Check. A template
// that is exactly one ${{ }} keeps that value's type; any other is text.
func (t *Template) Value(s Scope) (any, error) {
	if t.keepsType() {
		return t.piped[0].Value(s)
	}
	text, err := t.Text(s)
	if err := cmp.Or(err, value.Check(text)); err != nil {
		return nil, err
	}
	return text, nil
}

func (t *Template) keepsType() bool {
	return len(t.piped) == 1 && t.written[0] == "" && t.written[1] == ""
}

// Text evaluates t to at most value.MaxSize bytes. A missing or null value is an
// error that names it.
func (t *Template) Text(s Scope) (string, error) {
	return t.Escaped(s, func(text string) string { return text })
}

// Escaped is Text, with what is piped in passed through escape.
func (t *Template) Escaped(s Scope, escape func(string) string) (string, error) {
	if text, ok := t.Literal(); ok {
		return text, nil
	}
	ev := &evaluation{scope: s}
	var out strings.Builder
	out.WriteString(t.written[0])
	for i, e := range t.piped {
		text, err := e.text(ev)
		if err != nil {
			return "", err
		}
		out.WriteString(escape(text))
		out.WriteString(t.written[i+1])
		if out.Len() > value.MaxSize {
			return "", e.failure(value.ErrTooLarge)
		}
	}
	return out.String(), nil
}

func (e *Expression) text(ev *evaluation) (string, error) {
	v, err := e.run(ev)
	if err != nil {
		return "", err
	}
	if v == nil {
		return "", fmt.Errorf("%s is missing or null, so it cannot go into text; supply a default with ??", e.label())
	}
	text, err := ev.toText(v)
	if err != nil {
		return "", e.failure(err)
	}
	return text, nil
}
