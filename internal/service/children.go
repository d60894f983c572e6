package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"bide/internal/base/value"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
)

func childKey(parent, path string) store.Key { return ledger.InRun(parent, ledger.ChildPrefix+path) }

// neededByParent says whether resuming the parent would resume this run too.
func neededByParent(run *ledger.Run) bool {
	return run.AwaitedAt != "" && run.Status != engine.Succeeded
}

// startChild admits a child in the commit that records its step, so that there is exactly one.
func (w *Work) startChild(ctx context.Context, e *engine.StoreOp, now time.Time) (engine.OpResult, error) {
	s, call := w.service, e.Child
	if call.Resume != "" && call.Await {
		child, err := s.settled(ctx, call.Resume)
		if err != nil {
			return engine.OpResult{}, err
		}
		if child != nil && child.Workflow == call.Workflow && !failedAtAdmission(child) {
			return w.resumeChild(ctx, e.Path, child, now)
		}
		// One that has succeeded since may be past its retention, but it has left its result.
		if child == nil {
			found, err := w.lookAtChild(ctx, e.Path, call.Resume)
			if found.Child = call.Resume; err != nil || found.Arrived {
				return found, err
			}
		}
	}
	before, err := w.inherited(ctx, e.Path)
	if err != nil {
		return engine.OpResult{}, err
	}
	// A child that is not awaited lives on by itself. A second one would share its keys, and neither would know what the other has sent.
	if before.Started != "" && !call.Await {
		return engine.OpResult{Child: before.Started}, nil
	}
	d, err := s.enabled(ctx, call.Workflow)
	if err != nil {
		return engine.OpResult{}, err
	}
	a := admission{
		definition: d, source: ledger.FromCall, trigger: map[string]any{"body": call.Input}, parent: w.id, depth: e.Depth, keys: call.Keys,
		noLogs: w.run.Logs == workflow.LogsNever || w.run.Logs == workflow.LogsTopLevel, inheritance: before.Child,
	}
	if call.Await {
		a.awaitedAt, a.caller = e.Path, caller{w.run, w.version}
	}
	// A parent without a family has not noted which events it consumed, so its children get none from before them.
	if w.run.Family.Root != "" {
		a.since, a.family = cmp.Or(w.run.Since, w.id), w.run.Family
	}
	a.credentials = w.machine.Masker().Found(call.Input)
	admitted, err := s.admit(ctx, &w.batch, a)
	// A false `if` makes no run, and leaves nothing to wait for.
	return engine.OpResult{Child: admitted.Run, Arrived: admitted.Run == ""}, err
}

// resumeChild takes up the child that a step had before its run was resumed.
func (w *Work) resumeChild(ctx context.Context, path string, child *ledger.Run, now time.Time) (engine.OpResult, error) {
	if child.Status == engine.Succeeded {
		found, err := w.lookAtChild(ctx, child.AwaitedAt, child.ID)
		if err == nil && !found.Arrived {
			err = errorf(ErrRefused, "its child %s has succeeded, but its output is no longer kept", child.ID)
		}
		found.Child = child.ID
		return found, err
	}
	if child.Status.Ended() {
		if err := w.readyChild(ctx, child, now); err != nil {
			return engine.OpResult{}, err
		}
	}
	w.batch.add(store.Delete(childKey(w.id, child.AwaitedAt)))
	// The step may have been renamed since it called.
	child.AwaitedAt, child.Cancel = path, ""
	w.batch.wakeRun(child, now)
	return engine.OpResult{Child: child.ID}, nil
}

// readyChild resumes an ended child in the way that its parent was resumed.
func (w *Work) readyChild(ctx context.Context, child *ledger.Run, now time.Time) error {
	s := w.service
	if err := s.checkResumable(ctx, child); err != nil {
		return err
	}
	if err := s.resumeOn(ctx, child, ResumeOptions{Current: w.run.ResumedOnCurrent, Rename: w.run.Rename}); err != nil {
		return err
	}
	version, err := s.compiled(ctx, child.Workflow, child.Version)
	if err != nil {
		return err
	}
	return s.queueFor(ctx, caller{w.run, w.version}, child, version, now)
}

func (w *Work) lookAtChild(ctx context.Context, path, child string) (engine.OpResult, error) {
	result, _, err := ledger.Get[ledger.ChildResult](ctx, w.service.store, childKey(w.id, path))
	if err != nil || result.Run != child {
		return engine.OpResult{}, err
	}
	w.batch.add(store.Delete(childKey(w.id, path)))
	found := engine.OpResult{Arrived: true}
	switch {
	case result.Status != engine.Succeeded:
		found.Failure = &engine.Failure{Code: "child_" + string(result.Status), Message: fmt.Sprintf("called run %s, which ended %s: %s", child, result.Status, result.Reason)}
	case result.TooLarge:
		found.Oversized = true
		found.Failure = &engine.Failure{Code: "too_large", Message: fmt.Sprintf("called run %s, whose output is past the limit of 4 MB", child)}
	default:
		found.Output, err = value.Load(result.Output)
		w.recall(found.Output, result.Hidden)
	}
	return found, err
}

// tellParent leaves the run's result with a parent that waits for it, or might after a resume.
func (w *Work) tellParent(ctx context.Context, now time.Time) error {
	run := w.run
	parent, err := ledger.GetRun(ctx, w.service.store, run.Parent)
	if err != nil || parent == nil || parent.Gone(now) || parent.Status.Ended() && (!parent.Status.Faulty() || !keepsData(parent)) {
		return err
	}
	result := &ledger.ChildResult{Run: run.ID, Status: run.Status, Reason: run.Reason}
	if run.Status == engine.Succeeded {
		output, hidden, err := w.output()
		result.Hidden = hidden
		if result.TooLarge = errors.Is(err, value.ErrTooLarge); err != nil && !result.TooLarge {
			return err
		}
		if result.Output, err = value.Encode(output); err != nil {
			return err
		}
	}
	w.batch.add(parent.Own(ledger.Put(childKey(parent.ID, run.AwaitedAt), result)))
	if parent.Status.Ended() {
		w.batch.add(store.Check(parent.Stored.Key, parent.Stored.Version))
	} else {
		parent.Poke(run.AwaitedAt)
		w.batch.wakeRun(parent, now)
	}
	return nil
}
