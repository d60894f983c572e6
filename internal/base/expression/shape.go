package expression

import (
	"strings"

	"bide/internal/base/value"
)

// kinds is a set of the types that a value may have. Null is not among them, since any value may be missing.
type kinds uint8

const (
	boolKind kinds = 1 << iota
	numberKind
	textKind
	listKind
	objectKind
	timeKind
	durationKind
	zoneKind
)

// kindNames is in the order of the kinds' bits.
var kindNames = []string{"true or false", "a number", "text", "a list", "an object", "a time", "a duration", "a time zone"}

// Shape is what is known of a value before any run. The nil Shape may be anything. A Shape is never changed.
type Shape struct {
	kinds kinds
	// fields, unless nil, has every key that an object can have.
	fields map[string]*Shape
	// each is the shape of a list's items, and of the fields of an object whose keys are not known.
	each *Shape
	// lowerCaseKeys says that no key of the object has a capital letter.
	lowerCaseKeys bool
	// texts, unless nil, has every text that the value can be.
	texts []string
	// span, unless nil, bounds the number.
	span *span
	// advice says what to write in place of a key that is not there, with %s for that key.
	advice string
}

type span struct {
	lowest, highest int
	// note explains the numbering, if that is not obvious.
	note string
}

// The shapes of which only the type is known.
var (
	NullShape   = &Shape{}
	BoolShape   = &Shape{kinds: boolKind}
	NumberShape = &Shape{kinds: numberKind}
	TextShape   = &Shape{kinds: textKind}

	timeShape     = &Shape{kinds: timeKind}
	durationShape = &Shape{kinds: durationKind}
)

// The shapes of a message's headers and of a URL's query, where a repeated name has a list.
var (
	HeadersShape = &Shape{kinds: objectKind, each: TextShape, lowerCaseKeys: true}
	QueryShape   = MapShape(&Shape{kinds: textKind | listKind, each: TextShape})
)

// ListShape is that of a list of such items.
func ListShape(item *Shape) *Shape { return &Shape{kinds: listKind, each: item} }

// MapShape is that of an object with any keys, and such fields.
func MapShape(field *Shape) *Shape { return &Shape{kinds: objectKind, each: field} }

// ObjectShape is that of an object with no keys but these.
func ObjectShape(fields map[string]*Shape) *Shape { return &Shape{kinds: objectKind, fields: fields} }

// StepShape is that of steps.ID.
func StepShape(output, failure *Shape) *Shape {
	return ObjectShape(map[string]*Shape{"status": oneOf(endedStatuses...), "output": output, "error": failure})
}

// ScalarShape is that of a JSON value that is no list or object.
func ScalarShape(v any) *Shape {
	switch {
	case v == nil:
		return NullShape
	case is[bool](v):
		return BoolShape
	case value.IsNumber(v):
		return NumberShape
	}
	return TextShape
}

// Advising returns the shape with advice for one who reads a key that it lacks. In it, %s stands for that key.
func (s Shape) Advising(advice string) *Shape {
	s.advice = advice
	return &s
}

// Item is the shape of a list's items.
func (s *Shape) Item() *Shape {
	if s == nil || s.kinds != listKind {
		return nil
	}
	return s.each
}

func oneOf(texts ...string) *Shape { return &Shape{kinds: textKind, texts: texts} }

func between(lowest, highest int, note string) *Shape {
	return &Shape{kinds: numberKind, span: &span{lowest, highest, note}}
}

// may says whether the value can be of one of the kinds.
func (s *Shape) may(k kinds) bool { return s == nil || s.kinds&k != 0 }

// only says whether the value, unless it is null, is sure to be of one of the kinds.
func (s *Shape) only(k kinds) bool { return s.known() && s.kinds&^k == 0 }

// known says whether the value has a type to go by, which null is not.
func (s *Shape) known() bool { return s != nil && s.kinds != 0 }

// field returns the shape under a key, and false if the value cannot have that key.
func (s *Shape) field(key string) (*Shape, bool) {
	switch {
	case s == nil:
		return nil, true
	case s.kinds == 0:
		// A null that the author wrote is a placeholder, but a step without output says so in its advice.
		return nil, s.advice == ""
	case !s.may(objectKind):
		return nil, false
	case s.fields != nil:
		field, found := s.fields[key]
		return field, found
	}
	return s.each, !s.lowerCaseKeys || key == strings.ToLower(key)
}

// either is the shape of a value that has one of two. Of two that both hold others, what is inside is left unknown.
func either(a, b *Shape) *Shape {
	const holders = listKind | objectKind
	switch {
	case a == nil || b == nil:
		return nil
	case a == b || b.kinds == 0:
		return a
	case a.kinds == 0:
		return b
	case a.kinds == objectKind && b.fields != nil && len(b.fields) == 0:
		return a // a ?? {}
	}
	both := &Shape{kinds: a.kinds | b.kinds}
	if !a.may(holders) && !b.may(holders) {
		return both
	}
	if a.each == b.each && a.fields == nil && b.fields == nil {
		both.each = a.each
	}
	return both
}

// String names the value's likeliest type: a query's parameter is text, though it may be a list.
func (s *Shape) String() string {
	for bit, name := range kindNames {
		if s.kinds&(1<<bit) != 0 {
			return name
		}
	}
	return "null"
}
