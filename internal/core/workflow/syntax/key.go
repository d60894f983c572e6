// Package syntax is the vocabulary in which the keys of a document are declared.
//
// A Key is written once, beside the code that reads it. The compiler takes its name, bounds and default
// from there, through Fields. The JSON Schema and the console's forms are drawn from the same Key.
package syntax

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"bide/internal/base/document"
	"bide/internal/base/times"
)

// Key declares one key of a mapping. Only Name, Type and Help must be set.
type Key struct {
	Name     string
	Type     Type
	Required bool
	// Default is the value that holds while the key is absent, as a document would write it.
	// A default that depends on other keys is left to the code, and told in Help.
	Default string
	// Help is for editors. It leaves out the default and the bounds of a duration, which Description adds.
	Help string

	// Label names the key's field in a form. Without it the name does.
	Label string
	// Example stands in the field while that is empty, in place of the default.
	Example string
	// Hint stands below the field.
	Hint string
	// Control is needed only where the type suggests another.
	Control Control
	// Starter is the YAML that the value begins as on the canvas. Without it, a mapping begins with its required keys.
	Starter string
}

// Description is the key's help, with its bounds and its default.
func (k Key) Description() string {
	description := sentences(k.Help, k.Bounds())
	if k.Default == "" {
		return description
	}
	return sentences(description, "The default is "+k.Default+".")
}

// Bounds is a sentence on the range of a duration. It is empty for other types, and where the range is only a sane one.
func (k Key) Bounds() string {
	duration, isDuration := k.Type.(Duration)
	if !isDuration || duration.Span == (document.Span{}) || duration.Span == AnySpan {
		return ""
	}
	if duration.Span.Check(time.Second) == nil {
		return "Up to " + duration.Span.Longest + "."
	}
	return "From " + duration.Span.Shortest + " to " + duration.Span.Longest + "."
}

// BoundedHint is the hint, followed by the bounds.
func (k Key) BoundedHint() string { return sentences(k.Hint, k.Bounds()) }

func sentences(first, second string) string { return strings.TrimSpace(first + " " + second) }

// FieldLabel is the Label, or else the name as words: "Reply to" for reply_to.
func (k Key) FieldLabel() string {
	words := strings.ReplaceAll(k.Name, "_", " ")
	return cmp.Or(k.Label, strings.ToUpper(words[:1])+words[1:])
}

// StarterYAML is the Starter, or else the least that suggests the value's form.
func (k Key) StarterYAML() string {
	mapping, isMapping := k.Type.(Mapping)
	if k.Starter != "" || !isMapping {
		return k.Starter
	}
	var lines []string
	for _, name := range mapping.Keys.Required() {
		lines = append(lines, name+":")
	}
	return cmp.Or(strings.Join(lines, "\n"), "{}")
}

// Keys returns the keys of the mapping that the value is or can be, if any.
func (k Key) Keys() Keys {
	mapping, _ := As[Mapping](k.Type)
	return mapping.Keys
}

// The readers below report what is wrong with a value, and return the default if it is wrong or absent.
// Each panics if the key is declared with another type, which no document can bring about.

// Flag reads a Flag.
func (k Key) Flag(n document.Node) bool {
	typeOf[Flag](k)
	return n.Bool(k.Default == "true")
}

// Number reads a Number.
func (k Key) Number(n document.Node) int {
	number := typeOf[Number](k)
	return n.Int(number.Min, number.Max, declaredDefault(k, strconv.Atoi))
}

// Duration reads a Duration.
func (k Key) Duration(n document.Node) time.Duration {
	return n.Duration(cmp.Or(typeOf[Duration](k).Span, AnySpan), declaredDefault(k, times.ParseDuration))
}

// Word reads a Choice.
func (k Key) Word(n document.Node) string {
	words := typeOf[Choice](k).Words()
	if !n.Present() {
		return k.Default
	}
	return document.Choice(n, words...)
}

func typeOf[T Type](k Key) T {
	t, found := As[T](k.Type)
	if !found {
		panic(fmt.Sprintf("syntax: the key %s is read as a %T, but declared as a %T", k.Name, t, k.Type))
	}
	return t
}

// declaredDefault is zero where the default is no value of this type, such as none for a duration.
func declaredDefault[T any](k Key, parse func(string) (T, error)) T {
	parsed, err := parse(k.Default)
	if err != nil {
		var zero T
		return zero
	}
	return parsed
}

// Keys declares the keys of a mapping, in the order in which forms show them and new ones are written.
type Keys []Key

// Names lists the names.
func (keys Keys) Names() []string {
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = key.Name
	}
	return names
}

// Required lists the names of the required keys.
func (keys Keys) Required() []string {
	var names []string
	for _, key := range keys {
		if key.Required {
			names = append(names, key.Name)
		}
	}
	return names
}

// Index returns the position of a key. It panics if there is none of that name, since that is a slip in the code.
func (keys Keys) Index(name string) int {
	index := slices.IndexFunc(keys, func(key Key) bool { return key.Name == name })
	if index < 0 {
		panic(fmt.Sprintf("syntax: the key %q is not declared among %v", name, keys.Names()))
	}
	return index
}

// Named returns the key of that name, and panics as Index does.
func (keys Keys) Named(name string) Key { return keys[keys.Index(name)] }
