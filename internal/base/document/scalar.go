package document

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"bide/internal/base/suggest"
	"bide/internal/base/times"
	"bide/internal/base/value"
)

// Text returns a scalar as it was written, so that 1.10 stays 1.10.
func (n Node) Text() (string, bool) {
	switch {
	case !n.Present():
	case n.IsNull():
		n.Errorf("%s is empty; give it a value or remove it", n.subject())
	case !n.IsScalar():
		n.Errorf("%s must be a single value, not a list or a mapping", n.subject())
	default:
		return n.yaml.Value, true
	}
	return "", false
}

// Parsed reads a scalar with parse, and reports its error.
func Parsed[T any](n Node, parse func(string) (T, error)) (T, bool) {
	var parsed T
	text, ok := n.Text()
	if !ok {
		return parsed, false
	}
	parsed, err := parse(text)
	if err != nil {
		n.Errorf("%s: %v", n.subject(), err)
	}
	return parsed, err == nil
}

// Matching returns a scalar that fits the pattern, which rule describes.
func (n Node) Matching(pattern *regexp.Regexp, rule string) string {
	text, ok := n.Text()
	if ok && !pattern.MatchString(text) {
		n.Errorf("%s is %q, but it must be %s", n.subject(), text, rule)
	}
	return text
}

// Is says whether the value is that word, in any letter case. It reports nothing.
func (n Node) Is(word string) bool { return n.IsScalar() && strings.EqualFold(n.yaml.Value, word) }

// Choice returns the option that a scalar names, in any letter case and with
// "-", "_" or spaces, or the first option if the value is absent.
func Choice[T ~string](n Node, options ...T) T {
	text, ok := n.Text()
	if !ok {
		return options[0]
	}
	names := make([]string, len(options))
	for i, option := range options {
		names[i] = string(option)
		if suggest.Keyword(text) == suggest.Keyword(names[i]) {
			return option
		}
	}
	n.Errorf("%s is %q, but it must be %s", n.subject(), text, Join(names, "or"))
	return options[0]
}

// IsBool says whether the value is one of the spellings of true and false.
func (n Node) IsBool() bool { return n.isTrue() || n.Is("false") || n.Is("no") || n.Is("off") }

func (n Node) isTrue() bool { return n.Is("true") || n.Is("yes") || n.Is("on") }

// Bool returns a true or false value, or fallback if there is none.
func (n Node) Bool(fallback bool) bool {
	if !n.checkBool() {
		return fallback
	}
	return n.isTrue()
}

// checkBool is IsBool, but reports a value that is something else.
func (n Node) checkBool() bool {
	if n.IsBool() {
		return true
	}
	if text, ok := n.Text(); ok {
		n.Errorf("%s is %q, but it must be true or false", n.subject(), text)
	}
	return false
}

// Flag returns a true or false value that is false unless it is given.
func (n Node) Flag() bool { return n.checkBool() && n.isTrue() }

// Int returns a whole number within the bounds, or fallback if there is none.
func (n Node) Int(lowest, highest, fallback int) int {
	text, ok := n.Text()
	if !ok {
		return fallback
	}
	number, err := strconv.Atoi(text)
	if err != nil || number < lowest || number > highest {
		n.Errorf("%s is %s, but it must be a whole number between %d and %d", n.subject(), text, lowest, highest)
		return fallback
	}
	return number
}

// Span is the range of a duration, spelled as its message should spell it.
type Span struct{ Shortest, Longest string }

// Check returns an error that names the range, if the duration is outside it.
func (s Span) Check(d time.Duration) error {
	shortest, _ := times.ParseDuration(s.Shortest)
	longest, _ := times.ParseDuration(s.Longest)
	if d < shortest || d > longest {
		return spanError{s}
	}
	return nil
}

type spanError struct{ Span }

func (e spanError) Error() string { return "it must be between " + e.Shortest + " and " + e.Longest }

// Duration returns a duration within the span, or fallback if there is none.
func (n Node) Duration(span Span, fallback time.Duration) time.Duration {
	d, ok := Parsed(n, times.ParseDuration)
	if !ok {
		return fallback
	}
	if err := span.Check(d); err != nil {
		n.Errorf("%s is %s, but %v", n.subject(), n.yaml.Value, err)
		return fallback
	}
	return d
}

// Zone returns a time zone, or fallback if there is none.
func (n Node) Zone(fallback *time.Location) *time.Location {
	if zone, ok := Parsed(n, times.LoadZone); ok {
		return zone
	}
	return fallback
}

// number is JSON's grammar, and ".5". YAML would also read a postcode such as
// 01067 as octal, and drop the plus of a phone number; those stay text.
var number = regexp.MustCompile(`^(-?)((?:0|[1-9][0-9]*)(?:\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]+)?$`)

// Scalar returns a scalar as a JSON value. A date stays text.
func (n Node) Scalar() any {
	tag, text := n.yaml.ShortTag(), n.yaml.Value
	switch {
	case tag == "!!null":
		return nil
	case tag == "!!bool":
		return n.isTrue()
	case n.yaml.Style != 0 && tag == "!!str":
		return text
	}
	if parts := number.FindStringSubmatch(text); parts != nil {
		if parts[2][0] == '.' {
			parts[2] = "0" + parts[2]
		}
		if parsed, err := value.Number(parts[1] + parts[2] + parts[3]); err == nil {
			return parsed
		}
	}
	return text
}

// JSON returns the value and all inside it as a JSON value. An absent one is null.
func (n Node) JSON() any {
	switch {
	case n.IsMapping():
		object := map[string]any{}
		for _, pair := range n.Pairs() {
			object[pair.Name()] = pair.Value.JSON()
		}
		return object
	case n.IsList():
		list := []any{}
		for _, item := range n.List() {
			list = append(list, item.JSON())
		}
		return list
	case n.IsScalar():
		return n.Scalar()
	}
	return nil
}
