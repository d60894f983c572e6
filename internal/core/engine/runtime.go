package engine

import (
	"slices"
	"time"

	"bide/internal/base/times"
	"bide/internal/core/workflow"
)

// runtimeLimit holds a run to its max_runtime.
type runtimeLimit struct {
	workflow *workflow.Workflow
	state    *State
	settler  *settler
}

func (l *runtimeLimit) left() time.Duration {
	return l.workflow.Settings.MaxRuntime - l.state.Totals.Worked
}

// enforce ends a run that has used its time up, unless all its steps are done.
func (l *runtimeLimit) enforce() {
	if l.state.Totals.Ending != nil || l.left() > 0 {
		return
	}
	if !slices.ContainsFunc(l.state.Branches, hasMoreToDo) {
		return
	}
	limit := times.FormatDuration(l.workflow.Settings.MaxRuntime)
	fault := &Fault{Step: l.stepAtWork(), Code: "max_runtime", Reason: "The run was at work for longer than its max_runtime of " + limit}
	if fault.Step != "" {
		fault.Reason += ", and was cut off in step " + fault.Step
	}
	l.settler.finish(TimedOut, fault)
}

// stepAtWork returns the id of the first open step that is not parked, or "".
func (l *runtimeLimit) stepAtWork() string {
	for _, b := range l.state.Branches {
		if b.atLeaf() && !b.Open.Status.Parked() {
			return b.step().ID
		}
	}
	return ""
}

// hasMoreToDo says whether the branch has a step to begin or finish, apart from closing a container whose branches are all open.
func hasMoreToDo(b *Branch) bool {
	if b.Open == nil {
		return !b.atEnd()
	}
	if b.atLeaf() || b.Position+1 < len(b.steps) {
		return true
	}
	loop := b.loop()
	return loop != nil && loop.Started != loop.Items
}
