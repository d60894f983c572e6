// Package repeat prepares a run whose work is done again, so that nothing which has had its effect is done twice.
//
// A resume goes on with the run itself, perhaps on another version. A restart is a new run that inherits the keys
// and answers of the one before. A rerun is a new run that shares only its trigger data.
package repeat

import (
	"context"
	"slices"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/core/engine"
	"bide/internal/core/engine/idempotency"
	"bide/internal/ledger"
	"bide/internal/service/archive"
	"bide/internal/service/catalog"
	"bide/internal/service/runstate"
	"bide/internal/service/txn"
)

// Preparer reads what a run has done. It writes nothing.
type Preparer struct {
	DB        *txn.DB
	Workflows *catalog.Workflows
	Archives  *archive.Archives
}

// CheckCanGoOn refuses a run that has nothing to be resumed from, or whose version forbids it.
func (p Preparer) CheckCanGoOn(ctx context.Context, run *ledger.Run) error {
	own, err := p.Workflows.Compiled(ctx, run.Workflow, run.Version)
	switch {
	case err != nil:
		return err
	case !runstate.KeepsData(run):
		return refuse.Errorf(refuse.ErrRefused, "run %s cannot be resumed, since logs: %s has deleted its data", run.ID, run.Logs)
	case !own.Settings.Resume:
		return refuse.Errorf(refuse.ErrRefused, "run %s cannot be resumed, since its version of workflow %s does not allow resume", run.ID, run.Workflow)
	case runstate.FailedAtAdmission(run):
		return refuse.Errorf(refuse.ErrRefused, "run %s failed before its first step, so there is nothing to resume; rerun it", run.ID)
	}
	return nil
}

// Resume makes an ended run ready to go on, in memory, on the version that the options ask for.
func (p Preparer) Resume(ctx context.Context, run *ledger.Run, options apitypes.ResumeOptions) error {
	if !options.Current && len(options.Rename) > 0 {
		return refuse.Errorf(refuse.ErrInvalid, "rename is for a run that moves to another version; set version to current")
	}
	if options.Current {
		if err := p.MoveToCurrent(ctx, run, options.Rename); err != nil {
			return err
		}
	}
	run.ResumedOnCurrent = options.Current
	run.Rename = options.Rename
	run.Resume()
	return nil
}

// MoveToCurrent puts an ended run, in memory, on the current version of its workflow. It also refuses
// for the children that a resume would move later, so that the run does not fail again at their calls.
func (p Preparer) MoveToCurrent(ctx context.Context, run *ledger.Run, rename map[string]string) error {
	missing, err := p.moveWithChildren(ctx, run, rename)
	if err != nil || len(missing) == 0 {
		return err
	}
	slices.Sort(missing)
	return &apitypes.MissingStepsError{Steps: slices.Compact(missing)}
}

func (p Preparer) moveWithChildren(ctx context.Context, run *ledger.Run, rename map[string]string) (missing []string, err error) {
	d, err := p.Workflows.Existing(ctx, run.Workflow)
	if err != nil {
		return nil, err
	}
	if err := catalog.CheckSound(d.Current); err != nil {
		return nil, err
	}
	done, err := p.Archives.Open(ctx, run).Done()
	if err != nil {
		return nil, err
	}
	if run.Version != d.Version {
		own, err := p.Workflows.Compiled(ctx, run.Workflow, run.Version)
		if err != nil {
			return nil, err
		}
		inherited, err := p.inheritedSteps(ctx, run)
		if err != nil {
			return nil, err
		}
		move := engine.Move{From: own, To: d.Current, Done: done, Inherited: inherited, Rename: rename}
		if missing, err = move.Apply(&run.State); err != nil {
			return nil, refuse.Errorf(refuse.ErrInvalid, "in workflow %s, %v", run.Workflow, err)
		}
		run.Version = d.Version
	}
	for _, path := range done.Calls() {
		call := done.Steps[path]
		if call.Status == engine.Succeeded {
			continue
		}
		child, err := ledger.GetRun(ctx, p.DB.Store, call.Child)
		if err != nil {
			return nil, err
		}
		if child == nil || !child.Status.Ended() || child.Status == engine.Succeeded {
			continue
		}
		inChild, err := p.moveWithChildren(ctx, child, rename)
		if refuse.IgnoreNotFound(err) != nil {
			return nil, err
		}
		missing = append(missing, inChild...)
	}
	return missing, nil
}

// inheritedSteps returns engine.Move.Inherited. A restart may have failed before steps that an earlier run had done.
func (p Preparer) inheritedSteps(ctx context.Context, run *ledger.Run) (map[string]engine.InheritedStep, error) {
	handovers := map[string]ledger.Handover{}
	if err := ledger.ReadInherited(ctx, p.DB.Store, run, handovers); err != nil {
		return nil, err
	}
	steps := map[string]engine.InheritedStep{}
	for name, handover := range handovers {
		before := handover.Precedent
		decided := before.Status == engine.Succeeded || before.TimedOut || before.WonBy != nil
		if decided || handover.Started != "" || handover.Key.Reach == idempotency.MayHaveActed {
			steps[run.State.PresentPath(name)] = engine.InheritedStep{HasChild: handover.Started != ""}
		}
	}
	return steps, nil
}
