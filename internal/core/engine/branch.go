package engine

import "bide/internal/core/workflow"

func (b *Branch) step() *workflow.Step { return b.steps[b.Position] }

func (b *Branch) path() string { return b.pathOf(b.step()) }

// pathOf returns the path of a step that lies in the same loop items as the branch.
func (b *Branch) pathOf(step *workflow.Step) string { return step.ID + b.indices }

func (b *Branch) atEnd() bool { return b.Position == len(b.steps) }

func (b *Branch) atTask() bool {
	_, isTask := b.step().Action.(workflow.Task)
	return isTask
}

func (b *Branch) attempting() bool { return b.Open != nil && b.Open.attempt != nil }

// container returns the progress of the branch's open step, or nil unless that is a container that has opened.
func (b *Branch) container() *OpenContainer {
	if b.Open == nil {
		return nil
	}
	return b.Open.Container
}

// atLeaf says whether the branch has an open step with no branches inside it.
func (b *Branch) atLeaf() bool { return b.Open != nil && b.container() == nil }

// loop returns the progress of the branch's open step, or nil unless that is a loop.
func (b *Branch) loop() *Loop {
	if container := b.container(); container != nil {
		return container.Loop
	}
	return nil
}

// isItem says whether the branch is one item of a loop.
func (b *Branch) isItem() bool { return b.parent != nil && b.parent.loop() != nil }

// within says whether the branch lies, at any depth, inside the open step of another.
func (b *Branch) within(other *Branch) bool {
	return b.parent != nil && (b.parent == other || b.parent.within(other))
}

// nearestAround returns the innermost branch around this one whose open container fits, or nil.
func (b *Branch) nearestAround(fits func(container *workflow.Step) bool) *Branch {
	for around := b.parent; around != nil; around = around.parent {
		if fits(around.step()) {
			return around
		}
	}
	return nil
}

// hasLost says whether the branch, or one around it, had lost its race before a restart.
func (b *Branch) hasLost() bool { return b.LostBefore || b.parent != nil && b.parent.hasLost() }

// optionalAround returns the innermost branch around this one whose container is optional, or nil.
func (b *Branch) optionalAround() *Branch {
	return b.nearestAround(func(container *workflow.Step) bool { return container.Optional })
}

// owner returns the branch that holds the results of this one's steps: the nearest item, or the root.
func (b *Branch) owner() *Branch {
	for b.parent != nil && !b.isItem() {
		b = b.parent
	}
	return b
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

// undelivered returns the id of a step that is relied on and did not deliver, or "".
// previous is the result that the name `previous` stands for.
func (b *Branch) undelivered(relies workflow.Reliance, previous Result) string {
	for _, step := range relies.Steps {
		if result, _ := b.result(step.ID); result.unreliable() {
			return step.ID
		}
	}
	if relies.Previous && previous.unreliable() {
		return workflow.Last(b.owner().steps).ID
	}
	return ""
}

func (b *Branch) note(id string, result Result) {
	if b.Results == nil {
		b.Results = map[string]Result{}
	}
	b.Results[id] = result
}

// remember keeps the data of one of the branch's Results, so that it need not be read.
func (b *Branch) remember(id string, data any) {
	if b.values == nil {
		b.values = map[string]any{}
	}
	b.values[id] = data
}

// withoutResults returns the branch as an entry holds it. An entry lists only the results that are new.
func (b *Branch) withoutResults() *Branch {
	stored := *b
	stored.Results = nil
	return &stored
}
