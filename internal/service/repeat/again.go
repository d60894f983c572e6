package repeat

import (
	"cmp"
	"context"
	"errors"
	"time"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/service/admission"
	"bide/internal/service/archive"
	"bide/internal/service/catalog"
	"bide/internal/service/runstate"
)

// ErrChildAtWork means that an awaited child has not ended, so that what it will have done is not known yet.
var ErrChildAtWork = errors.New("a child is still at work")

// Rerun returns the request for a run of the current version with an ended run's trigger data.
func (p Preparer) Rerun(ctx context.Context, d *catalog.Definition, run *ledger.Run) (admission.Request, error) {
	trigger, err := p.Archives.Open(ctx, run).OpenTrigger()
	if err != nil {
		return admission.Request{}, err
	}
	return again(d, run, trigger, apitypes.FromRerun), nil
}

// Restart returns the request for a run that starts a failed one over, on the same version and under the same keys.
// It is refused if that version, or one of a child, is flawed.
func (p Preparer) Restart(ctx context.Context, d *catalog.Definition, run *ledger.Run) (admission.Request, error) {
	inheritance, err := p.inheritanceFrom(ctx, run, nil, time.Time{})
	if err != nil {
		return admission.Request{}, err
	}
	trigger, err := p.Archives.Open(ctx, run).OpenTrigger()
	if err != nil {
		return admission.Request{}, err
	}
	request := again(d, run, trigger, apitypes.FromRestart)
	request.Version = run.Version
	request.Restarts = run.Restarts + 1
	request.Depth = run.State.Totals.Depth
	request.Keys = engine.Keys{Root: cmp.Or(run.KeyRoot, run.ID), Rejections: trigger.Rejections}
	request.Inheritance = inheritance
	request.Since = cmp.Or(run.Since, run.ID)
	request.Family = run.Family
	return request, nil
}

func again(d *catalog.Definition, run *ledger.Run, trigger *archive.Trigger, source apitypes.Source) admission.Request {
	data, _ := trigger.Value.(map[string]any)
	return admission.Request{
		Definition:  d,
		Source:      source,
		Parent:      run.ID,
		Trigger:     data,
		Credentials: trigger.Hidden,
		Vetted:      !runstate.FailedAtAdmission(run),
	}
}
