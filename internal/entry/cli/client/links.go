package client

import (
	"context"
	"encoding/json"

	"bide/internal/apitypes"
)

// RunParts gives what is too large to come with a run. The service and the API's client both do.
type RunParts interface {
	Trigger(ctx context.Context, id string) ([]byte, error)
	Step(ctx context.Context, id, path string, from int) (apitypes.Step, error)
	Value(ctx context.Context, id, path, field string) ([]byte, error)
}

// FollowLinks puts in place of each of the run's links what it leads to.
func FollowLinks(ctx context.Context, parts RunParts, run *apitypes.Run) (err error) {
	if run.Links["trigger"] != "" {
		if run.Trigger, err = parts.Trigger(ctx, run.ID); err != nil {
			return err
		}
	}
	run.Links = nil
	return linkFollower{parts, run.ID}.steps(ctx, run.Steps, "")
}

type linkFollower struct {
	parts RunParts
	run   string
}

// steps takes the tail of their paths that the loops further out give them: ".3.0".
func (f linkFollower) steps(ctx context.Context, steps []apitypes.Step, indices string) error {
	for i := range steps {
		step := &steps[i]
		indices := step.Indices(indices)
		if err := f.step(ctx, step, step.ID+indices); err != nil {
			return err
		}
		if err := f.steps(ctx, step.Steps, indices); err != nil {
			return err
		}
	}
	return nil
}

func (f linkFollower) step(ctx context.Context, step *apitypes.Step, path string) (err error) {
	for field, value := range map[string]*json.RawMessage{"input": &step.Input, "output": &step.Output, "error": &step.Error} {
		if step.Links[field] != "" {
			if *value, err = f.parts.Value(ctx, f.run, path, field); err != nil {
				return err
			}
		}
	}
	page := *step
	for page.Links["steps"] != "" {
		if page, err = f.parts.Step(ctx, f.run, path, step.NextItem()); err != nil {
			return err
		}
		step.Steps = append(step.Steps, page.Steps...)
	}
	step.Links = nil
	return nil
}
