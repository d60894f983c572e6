package engine

import (
	"slices"

	"bide/internal/core/workflow"
)

// This file answers questions about a workflow's steps that need no run.

func isContainer(step *workflow.Step) bool {
	_, ok := step.Action.(workflow.Container)
	return ok
}

func isLoop(step *workflow.Step) bool {
	_, ok := step.Action.(*workflow.Loop)
	return ok
}

func isRace(step *workflow.Step) bool {
	parallel, ok := step.Action.(*workflow.Parallel)
	return ok && parallel.First
}

// forgives says whether a container may keep the failure of one of its branches from the run.
func forgives(container *workflow.Step) bool { return container.Optional || isRace(container) }

// listsOf returns the lists of steps in a container, and nil for any other step.
func listsOf(step *workflow.Step) [][]*workflow.Step {
	container, ok := step.Action.(workflow.Container)
	if !ok {
		return nil
	}
	return container.BranchSteps()
}

// stepsOf returns the steps that lie directly in a container.
func stepsOf(step *workflow.Step) []*workflow.Step { return slices.Concat(listsOf(step)...) }

// eachVisibleInside visits the steps of a container that later steps can see, which none in a loop are.
func eachVisibleInside(step *workflow.Step, visit func(*workflow.Step)) {
	if isLoop(step) {
		return
	}
	for _, list := range listsOf(step) {
		for _, inner := range list {
			visit(inner)
			eachVisibleInside(inner, visit)
		}
	}
}

// reliances returns all that a step needs in order to start.
func reliances(step *workflow.Step) []workflow.Reliance {
	all := []workflow.Reliance{step.If.Relies, step.Relies}
	if choice, ok := step.Action.(*workflow.Branch); ok {
		for _, c := range choice.Cases {
			all = append(all, c.If.Relies)
		}
	}
	return all
}
