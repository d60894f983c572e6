// Package schema is the JSON Schema of workflow and calendar documents, for editors.
// That of a workflow is derived from the declarations in package workflow. The compilers alone decide what is valid.
package schema

import (
	"encoding/json"

	"bide/internal/core/workflow"
	"bide/internal/core/workflow/syntax"
)

// schema is one node of a JSON Schema, with the keywords that Bide uses.
type schema struct {
	Draft       string `json:"$schema,omitempty"`
	Ref         string `json:"$ref,omitempty"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`

	Types    types     `json:"type,omitempty"`
	AnyOf    []*schema `json:"anyOf,omitempty"`
	Enum     []string  `json:"enum,omitempty"`
	Examples []string  `json:"examples,omitempty"`

	Pattern string `json:"pattern,omitempty"`
	Minimum *int   `json:"minimum,omitempty"`
	Maximum *int   `json:"maximum,omitempty"`

	Items    *schema `json:"items,omitempty"`
	MinItems int     `json:"minItems,omitempty"`

	Required             []string           `json:"required,omitempty"`
	MaxProperties        int                `json:"maxProperties,omitempty"`
	AdditionalProperties *bool              `json:"additionalProperties,omitempty"`
	Properties           map[string]*schema `json:"properties,omitempty"`

	Definitions map[string]*schema `json:"definitions,omitempty"`
}

// types lists the JSON types that a value may have.
type types []string

// MarshalJSON writes a lone type without a list, as people do.
func (t types) MarshalJSON() ([]byte, error) {
	if len(t) == 1 {
		return json.Marshal(t[0])
	}
	return json.Marshal([]string(t))
}

// JSON returns the schema, in draft 7, which editors know best.
func JSON() (json.RawMessage, error) {
	workflowSchema := ofMapping(syntax.Mapping{Keys: workflow.DocumentKeys})
	workflowSchema.Title = "Workflow"
	calendarSchema := ofMapping(syntax.Mapping{Keys: calendarKeys})
	calendarSchema.Title = "Calendar"
	stepSchema := ofMapping(syntax.Mapping{Keys: workflow.StepKeys})
	stepSchema.Description = "An id and one kind of step."

	return json.MarshalIndent(schema{
		Draft:       "http://json-schema.org/draft-07/schema#",
		Title:       "A Bide workflow or calendar",
		AnyOf:       []*schema{definition("workflow"), definition("calendar")},
		Definitions: map[string]*schema{"workflow": workflowSchema, "calendar": calendarSchema, "step": stepSchema},
	}, "", "  ")
}

func definition(name string) *schema { return &schema{Ref: "#/definitions/" + name} }
