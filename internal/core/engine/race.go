package engine

import (
	"cmp"
	"slices"

	"bide/internal/core/workflow"
)

// races decides the parallel steps that their first branch to succeed wins.
type races struct {
	state   *State
	draft   *draft
	tree    *tree
	past    *past
	gates   *gates
	settler *settler
}

// reopenIfWon takes up a race that was won before a resume, and says whether it was. Only the branches that a
// gate had shut run again. The others have lost, and the winner wins again unless one of those now beats it.
func (r *races) reopenIfWon(b *Branch, race *workflow.Parallel) bool {
	before := r.past.of(b)
	winner := before.Winner - 1
	if winner < 0 || winner >= len(race.Branches) {
		return false
	}
	r.settler.carryOverInside(b)
	for index, steps := range race.Branches {
		if index == winner {
			reopened := r.tree.open(b, index)
			reopened.WonBefore = true
		} else if before.Shut && r.past.wasShut(b, steps) {
			r.tree.open(b, index)
		}
	}
	return true
}

// repeatIfWon opens a race that was won before a restart, and says whether it was. The branches that lost are
// opened too, since later steps may read what they did. As in a resume, only one that a gate had shut can beat the winner.
func (r *races) repeatIfWon(b *Branch, race *workflow.Parallel) bool {
	before := r.past.precedent(b, b.step())
	winner := before.winnerOf(race, r.state)
	if winner < 0 {
		return false
	}
	for index, steps := range race.Branches {
		opened := r.tree.open(b, index)
		if index == winner {
			opened.WonBefore = true
		} else {
			opened.LostBefore = !before.Contested || !r.past.wasShutBeforeRestart(b, steps)
		}
	}
	return true
}

// branchEnded ends the branch's race if the one that has ended wins it, or was the last that could.
// One that failed, or that skipped a step for a failure, does not win.
func (r *races) branchEnded(b, ended *Branch) {
	container := b.container()
	container.BlockedBy = cmp.Or(container.BlockedBy, ended.BlockedBy)
	if ended.LostBefore {
		return
	}
	if ended.Fault == nil && ended.BlockedBy == "" && !r.tree.halted(ended) {
		r.win(b, ended)
		return
	}
	mayWin := func(other *Branch) bool { return other.parent == b && !other.LostBefore }
	if container.Open > 0 && !slices.ContainsFunc(r.state.Branches, mayWin) {
		r.giveUp(b)
	}
}

// giveUp closes the branches of a race that has only those left which cannot win.
func (r *races) giveUp(b *Branch) {
	container := b.container()
	container.Shut = container.Shut.and(r.gates.shutWithin(b, nil))
	r.cancelLosers(b)
	container.Open = 0
}

// win ends the branch's race. It fails all the same if a wait or an end in another of its branches is shut.
func (r *races) win(b, winner *Branch) {
	index := winner.Index
	shut := r.gates.shutWithin(b, nil)
	if shut == nil {
		r.cancelLosers(b)
		r.settler.settle(b, verdict{status: Succeeded, output: raceOutput(index), winner: index + 1})
		return
	}
	fault := cmp.Or(r.firstFault(b), shut.fault())
	r.cancelLosers(b)
	b.container().Shut = shut
	r.settler.failFor(b, fault, verdict{failure: innerFailure(fault), winner: index + 1})
}

func raceOutput(winnerIndex int) map[string]any { return map[string]any{"winner": winnerIndex} }

// firstFault returns the first failure in the branch's race, or nil.
func (r *races) firstFault(b *Branch) *Fault {
	fault := b.container().Fault
	for _, inner := range r.tree.inside(b) {
		fault = cmp.Or(fault, inner.Fault)
	}
	return fault
}

// cancelLosers marks the waits that it cuts off as having lost, so that a restart does not let them decide the race anew.
func (r *races) cancelLosers(b *Branch) {
	owedBefore := len(r.draft.outbox())
	r.settler.cancelInside(b)
	unwatches := r.draft.outbox()[owedBefore:]
	for i := range unwatches {
		unwatches[i].LostRace = true
	}
}
