package draft

import (
	"errors"
	"slices"
	"strings"

	"bide/internal/base/document"
	"bide/internal/core/workflow"
	"bide/internal/core/workflow/syntax"
)

// Rejected is a field's text that is not YAML, and so could not be written into the draft.
type Rejected struct{ Key, Text, Message string }

// asSent is a text as it comes back from a browser.
var asSent = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "\uFFFD")

// Fill writes into a step or the trigger those of the values, by their fields' keys, that differ from its form's.
func (d *Draft) Fill(path document.Path, values map[string]string) (rejected []Rejected, err error) {
	f := d.Form(path)
	if f == nil {
		return nil, nil
	}
	for _, field := range f.All() {
		text, sent := values[field.Key]
		if !sent || asSent.Replace(text) == asSent.Replace(field.Value) {
			continue
		}
		v, err := field.read(asSent.Replace(text))
		switch {
		case err != nil:
			rejected = append(rejected, Rejected{field.Key, text, messageOf(err)})
			continue
		case strings.TrimSpace(text) == "" && !field.Kept:
			err = d.unset(f, field.Key)
		default:
			err = d.set(f, field.Key, v)
		}
		if err != nil {
			return nil, err
		}
	}
	return rejected, nil
}

func (s Spec) read(text string) (document.Value, error) {
	trimmed := strings.TrimSpace(text)
	// A lone expression is text, though it may hold ": " or " #".
	isExpression := strings.HasPrefix(trimmed, "${{") && strings.Index(trimmed, "}}") == len(trimmed)-2
	switch {
	case trimmed != "" && s.Control == syntax.Prose:
		return document.TextValue(text), nil
	case trimmed != "" && s.holdsYAML() && !isExpression:
		return document.YAMLValue(text, workflow.MaxDocumentSize)
	}
	return document.TextValue(trimmed), nil
}

func messageOf(err error) string {
	if problems, ok := errors.AsType[document.Problems](err); ok {
		return problems[0].Message
	}
	return err.Error()
}

func (d *Draft) set(f *Form, key string, v document.Value) error {
	path := f.path(key)
	return d.changing(path).Set(path, v, func(mapping document.Path) []string { return f.order(mapping[min(len(f.base), len(mapping)):]) })
}

// order lists the keys of one of the form's mappings as they are best written.
func (f *Form) order(mapping document.Path) (keys []string) {
	switch {
	case f.base == nil && len(mapping) == 0:
		return workflow.DocumentKeys.Names()
	case mapping.Within(document.Path{"branch"}):
		return workflow.CaseKeys.Names()
	}
	for _, spec := range f.specs {
		if path := ParsePath(spec.Key); len(path) > len(mapping) && path.Within(mapping) {
			keys = append(keys, path[len(mapping)])
		}
	}
	return append(keys, f.Step.Kind.Key, "branches", "steps")
}

func (d *Draft) unset(f *Form, key string) error {
	path := f.path(key)
	if err := d.changing(path).Unset(path); err != nil {
		return err
	}
	// An empty retry or auth would not mean the same as none.
	outer := path[:len(path)-1]
	isField := slices.ContainsFunc(f.specs, func(s Spec) bool { return slices.Equal(f.path(s.Key), outer) })
	if left := d.node(outer); isField && left.IsMapping() && left.Len() == 0 {
		return d.changing(outer).Unset(outer)
	}
	return nil
}

// Vary gives a step or the trigger another of its form's variants, and drops the keys which that does not take.
func (d *Draft) Vary(path document.Path, variant int) error {
	f := d.Form(path)
	if f == nil || variant < 0 || variant >= len(f.Variants) || variant == f.Variant {
		return nil
	}
	chosen := f.Variants[variant]
	if err := d.begin(f, chosen); err != nil {
		return err
	}
	for _, other := range f.Variants {
		for _, key := range other.Keys {
			if slices.Contains(chosen.Keys, key) {
				continue
			}
			if err := d.unset(f, key); err != nil {
				return err
			}
		}
	}
	return nil
}

// begin writes the variant's first key, unless that is there already.
func (d *Draft) begin(f *Form, variant Variant) error {
	if d.isWritten(f, variant.Keys[0]) {
		return nil
	}
	starter, err := Spec{Control: syntax.YAML}.read(variant.starter)
	if err != nil {
		return err
	}
	return d.set(f, variant.Keys[0], starter)
}

// Show puts back into the form what was rejected, with the reason.
func (f *Form) Show(rejected []Rejected) {
	for _, field := range f.All() {
		for _, r := range rejected {
			if r.Key == field.Key {
				field.Value = r.Text
				field.Problems = []Problem{{Problem: document.Problem{Message: r.Message}}}
			}
		}
	}
}
