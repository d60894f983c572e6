package pattern

import (
	"strings"
	"unicode/utf8"

	"bide/internal/base/value"
)

// maxStars is the most that EventBridge's limit on a wildcard's complexity allows.
const maxStars = 5

func onText(matches func(text string) bool) test {
	return func(leaf any) bool {
		text, ok := leaf.(string)
		return ok && matches(text)
	}
}

func textOperand(operator string, operand any, at place) (string, error) {
	switch operand := operand.(type) {
	case string:
		return operand, nil
	case []any:
		return "", at.errorf("%s takes one text, not a list; for several write [{%[1]s: a}, {%[1]s: b}]", operator)
	}
	return "", at.errorf("%s has %s, but it takes text; write it in quotes", operator, value.Kind(operand))
}

// compileText compiles prefix, suffix, equals-ignore-case or wildcard.
func compileText(operator string, operand any, at place) (test, error) {
	want, err := textOperand(operator, operand, at)
	if err != nil {
		return nil, err
	}
	switch operator {
	case "prefix":
		return onText(func(text string) bool { return strings.HasPrefix(text, want) }), nil
	case "suffix":
		return onText(func(text string) bool { return strings.HasSuffix(text, want) }), nil
	case "equals-ignore-case":
		return onText(func(text string) bool { return strings.EqualFold(text, want) }), nil
	}
	w, err := parseWildcard(want, at)
	return onText(w.matches), err
}

// compileFoldedAffix compiles a prefix or suffix that ignores case. It counts
// characters, since a letter's two cases can differ in their number of bytes.
func compileFoldedAffix(operator string, object map[string]any, at place) (test, error) {
	name, operand, err := soleEntry(object, at)
	if err != nil {
		return nil, err
	}
	if name != "equals-ignore-case" {
		return nil, at.key(name).errorf("%s cannot hold %.40q; give it text, or {equals-ignore-case: TEXT}", operator, name)
	}
	want, err := textOperand(name, operand, at.key(name))
	length, cut := utf8.RuneCountInString(want), firstCharacters
	if operator == "suffix" {
		cut = lastCharacters
	}
	return onText(func(text string) bool { return strings.EqualFold(cut(text, length), want) }), err
}

func firstCharacters(text string, n int) string {
	end := 0
	for range n {
		_, width := utf8.DecodeRuneInString(text[end:])
		end += width
	}
	return text[:end]
}

func lastCharacters(text string, n int) string {
	start := len(text)
	for range n {
		_, width := utf8.DecodeLastRuneInString(text[:start])
		start -= width
	}
	return text[start:]
}

// wildcard is the texts before, between and after the stars.
type wildcard []string

func parseWildcard(source string, at place) (wildcard, error) {
	var w wildcard
	var part []byte
	for i := 0; i < len(source); i++ {
		switch rest := source[i:]; {
		case strings.HasPrefix(rest, `\*`), strings.HasPrefix(rest, `\\`):
			part = append(part, rest[1])
			i++
		case rest[0] == '\\':
			return nil, at.errorf(`a backslash in a wildcard can only escape * or \; write \\ for a backslash`)
		case strings.HasPrefix(rest, "**"):
			return nil, at.errorf("the wildcard has two * in a row; write one, which also matches across /")
		case rest[0] == '*' && len(w) == maxStars:
			return nil, at.errorf("the wildcard has more than the limit of %d *; let one * stand for several parts", maxStars)
		case rest[0] == '*':
			w, part = append(w, string(part)), nil
		default:
			part = append(part, rest[0])
		}
	}
	return append(w, string(part)), nil
}

// matches never has to go back: the earliest place of each part leaves the most
// for those after it.
func (w wildcard) matches(text string) bool {
	if len(w) == 1 {
		return text == w[0]
	}
	rest, ok := strings.CutPrefix(text, w[0])
	if !ok {
		return false
	}
	last := len(w) - 1
	for _, part := range w[1:last] {
		if _, rest, ok = strings.Cut(rest, part); !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, w[last])
}
