package catalog

import (
	"fmt"

	"bide/internal/core/engine"
	"bide/internal/core/workflow"
)

// fitSteps adds to a stand-in's steps until each open branch of the state has its place among them.
// The engine and the history take that for granted.
func fitSteps(w *workflow.Workflow, state *engine.State) {
	padSteps(w, &w.Steps, nil, 1)
	open := map[int]*workflow.Step{}
	progress := map[int]*engine.OpenContainer{}
	// Each branch follows its parent.
	for _, b := range state.Branches {
		steps, container := &w.Steps, open[b.Parent]
		switch {
		case container == nil:
		case progress[b.Parent].Loop != nil:
			steps = loopSteps(container)
		default:
			steps = branchSteps(container, b.Index)
		}
		padSteps(w, steps, container, max(b.Position, 1))
		if b.Open != nil {
			padSteps(w, steps, container, b.Position+1)
			open[b.ID] = (*steps)[b.Position]
			progress[b.ID] = b.Open.Container
		}
	}
}

// padSteps makes a list at least so long, with steps of which nothing is known.
func padSteps(w *workflow.Workflow, steps *[]*workflow.Step, container *workflow.Step, length int) {
	for len(*steps) < length {
		step := &workflow.Step{ID: fmt.Sprintf("unreadable_%d", len(w.ByID)+1), Parent: container}
		if container != nil {
			step.Loops = container.Loops
			if container.Kind == "loop" {
				step.Loops++
			}
		}
		w.ByID[step.ID] = step
		*steps = append(*steps, step)
	}
}

// loopSteps makes the step a loop, unless it is one, and returns its list of steps.
func loopSteps(step *workflow.Step) *[]*workflow.Step {
	loop, isLoop := step.Action.(*workflow.Loop)
	if !isLoop {
		loop = &workflow.Loop{}
		step.Kind, step.Action = "loop", loop
	}
	return &loop.Steps
}

// branchSteps makes the step a container with a branch of that number, unless it is one, and returns that branch's list of steps.
func branchSteps(step *workflow.Step, number int) *[]*workflow.Step {
	if branch, isBranch := step.Action.(*workflow.Branch); isBranch {
		for len(branch.Cases) <= number {
			branch.Cases = append(branch.Cases, workflow.Case{})
		}
		return &branch.Cases[number].Steps
	}
	parallel, isParallel := step.Action.(*workflow.Parallel)
	if !isParallel {
		parallel = &workflow.Parallel{}
		step.Kind, step.Action = "parallel", parallel
	}
	for len(parallel.Branches) <= number {
		parallel.Branches = append(parallel.Branches, nil)
	}
	return &parallel.Branches[number]
}
