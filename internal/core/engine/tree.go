package engine

import (
	"fmt"
	"strconv"

	"bide/internal/core/workflow"
)

// tree opens the run's branches, and finds its way among them.
type tree struct {
	workflow *workflow.Workflow
	state    *State
	draft    *draft
}

// openRoot starts the workflow's own list of steps.
func (t *tree) openRoot() { t.add(&Branch{}) }

// open starts a case, branch or item of the parent's container.
func (t *tree) open(parent *Branch, index int) *Branch {
	parent.container().Open++
	t.draft.touch(parent)
	b := &Branch{Parent: parent.ID, Index: index}
	t.add(b)
	return b
}

func (t *tree) add(b *Branch) {
	t.state.Totals.LastBranch++
	b.ID = t.state.Totals.LastBranch
	t.state.Branches = append(t.state.Branches, b)
	t.state.linkBranch(t.workflow, b)
	t.draft.touch(b)
}

// openContainer lets the branch's open step have so many branches at once, unless the run would then have too many.
func (t *tree) openContainer(b *Branch, width int) *Failure {
	total := width
	for _, other := range t.state.Branches {
		if container := other.container(); container != nil {
			total += container.Width - 1
		}
	}
	if total > workflow.MaxOpenBranches {
		return &Failure{Code: "limit", Message: fmt.Sprintf(
			"would have %d branches open at once, past the run's limit of %d; lower a loop's concurrency",
			total, workflow.MaxOpenBranches)}
	}
	b.Open.Status = Running
	b.Open.Container = &OpenContainer{Width: width}
	return nil
}

// at returns the branch whose open step has that path, or nil.
func (t *tree) at(path string) *Branch {
	id := idOf(path)
	for _, b := range t.state.Branches {
		if b.Open != nil && b.step().ID == id && b.indices == path[len(id):] {
			return b
		}
	}
	return nil
}

// inside returns the branches that lie, at any depth, in the branch's open container, oldest first.
func (t *tree) inside(b *Branch) []*Branch {
	var inside []*Branch
	for _, other := range t.state.Branches {
		if other.within(b) {
			inside = append(inside, other)
		}
	}
	return inside
}

// halt keeps steps from starting, from the branch as far out as the nearest optional container.
func (t *tree) halt(b *Branch) {
	boundary := b.optionalAround()
	if boundary == nil {
		t.state.Totals.Halted = true
		return
	}
	boundary.container().Halted = true
	t.draft.touch(boundary)
}

// halted says whether a failure under `stop` keeps the branch from starting steps.
func (t *tree) halted(b *Branch) bool {
	for around := b.parent; around != nil; around = around.parent {
		if around.container().Halted {
			return true
		}
	}
	return t.state.Totals.Halted
}

// link fills in what is not stored of the branches, since their places in the workflow imply it.
func (s *State) link(w *workflow.Workflow) {
	for _, b := range s.Branches {
		s.linkBranch(w, b)
	}
}

func (s *State) linkBranch(w *workflow.Workflow, b *Branch) {
	i, nested := s.find(b.Parent)
	if !nested {
		b.steps = w.Steps
		return
	}
	b.parent = s.Branches[i]
	lists := listsOf(b.parent.step())
	if b.isItem() {
		b.steps = lists[0]
		b.indices = b.parent.indices + "." + strconv.Itoa(b.Index)
	} else {
		b.steps = lists[b.Index]
		b.indices = b.parent.indices
	}
}

// OpenSteps returns the steps of the state that have begun and not ended, by path.
func OpenSteps(w *workflow.Workflow, state *State) map[string]*OpenStep {
	state.link(w)
	open := map[string]*OpenStep{}
	for _, b := range state.Branches {
		if b.Open != nil {
			open[b.path()] = b.Open
		}
	}
	return open
}
