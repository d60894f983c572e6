package engine

import "bide/internal/core/workflow"

// PanicFailure is the failure of a step on which Bide itself has panicked. It says nothing of the cause, which may hold data.
func PanicFailure() *Failure {
	return &Failure{Code: "internal", Message: "met a fault in Bide itself; the server's log has the details"}
}

// position is a step in a branch. Its path is only worked out after a panic.
type position struct {
	step   *workflow.Step
	branch *Branch
}

// Working returns the path of the step that the run is in the middle of, or "". After a panic that step is the cause.
func (r *Run) Working() string {
	if r.working.step == nil {
		return ""
	}
	return r.working.step.ID + r.working.branch.indices
}

// FailAt makes the steps at those paths fail, when they are reached, without being worked on.
func (r *Run) FailAt(paths map[string]bool) { r.broken = paths }

// enter notes that the branch's step is being worked on. It returns false if it has failed the step instead.
func (r *Run) enter(b *Branch) bool {
	r.working = position{b.step(), b}
	if len(r.broken) == 0 || !r.broken[b.path()] {
		return true
	}
	if b.Open == nil {
		b.Open = &OpenStep{Status: Pending, StartedAt: r.now}
		r.state.Totals.Steps++
	}
	r.blockInside(b, b.step())
	r.fail(b, nil, PanicFailure())
	return false
}
