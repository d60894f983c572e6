package worker

import (
	"cmp"
	"context"
	"fmt"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/base/value"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/admission"
	"bide/internal/service/runstate"
)

// children does the store operations of call steps.
type children storeOps

// start admits a child in the commit that stores its step, so that there is exactly one.
func (c children) start(ctx context.Context, op *engine.StoreOp) (engine.OpResult, error) {
	call := op.Child
	if call.Resume != "" && call.Await {
		if result, err := c.takeUp(ctx, op); err != nil || result.Child != "" {
			return result, err
		}
	}
	parent := c.run.header
	before, err := ledger.GetHandover(ctx, c.run.DB.Store, parent, parent.State.FirstPath(op.Path))
	if err != nil {
		return engine.OpResult{}, err
	}
	// A child that is not awaited lives on by itself. A second one would share its keys, and neither would know what the other has sent.
	if before.Started != "" && !call.Await {
		return engine.OpResult{Child: before.Started}, nil
	}
	d, err := c.run.Catalog.Workflows.Enabled(ctx, call.Workflow)
	if err != nil {
		return engine.OpResult{}, err
	}

	request := admission.Request{
		Definition:  d,
		Version:     d.Version,
		Source:      apitypes.FromCall,
		Trigger:     map[string]any{"body": call.Input},
		Credentials: c.run.machine.Masker().Found(call.Input),
		Parent:      parent.ID,
		NoLogs:      parent.Logs == workflow.LogsNever || parent.Logs == workflow.LogsTopLevel,
		Inheritance: before.Child,
		Depth:       op.Depth,
		Keys:        call.Keys,
	}
	if before.Child != nil && before.Child.Workflow == call.Workflow {
		request.Version = before.Child.Version
	}
	if call.Await {
		request.Caller = c.caller(op.Path)
	}
	// A parent without a family has not noted which events it consumed, so its children get none from before them.
	if parent.Family.Root != "" {
		request.Since = cmp.Or(parent.Since, parent.ID)
		request.Family = parent.Family
	}
	admitted, err := c.run.Admitter.Admit(ctx, &c.run.batch, request)
	// A false `if` makes no run, and leaves nothing to wait for.
	return engine.OpResult{Child: admitted.Run, ChildVersion: request.Version, Arrived: admitted.Run == ""}, err
}

func (c children) caller(path string) *admission.Caller {
	return &admission.Caller{Run: c.run.header, Version: c.run.version, Path: path}
}

// takeUp goes on with the child that a step had before its run was resumed. The result names no child if a new one is needed.
func (c children) takeUp(ctx context.Context, op *engine.StoreOp) (engine.OpResult, error) {
	id := op.Child.Resume
	child, err := c.workers.Settled(ctx, id)
	switch {
	case err != nil:
		return engine.OpResult{}, err
	case child == nil:
		// One that has succeeded since may be past its retention, but it has left its result.
		result, err := c.takeResult(ctx, op.Path, id)
		if result.Arrived {
			result.Child = id
		}
		return result, err
	case child.Workflow != op.Child.Workflow || runstate.FailedAtAdmission(child):
		return engine.OpResult{}, nil
	case child.Status == engine.Succeeded:
		result, err := c.takeResult(ctx, child.AwaitedAt, id)
		if err == nil && !result.Arrived {
			err = refuse.Errorf(refuse.ErrRefused, "its child %s has succeeded, but its output is no longer kept", id)
		}
		result.Child = id
		return result, err
	case child.Status.Ended():
		if err := c.resume(ctx, op.Path, child); err != nil {
			return engine.OpResult{}, err
		}
	}
	c.run.batch.Add(store.Delete(ledger.ChildKey(c.run.header.ID, child.AwaitedAt)))
	child.AwaitedAt = op.Path // the step may have been renamed since it called
	child.Cancel = ""
	runstate.Wake(&c.run.batch, child, c.now)
	return engine.OpResult{Child: id, ChildVersion: child.Version}, nil
}

// resume resumes an ended child in the way that its parent was resumed.
func (c children) resume(ctx context.Context, path string, child *ledger.Run) error {
	if child.Successor != "" {
		return refuse.Errorf(refuse.ErrRefused,
			"its child %s has been rerun, as run %s; to do that work again, resume the child and then this run, both with force", child.ID, child.Successor)
	}
	if err := c.run.Repeats.CheckCanGoOn(ctx, child); err != nil {
		return err
	}
	parent := c.run.header
	if err := c.run.Repeats.Resume(ctx, child, apitypes.ResumeOptions{Current: parent.ResumedOnCurrent, Rename: parent.Rename}); err != nil {
		return err
	}
	version, err := c.run.Catalog.Workflows.Compiled(ctx, child.Workflow, child.Version)
	if err != nil {
		return err
	}
	return c.run.Admitter.QueueFor(ctx, c.caller(path), child, version)
}

// takeResult takes what a child has left for the step at path, if it has ended.
func (c children) takeResult(ctx context.Context, path, child string) (engine.OpResult, error) {
	key := ledger.ChildKey(c.run.header.ID, path)
	left, _, err := ledger.Get[ledger.ChildResult](ctx, c.run.DB.Store, key)
	if err != nil || left.Run != child {
		return engine.OpResult{}, err
	}
	c.run.batch.Add(store.Delete(key))
	result := engine.OpResult{Arrived: true}
	switch {
	case left.Status != engine.Succeeded:
		message := fmt.Sprintf("called run %s, which ended %s: %s", child, left.Status, left.Reason)
		result.Failure = &engine.Failure{Code: "child_" + string(left.Status), Message: message}
	case left.TooLarge:
		result.Oversized = true
		result.Failure = &engine.Failure{Code: "too_large", Message: fmt.Sprintf("called run %s, whose output is past the limit of 4 MB", child)}
	default:
		result.Output, err = value.Load(left.Output)
		c.run.step(c.now).Recall(result.Output, left.Hidden)
	}
	return result, err
}
