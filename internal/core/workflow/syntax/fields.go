package syntax

import (
	"time"

	"bide/internal/base/document"
)

// Fields is a mapping of a document, with the declaration of its keys. To ask for a key that is not declared panics.
type Fields struct {
	document.Fields
	keys Keys
}

// Read reads a mapping, and reports each key that is unknown, and each that is required and missing.
func (keys Keys) Read(n document.Node) Fields {
	f := Fields{Fields: n.Fields(keys.Names()...), keys: keys}
	for _, name := range keys.Required() {
		f.Require(name)
	}
	return f
}

// Get returns the key's value, which may be absent.
func (f Fields) Get(name string) document.Node { return f.Fields.Get(f.keys.Named(name).Name) }

// Flag returns the value of a Flag, or its default.
func (f Fields) Flag(name string) bool { return f.keys.Named(name).Flag(f.Get(name)) }

// Number returns the value of a Number, or its default.
func (f Fields) Number(name string) int { return f.keys.Named(name).Number(f.Get(name)) }

// Duration returns the value of a Duration, or its default.
func (f Fields) Duration(name string) time.Duration { return f.keys.Named(name).Duration(f.Get(name)) }

// Word returns the value of a Choice, or its default.
func (f Fields) Word(name string) string { return f.keys.Named(name).Word(f.Get(name)) }
