package engine

import (
	"slices"
	"strconv"
	"time"

	"bide/internal/core/workflow"
)

func (b *Branch) step() *workflow.Step { return b.steps[b.Position] }

func (b *Branch) path() string { return b.step().ID + b.indices }

// hasMoreToDo says whether the branch has a step to begin or finish, apart from closing a container whose branches are all open.
func (b *Branch) hasMoreToDo() bool {
	if b.Open == nil {
		return b.Position < len(b.steps)
	}
	lanes := b.Open.Lanes
	return lanes == nil || b.Position+1 < len(b.steps) || lanes.Loop != nil && lanes.Loop.Started != lanes.Loop.Items
}

// isItem says whether the branch is one item of a loop.
func (b *Branch) isItem() bool { return b.parent != nil && b.parent.Open.Lanes.Loop != nil }

// owner returns the branch that holds the results of this one's steps: the nearest item, or the root.
func (b *Branch) owner() *Branch {
	for b.parent != nil && !b.isItem() {
		b = b.parent
	}
	return b
}

// within says whether the branch lies, at any depth, inside the open step of another.
func (b *Branch) within(other *Branch) bool {
	return b.parent != nil && (b.parent == other || b.parent.within(other))
}

// result returns how a step in scope ended, and the branch that holds that.
func (b *Branch) result(id string) (Result, *Branch) {
	for holder := b; holder != nil; holder = holder.parent {
		if result, ok := holder.Results[id]; ok {
			return result, holder
		}
	}
	return Result{}, nil
}

func (b *Branch) note(id string, result Result) {
	if b.Results == nil {
		b.Results = map[string]Result{}
	}
	b.Results[id] = result
}

func (b *Branch) remember(id string, data any) {
	if b.values == nil {
		b.values = map[string]any{}
	}
	b.values[id] = data
}

// link fills in what a branch's place in the workflow implies.
func (r *Run) link(b *Branch) {
	i, nested := r.state.find(b.Parent)
	if !nested {
		b.steps = r.env.Workflow.Steps
		return
	}
	b.parent = r.state.Branches[i]
	lanes := b.parent.step().Action.(workflow.Container).Lanes()
	if b.isItem() {
		b.steps, b.indices = lanes[0], b.parent.indices+"."+strconv.Itoa(b.Lane)
	} else {
		b.steps, b.indices = lanes[b.Lane], b.parent.indices
	}
}

// open starts a lane of the parent's container, or with no parent the root.
func (r *Run) open(parent *Branch, lane int) *Branch {
	r.state.Totals.LastBranch++
	b := &Branch{ID: r.state.Totals.LastBranch, Lane: lane}
	if parent != nil {
		b.Parent = parent.ID
		parent.Open.Lanes.Open++
		r.touch(parent)
	}
	r.state.Branches = append(r.state.Branches, b)
	r.link(b)
	r.touch(b)
	return b
}

func (r *Run) touch(b *Branch) { b.changed, r.changed = true, true }

func (r *Run) discard(b *Branch) {
	r.state.remove(b.ID)
	r.entry.Closed, r.changed = append(r.entry.Closed, b.ID), true
}

// close ends a branch that has nothing more to run.
func (r *Run) close(b *Branch) {
	switch {
	case b.parent != nil:
		r.closeLane(b)
	case b.Fault != nil:
		r.finish(Failed, r.naming(b.Shut, b.Fault), nil)
	default:
		r.finish(Succeeded, nil, nil)
	}
}

// halted says whether a failure under `stop` keeps the branch from starting steps.
func (r *Run) halted(b *Branch) bool {
	for p := b.parent; p != nil; p = p.parent {
		if p.Open.Lanes.Halted {
			return true
		}
	}
	return r.state.Totals.Halted
}

// halt applies `stop` to a failure in the branch: as far out as the nearest
// optional container, parked steps are cancelled, and attempts in flight finish.
func (r *Run) halt(b *Branch) {
	boundary := b.parent
	for boundary != nil && !boundary.step().Optional {
		boundary = boundary.parent
	}
	if boundary == nil {
		r.state.Totals.Halted = true
	} else {
		boundary.Open.Lanes.Halted = true
		r.touch(boundary)
	}
	for _, other := range r.state.Branches {
		if open := other.Open; open != nil && open.Lanes == nil && open.Status != Running && r.halted(other) {
			r.cutOff(other)
		}
	}
}

// cancelInside cancels all that is open in the branch's container, innermost first.
func (r *Run) cancelInside(b *Branch) {
	for _, inner := range slices.Backward(slices.Clone(r.state.Branches)) {
		if inner.within(b) {
			if inner.Open != nil {
				r.cutOff(inner)
			}
			r.discard(inner)
		}
	}
}

// OpenSteps returns the steps of the state that have begun and not ended, by path.
func OpenSteps(w *workflow.Workflow, state *State) map[string]*OpenStep {
	open := map[string]*OpenStep{}
	for _, b := range Load(Env{Workflow: w}, state, time.Time{}).state.Branches {
		if b.Open != nil {
			open[b.path()] = b.Open
		}
	}
	return open
}

func (r *Run) at(path string) *Branch {
	for _, b := range r.state.Branches {
		if b.Open != nil && len(path) == len(b.step().ID)+len(b.indices) && path == b.path() {
			return b
		}
	}
	return nil
}
