package engine

import (
	"slices"

	"bide/internal/core/workflow"
)

// past answers what a run did before it was resumed. A resumed run walks its workflow
// again from the top, and takes over from its past whatever needs no repeating.
type past struct {
	archive Archive
	state   *State
	failed  *firstError
}

func (p *past) resumed() bool { return p.state.Totals.ResumedAt > 0 }

// at returns the past of a step that lies in the same loop items as the branch. It is zero if the run was never resumed.
func (p *past) at(b *Branch, step *workflow.Step) PathPast {
	if !p.resumed() || p.failed.err != nil {
		return PathPast{}
	}
	found, err := p.archive.Past(b.pathOf(step))
	p.failed.keep(err)
	return found
}

// anyLeaf says whether the test holds for one of the steps, or any inside them. A container does not count by itself.
func (p *past) anyLeaf(b *Branch, steps []*workflow.Step, test func(PathPast) bool) bool {
	return p.resumed() && slices.ContainsFunc(steps, func(step *workflow.Step) bool {
		if isContainer(step) {
			return p.anyLeaf(b, stepsOf(step), test)
		}
		return test(p.at(b, step))
	})
}

// of returns how the branch's present step ended before.
func (p *past) of(b *Branch) EarlierStep { return p.ofStep(b, b.step()) }

// ofStep returns how a step ended before that lies in the same loop items as the branch.
func (p *past) ofStep(b *Branch, step *workflow.Step) EarlierStep {
	return p.at(b, step).Step
}

// inheritedKey returns the use of the present step's key in the run that this one repeats.
func (p *past) inheritedKey(b *Branch) KeyUse {
	use, err := p.archive.InheritedKey(p.state.FirstPath(b.path()))
	p.failed.keep(err)
	return use
}

// precedent returns how a step in the same loop items as the branch went in the runs that this one repeats.
func (p *past) precedent(b *Branch, step *workflow.Step) Precedent {
	precedent, err := p.archive.Precedent(p.state.FirstPath(b.pathOf(step)))
	p.failed.keep(err)
	return precedent
}

// wasShutBeforeRestart says whether a gate among the steps, at any depth, was shut in a run that this one repeats.
func (p *past) wasShutBeforeRestart(b *Branch, steps []*workflow.Step) bool {
	return slices.ContainsFunc(steps, func(step *workflow.Step) bool {
		return p.precedent(b, step).Shut || p.wasShutBeforeRestart(b, stepsOf(step))
	})
}

// progressed says whether one of the steps, or any inside them, had succeeded.
func (p *past) progressed(b *Branch, steps ...*workflow.Step) bool {
	return p.anyLeaf(b, steps, func(leaf PathPast) bool { return leaf.Progressed })
}

// mayHaveActed says whether the step, or any inside it, may have had an effect, though it need not have succeeded.
func (p *past) mayHaveActed(b *Branch, step *workflow.Step) bool {
	return p.anyLeaf(b, []*workflow.Step{step}, func(leaf PathPast) bool { return leaf.MayHaveActed })
}

// wasShut says whether a gate among the steps, at any depth, was shut.
func (p *past) wasShut(b *Branch, steps []*workflow.Step) bool {
	return slices.ContainsFunc(steps, func(step *workflow.Step) bool {
		return p.at(b, step).WasShut || p.wasShut(b, stepsOf(step))
	})
}

// caseTaken returns the case that the run was in. It is kept to that, unless the steps that decided it may have changed.
func (p *past) caseTaken(b *Branch, cases []workflow.Case) (index int, taken bool) {
	for i, c := range cases {
		if c.If.ReadsSteps {
			break
		}
		if p.progressed(b, c.Steps...) {
			return i, true
		}
	}
	return 0, false
}

// untilGave repeats what a loop's until gave after a pass, if the resume has done nothing anew in that pass.
func (p *past) untilGave(b, pass *Branch) (done, known bool) {
	before := p.of(b)
	if pass.Anew || before.Loop == nil {
		return false, false
	}
	if pass.Index+1 < before.Loop.Started {
		return false, true
	}
	// After the last pass, until is known to have held only if the loop succeeded in full.
	return true, before.Status == Succeeded && !before.Blocked
}

// needsNoRepeat says whether a resume takes the step's result over without looking at the step.
// Containers are always entered again, since a step inside may have been skipped.
func (s EarlierStep) needsNoRepeat(step *workflow.Step) bool {
	switch s.Status {
	case Succeeded:
		_, isEnd := step.Action.(*workflow.End)
		return !isContainer(step) && !isEnd && !s.Stale
	case Skipped:
		// Its own `if` turned it off, and nothing that the resume does can change that.
		return !s.Blocked && step.If.Expression != nil && !step.If.ReadsSteps
	}
	return false
}

// repeatedBy says whether the branch's open step ends as it did before, with nothing done anew.
func (s EarlierStep) repeatedBy(b *Branch, v verdict) bool {
	if s.Status != v.status || s.Blocked != (v.blockedBy != "") {
		return false
	}
	container := b.container()
	if container == nil {
		_, choseNoCase := b.step().Action.(*workflow.Branch)
		return v.status == Skipped || v.status == Succeeded && choseNoCase
	}
	sameItems := container.Loop == nil || s.Loop != nil && s.Loop.Started == container.Loop.Started
	return v.status == Succeeded && !container.Anew && sameItems
}
