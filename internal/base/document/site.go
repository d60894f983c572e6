package document

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"
)

// site is where a value is written in a document. It tells what kind of value stands there, and reports problems at that place.
type site struct {
	doc *Document
	// yaml is nil if the value is absent.
	yaml *yaml.Node
}

// Present says whether the value was written at all.
func (s site) Present() bool { return s.yaml != nil }

// IsNull says whether the value was left empty or written as null.
func (s site) IsNull() bool { return s.IsScalar() && s.yaml.ShortTag() == "!!null" }

// IsScalar says whether the value is neither a mapping nor a list.
func (s site) IsScalar() bool { return s.is(yaml.ScalarNode) }

// IsMapping says whether the value is a mapping.
func (s site) IsMapping() bool { return s.is(yaml.MappingNode) }

// IsList says whether the value is a list.
func (s site) IsList() bool { return s.is(yaml.SequenceNode) }

func (s site) is(kind yaml.Kind) bool { return s.yaml != nil && s.yaml.Kind == kind }

// Line is the value's line in its file.
func (s site) Line() int { return s.doc.firstLine + s.yaml.Line }

// LastLine is the line of the last value inside this one.
func (s site) LastLine() int {
	last := s.yaml
	for len(last.Content) > 0 {
		last = last.Content[len(last.Content)-1]
	}
	line := s.doc.firstLine + last.Line
	if last.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		line += strings.Count(last.Value, "\n")
	}
	return line
}

// Errorf reports a problem at the value.
func (s site) Errorf(format string, args ...any) { s.ErrorAt(-1, format, args...) }

// ErrorAt reports a problem at an offset into a scalar's text, where that place can be told.
func (s site) ErrorAt(offset int, format string, args ...any) {
	s.doc.report(s.yaml.Line, s.columnAt(offset), fmt.Sprintf(format, args...))
}

// SlipAt is ErrorAt for what compiles, but cannot be meant.
func (s site) SlipAt(offset int, format string, args ...any) {
	s.doc.add(Problem{Line: s.yaml.Line, Column: s.columnAt(offset), Message: fmt.Sprintf(format, args...), Slip: true})
}

func (s site) columnAt(offset int) int {
	column := s.yaml.Column
	if offset >= 0 && strings.Contains(s.doc.line(s.yaml.Line), s.yaml.Value) {
		switch s.yaml.Style {
		case 0:
			column += offset
		case yaml.SingleQuotedStyle, yaml.DoubleQuotedStyle:
			column += offset + 1
		}
	}
	return column
}

// Warnf points out something that is valid but probably not meant.
func (s site) Warnf(format string, args ...any) {
	s.doc.add(Problem{Line: s.yaml.Line, Column: s.yaml.Column, Message: fmt.Sprintf(format, args...), Warning: true})
}

// Failed says whether an error has been reported anywhere in the value's document.
func (s site) Failed() bool { return s.doc.problems.Err() != nil }
