package syntax

import (
	"regexp"
	"slices"

	"bide/internal/base/document"
)

// Type is what a key's value may be: one of the types of this file.
type Type interface {
	// control is how a form takes such a value.
	control() Control
}

type (
	// Text is any scalar. A number or true is read as the text that is written.
	Text struct{}
	// String is text that could not be meant as a number or as true, such as a URL.
	String struct{ Examples []string }
	// Name is text that fits a pattern, and may be all digits.
	Name struct{ Pattern *regexp.Regexp }
	// Condition is an expression that gives true or false.
	Condition struct{}
	// Piped is text with a ${{ }} in it, in place of a value of another type.
	Piped struct{}
	// Flag is true or false.
	Flag struct{}
	// Number is a whole number.
	Number struct{ Min, Max int }
	// Duration is a length of time, within Span unless that is zero.
	Duration struct {
		Span     document.Span
		Examples []string
	}
	// Choice is one of some words.
	Choice []Option
	// Null is a value that is left empty.
	Null struct{}

	// JSON is any value.
	JSON struct{}
	// Object is a mapping whose keys are the user's.
	Object struct{}
	// List is a list whose items are all of one type.
	List struct {
		Of       Type
		NonEmpty bool
	}
	// Steps is a list of at least one step.
	Steps struct{}

	// AnyOf is a value of any of the types. A form takes it as the first, unless one is a list.
	AnyOf []Type
	// OrNone is a value that may be left empty or written as none, which both mean that it is absent.
	OrNone struct{ Of Type }
)

// Mapping is a mapping with no keys but these. An empty value is an empty mapping.
type Mapping struct {
	Keys Keys
	// Single says that it has at most one of its keys.
	Single bool
	// Variants are the forms that it can take, if it has several. Question labels the choice between them.
	Variants []Variant
	Question string
}

// Variant is one of the forms of a Mapping. It is in force if the first of its keys is written.
type Variant struct {
	Label string
	Keys  []string
}

// Option is one word of a Choice. Label and Hint are for the settings page.
type Option struct{ Word, Label, Hint string }

// AnySpan is for durations that need no bound but a sane one.
var AnySpan = document.Span{Shortest: "1s", Longest: "36500d"}

// Types that many keys have.
var (
	// Texts is one text, or a list of any number.
	Texts = AnyOf{Text{}, List{Of: Text{}}, Null{}}
	// Values is a mapping of names to values, or one ${{ }} that gives an object.
	Values = AnyOf{Object{}, Null{}, Piped{}}
	// Remark is text that may be left empty.
	Remark = AnyOf{Text{}, Null{}}
	// Zone is the name of a time zone.
	Zone = String{Examples: []string{"UTC", "Europe/Berlin", "America/New_York"}}
)

// OneOrMany is a value of the type, or a list of them.
func OneOrMany(t Type) Type { return AnyOf{t, List{Of: t}} }

// Words is a Choice of words that need no labels.
func Words[T ~string](words ...T) Choice {
	choice := make(Choice, len(words))
	for i, word := range words {
		choice[i] = Option{Word: string(word)}
	}
	return choice
}

// Words lists the words.
func (c Choice) Words() []string {
	words := make([]string, len(c))
	for i, option := range c {
		words[i] = option.Word
	}
	return words
}

// As returns the T that a type is, or that is one of its alternatives.
func As[T Type](t Type) (T, bool) {
	switch t := t.(type) {
	case T:
		return t, true
	case OrNone:
		return As[T](t.Of)
	case AnyOf:
		for _, alternative := range t {
			if found, ok := As[T](alternative); ok {
				return found, true
			}
		}
	}
	var none T
	return none, false
}

// Is says whether As finds a T.
func Is[T Type](t Type) bool {
	_, found := As[T](t)
	return found
}

// TakesJSON says whether the value can be the user's own JSON, with lists or objects in it.
func TakesJSON(t Type) bool {
	if list, isList := As[List](t); isList {
		return TakesJSON(list.Of)
	}
	return Is[JSON](t) || Is[Object](t)
}

// HoldsSteps says whether there are steps anywhere inside the value.
func HoldsSteps(t Type) bool {
	switch t := t.(type) {
	case Steps:
		return true
	case List:
		return HoldsSteps(t.Of)
	case Mapping:
		return slices.ContainsFunc(t.Keys, func(key Key) bool { return HoldsSteps(key.Type) })
	}
	return false
}
