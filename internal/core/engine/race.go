package engine

import (
	"cmp"

	"bide/internal/core/workflow"
)

// races decides the parallel steps that their first branch to succeed wins.
type races struct {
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

// branchEnded ends the branch's race if the one that has ended wins it. One that failed, or that skipped a step for a failure, does not.
func (r *races) branchEnded(b, ended *Branch) {
	container := b.container()
	container.BlockedBy = cmp.Or(container.BlockedBy, ended.BlockedBy)
	if ended.Fault == nil && ended.BlockedBy == "" && !r.tree.halted(ended) {
		r.win(b, ended)
	}
}

// win ends the branch's race. It fails all the same if a wait or an end in another of its branches is shut.
func (r *races) win(b, winner *Branch) {
	index := winner.index()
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
