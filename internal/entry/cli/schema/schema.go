// Package schema is the JSON Schema of workflow and calendar documents, for editors.
// Its tests hold it to the compilers, which alone decide what is valid.
package schema

import (
	_ "embed"
	"encoding/json"
	"maps"

	"go.yaml.in/yaml/v4"
)

// The parts share the anchors of shapes.yaml, so they are read as one text.
var (
	//go:embed shapes.yaml
	shapes string
	//go:embed tasks.yaml
	tasks string
	//go:embed step.yaml
	step string
	//go:embed workflow.yaml
	workflow string
	//go:embed calendar.yaml
	calendar string
)

// JSON returns the schema, in draft 7, which editors know best.
func JSON() (json.RawMessage, error) {
	var definitions map[string]any
	if err := yaml.Load([]byte(shapes+tasks+step+workflow+calendar), &definitions); err != nil {
		return nil, err
	}
	maps.DeleteFunc(definitions, func(name string, _ any) bool { return name == "shapes" || name == "tasks" })
	return json.MarshalIndent(map[string]any{
		"$schema":     "http://json-schema.org/draft-07/schema#",
		"title":       "A Bide workflow or calendar",
		"anyOf":       []map[string]string{{"$ref": "#/definitions/workflow"}, {"$ref": "#/definitions/calendar"}},
		"definitions": definitions,
	}, "", "  ")
}
