package workflow

import "slices"

// The limits of containers.
const (
	MaxLoopItems    = 10_000
	MaxOpenBranches = 100
)

// Container is an action that holds steps.
type Container interface {
	Action
	// BranchSteps returns the steps of each branch: of each case, of each parallel branch, or of a loop.
	BranchSteps() [][]*Step
}

// addInside adds the steps inside a container that later steps may read: all that are in no loop.
func (n names) addInside(container Container) {
	for _, step := range slices.Concat(container.BranchSteps()...) {
		n[step.ID] = true
		if inner, isContainer := step.Action.(Container); isContainer && step.Kind != "loop" {
			n.addInside(inner)
		}
	}
}
