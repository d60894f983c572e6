package api

import (
	"github.com/danielgtaylor/huma/v2"

	"bide/internal/entry/api/problem"
)

// renames gives the new id of each step that a workflow's current version lacks, or null for one that is gone.
type renames map[string]*string

// Schema implements huma.SchemaProvider.
func (renames) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{
		Type: huma.TypeObject, AdditionalProperties: &huma.Schema{Type: huma.TypeString, Nullable: true},
		Description: "With version current, what became of steps that this version lacks: each one's new id, or null if it is gone.",
	}
}

// read returns the renames as the service takes them, with the empty text for null.
func (r renames) read() (map[string]string, error) {
	if len(r) == 0 {
		return nil, nil
	}
	rename := make(map[string]string, len(r))
	for from, to := range r {
		switch {
		case to == nil:
			rename[from] = ""
		case *to == "":
			return nil, problem.BadRequest("the new id of step %.80q is empty; give one, or null if the step is gone", from)
		default:
			rename[from] = *to
		}
	}
	return rename, nil
}
