package chaos

import (
	"slices"
	"strconv"
	"strings"

	"bide/internal/core/engine"
	"bide/internal/core/workflow"
)

// checkGates fails the seed if the step at path has begun behind a shut gate. It goes by the history alone.
// Generated steps have an `if` only to handle the step before them.
func (x *witness) checkGates(id, path string) {
	run := x.runs[id]
	version := x.workflows[run.header.Workflow]
	stepID, indices := engine.SplitPath(path)
	for step := version.ByID[stepID]; step != nil; step = step.Parent {
		list := version.Steps
		if step.Parent != nil {
			branches := step.Parent.Action.(workflow.Container).BranchSteps()
			list = branches[slices.IndexFunc(branches, func(branch []*workflow.Step) bool { return slices.Contains(branch, step) })]
		}
		for _, earlier := range list[:slices.Index(list, step)] {
			if !run.shut(earlier, pathOf("", indices[:step.Loops]), anyGate) {
				continue
			}
			if step.If.Expression == nil {
				x.w.fail("step %s of run %s ran behind the shut gate %s", path, id, earlier.ID)
			}
			x.w.saw("gate handled")
		}
	}
}

func pathOf(id string, indices []int) string {
	for _, index := range indices {
		id += "." + strconv.Itoa(index)
	}
	return id
}

func anyGate(step *workflow.Step) bool {
	call, isCall := step.Action.(*workflow.Child)
	return isCall && call.Wait || waitOrEnd(step)
}

func waitOrEnd(step *workflow.Step) bool { return step.Kind == "wait" || step.Kind == "end" }

// shut says whether the step, in the loop items that indices name or in any below them, is or holds a shut gate.
func (r *runAccount) shut(step *workflow.Step, indices string, counts func(*workflow.Step) bool) bool {
	if step.Optional {
		return false
	}
	container, isContainer := step.Action.(workflow.Container)
	for path, account := range r.steps {
		if !strings.HasPrefix(path+".", step.ID+indices+".") || len(account.lines) == 0 {
			continue
		}
		last := account.lines[len(account.lines)-1]
		blocked := last.Status == engine.Skipped && last.BlockedBy != ""
		if (blocked || last.Status == engine.Failed && !isContainer) && holds(step, counts) {
			return true
		}
	}
	if !isContainer {
		return false
	}
	if parallel, ok := step.Action.(*workflow.Parallel); ok && parallel.First {
		counts = waitOrEnd
	}
	return slices.ContainsFunc(slices.Concat(container.BranchSteps()...), func(inner *workflow.Step) bool { return r.shut(inner, indices, counts) })
}

func holds(step *workflow.Step, counts func(*workflow.Step) bool) bool {
	container, isContainer := step.Action.(workflow.Container)
	if !isContainer {
		return counts(step)
	}
	return slices.ContainsFunc(slices.Concat(container.BranchSteps()...), func(inner *workflow.Step) bool { return !inner.Optional && holds(inner, counts) })
}
