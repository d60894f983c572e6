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

	// earlier is nil until it is needed.
	earlier *Earlier
}

// nothingEarlier is the past of a run that was never resumed.
var nothingEarlier = &Earlier{}

func (p *past) resumed() bool { return p.state.Totals.ResumedAt > 0 }

func (p *past) read() *Earlier {
	if p.earlier != nil {
		return p.earlier
	}
	if !p.resumed() || p.failed.err != nil {
		return nothingEarlier
	}
	earlier, err := p.archive.Earlier(p.state.Totals.ResumedAt, p.state.Renamings)
	if err != nil {
		p.failed.keep(err)
		return nothingEarlier
	}
	p.earlier = earlier
	return earlier
}

// of returns how the branch's present step ended before.
func (p *past) of(b *Branch) EarlierStep { return p.ofStep(b, b.step()) }

// ofStep returns how a step ended before that lies in the same loop items as the branch.
func (p *past) ofStep(b *Branch, step *workflow.Step) EarlierStep {
	if !p.resumed() {
		return EarlierStep{}
	}
	return p.read().Steps[b.pathOf(step)]
}

// inheritedKey returns the use of the present step's key in the run that this one repeats.
func (p *past) inheritedKey(b *Branch) KeyUse {
	use, err := p.archive.InheritedKey(p.state.FirstPath(b.path()))
	p.failed.keep(err)
	return use
}

// progressed says whether one of the steps, or any inside them, had succeeded.
func (p *past) progressed(b *Branch, steps ...*workflow.Step) bool {
	return p.resumed() && p.read().progress.hasLeafOf(b, steps)
}

// mayHaveActed says whether the step, or any inside it, may have had an effect, though it need not have succeeded.
func (p *past) mayHaveActed(b *Branch, step *workflow.Step) bool {
	return p.resumed() && p.read().acted.hasLeafOf(b, []*workflow.Step{step})
}

// wasShut says whether a gate among the steps, at any depth, was shut.
func (p *past) wasShut(b *Branch, steps []*workflow.Step) bool {
	return slices.ContainsFunc(steps, func(step *workflow.Step) bool {
		return p.read().shut[b.pathOf(step)] || p.wasShut(b, stepsOf(step))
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
	if pass.index()+1 < before.Loop.Started {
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
