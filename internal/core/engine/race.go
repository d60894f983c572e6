package engine

import (
	"cmp"
	"slices"

	"bide/internal/core/workflow"
)

// reopenRace takes up a race that was won before a resume. Only the branches that a gate had
// shut run again. The others have lost, and the winner wins again unless one of those now beats it.
func (r *Run) reopenRace(b *Branch, race *workflow.Parallel, before EarlierStep) {
	r.carryOverInside(b)
	for lane, steps := range race.Branches {
		switch {
		case lane == before.Winner-1:
			r.open(b, lane).WonBefore = true
		case before.Shut && r.wasShut(b, steps):
			r.open(b, lane)
		}
	}
}

// wasShut says whether a gate among the steps, at any depth, was shut before the resume.
func (r *Run) wasShut(b *Branch, steps []*workflow.Step) bool {
	return slices.ContainsFunc(steps, func(step *workflow.Step) bool {
		container, isContainer := step.Action.(workflow.Container)
		return r.earlierRun().shut[step.ID+b.indices] || isContainer && r.wasShut(b, slices.Concat(container.Lanes()...))
	})
}

// rivalsAtWork says whether another branch of the race has yet to get to a wait, and to look for its news.
// Until then an earlier winner is held back, or it would win before the gate that failed had its turn.
func (r *Run) rivalsAtWork(winner *Branch) bool {
	return slices.ContainsFunc(r.state.Branches, func(rival *Branch) bool {
		if rival == winner || !rival.within(winner.parent) {
			return false
		}
		open := rival.Open
		return open == nil || open.Lanes == nil && (open.Status != Waiting || r.ready(rival))
	})
}

// winRace ends the branch's race. It fails all the same if a wait or an end in another of its branches is shut.
func (r *Run) winRace(b, winner *Branch) {
	lanes := b.Open.Lanes
	shut := r.shutWithin(b, nil)
	if shut == nil {
		r.cancelLosers(b)
		r.settle(b, verdict{status: Succeeded, output: map[string]any{"winner": winner.Lane}, winner: winner.Lane + 1})
		return
	}
	fault := lanes.Fault
	for _, inner := range r.state.Branches {
		if inner.within(b) {
			fault = cmp.Or(fault, inner.Fault)
		}
	}
	fault = cmp.Or(fault, shut.fault())
	r.cancelLosers(b)
	lanes.Shut = shut
	r.failWith(b, fault, verdict{status: Failed, failure: innerFailure(fault), winner: winner.Lane + 1})
}

// cancelLosers marks the waits that it cuts off as having lost, so that a restart does not let them decide the race anew.
func (r *Run) cancelLosers(b *Branch) {
	owed := len(r.state.Totals.Outbox)
	r.cancelInside(b)
	for i := owed; i < len(r.state.Totals.Outbox); i++ {
		r.state.Totals.Outbox[i].LostRace = true
	}
}
