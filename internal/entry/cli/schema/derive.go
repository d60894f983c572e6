package schema

import (
	"fmt"
	"slices"

	"bide/internal/core/workflow/syntax"
)

var durationExamples = []string{"90s", "15m", "1h30m", "3d"}

// of returns the schema of a declared type.
func of(t syntax.Type) *schema {
	switch t := t.(type) {
	case syntax.Text:
		return &schema{Types: types{"string", "number", "boolean"}}
	case syntax.String:
		return &schema{Types: types{"string"}, Examples: t.Examples}
	case syntax.Name:
		return &schema{Types: types{"string", "integer"}, Pattern: t.Pattern.String()}
	case syntax.Condition:
		return &schema{Types: types{"string", "boolean"}}
	case syntax.Piped:
		return &schema{Types: types{"string"}, Pattern: `\$\{\{`}
	case syntax.Flag:
		return &schema{Types: types{"boolean"}}
	case syntax.Number:
		return &schema{Types: types{"integer"}, Minimum: &t.Min, Maximum: &t.Max}
	case syntax.Duration:
		return ofDuration(t)
	case syntax.Choice:
		return &schema{Enum: t.Words()}
	case syntax.Null:
		return &schema{Types: types{"null"}}
	case syntax.JSON:
		return &schema{}
	case syntax.Object:
		return &schema{Types: types{"object"}}
	case syntax.Mapping:
		return ofMapping(t)
	case syntax.List:
		return ofList(t)
	case syntax.Steps:
		return &schema{Types: types{"array"}, MinItems: 1, Items: definition("step")}
	case syntax.AnyOf:
		return ofAlternatives(t)
	case syntax.OrNone:
		return orNone(of(t.Of))
	}
	panic(fmt.Sprintf("schema: no schema for %T", t))
}

func ofDuration(duration syntax.Duration) *schema {
	s := &schema{Types: types{"string"}, Examples: duration.Examples}
	if s.Examples == nil {
		s.Examples = durationExamples
	}
	return s
}

// ofMapping allows null, since Bide reads an empty value as an empty mapping.
func ofMapping(mapping syntax.Mapping) *schema {
	s := &schema{
		Types:                types{"object", "null"},
		Required:             mapping.Keys.Required(),
		AdditionalProperties: new(false),
		Properties:           map[string]*schema{},
	}
	if mapping.Single {
		s.MaxProperties = 1
	}
	for _, key := range mapping.Keys {
		property := of(key.Type)
		property.Description = key.Description()
		s.Properties[key.Name] = property
	}
	return s
}

func ofList(list syntax.List) *schema {
	s := &schema{Types: types{"array"}, Items: of(list.Of)}
	if list.NonEmpty {
		s.MinItems = 1
	}
	return s
}

func orNone(s *schema) *schema {
	if slices.Contains(s.Types, "string") {
		return either(s, of(syntax.Null{}))
	}
	return either(s, &schema{Types: types{"string"}, Pattern: "^none$"}, of(syntax.Null{}))
}

func ofAlternatives(alternatives syntax.AnyOf) *schema {
	schemas := make([]*schema, len(alternatives))
	for i, alternative := range alternatives {
		schemas[i] = of(alternative)
	}
	return either(schemas...)
}

// either returns the schema of a value that fits any of the others. Where it can, it makes them one with
// several types, since an editor can then say what is wrong with a value, and not just that it fits none.
func either(alternatives ...*schema) *schema {
	merged := &schema{}
	for _, s := range alternatives {
		if !merged.absorb(s) {
			return &schema{AnyOf: alternatives}
		}
	}
	return merged
}

// absorb adds the values of another schema to this one. Each keyword that it copies applies to one
// type alone, so that is sound if the two share no type. Otherwise it changes nothing, and returns false.
func (s *schema) absorb(other *schema) bool {
	theirs := slices.DeleteFunc(slices.Clone(other.Types), func(name string) bool { return name == "null" && s.Types.overlap(name) })
	if len(other.Types) == 0 || slices.ContainsFunc(theirs, s.Types.overlap) {
		return false
	}
	s.Types = append(s.Types, theirs...)
	s.Examples = append(s.Examples, other.Examples...)
	if other.Types.overlap("string") {
		s.Pattern = other.Pattern
	}
	if other.Types.overlap("number") {
		s.Minimum = other.Minimum
		s.Maximum = other.Maximum
	}
	if other.Types.overlap("array") {
		s.Items = other.Items
		s.MinItems = other.MinItems
	}
	if other.Types.overlap("object") {
		s.Required = other.Required
		s.MaxProperties = other.MaxProperties
		s.AdditionalProperties = other.AdditionalProperties
		s.Properties = other.Properties
	}
	return true
}

// overlap says whether a value can be both of the named type and of one of these.
func (t types) overlap(name string) bool {
	if name == "number" || name == "integer" {
		return slices.Contains(t, "number") || slices.Contains(t, "integer")
	}
	return slices.Contains(t, name)
}
