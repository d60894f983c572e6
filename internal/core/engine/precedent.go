package engine

import (
	"bytes"
	"slices"

	"bide/internal/core/engine/idempotency"
	"bide/internal/core/workflow"
)

// Precedent is how a step went in the runs that a restart repeats. It is stored. Keys keep a request from
// acting twice, but not a restart from taking the other way and sending another one. This does.
type Precedent struct {
	// Status is how the step last ended, or Succeeded if it ever has. It is empty for a step that was not reached.
	Status Status `cbor:"1,keyasint,omitempty"`
	// Shut says that the step has shut its list. A path with its last indices cut off answers for all those items.
	Shut bool `cbor:"2,keyasint,omitempty"`
	// WonBy has the first ids of the steps in the branch that won a race. An index would not outlast a move to another version.
	WonBy []string `cbor:"3,keyasint,omitempty"`
	// Contested says that the race failed all the same, since a gate in another branch was shut.
	Contested bool `cbor:"4,keyasint,omitempty"`
	// TimedOut says that a wait timed out, and that the run went on to act.
	TimedOut bool `cbor:"5,keyasint,omitempty"`
}

// Note takes in a line with which the step has ended, in a run of that version and state. It leaves TimedOut to the caller.
func (p *Precedent) Note(line *Line, w *workflow.Workflow, s *State) {
	if p.Status != Succeeded {
		p.Status = line.Status
	}
	winner := line.winningSteps(w)
	if winner == nil {
		return
	}
	p.Contested = line.Shut
	p.WonBy = nil
	for _, step := range winner {
		p.WonBy = append(p.WonBy, s.FirstPath(step.ID))
	}
}

// winnerOf returns the index of the branch that has won the race, or -1.
func (p Precedent) winnerOf(race *workflow.Parallel, s *State) int {
	var won func(step *workflow.Step) bool
	won = func(step *workflow.Step) bool {
		return slices.Contains(p.WonBy, s.FirstPath(step.ID)) || slices.ContainsFunc(stepsOf(step), won)
	}
	return slices.IndexFunc(race.Branches, func(steps []*workflow.Step) bool { return slices.ContainsFunc(steps, won) })
}

// winningSteps returns those of the branch that has won, or nil unless the line is that of a race which the version has.
func (l *Line) winningSteps(w *workflow.Workflow) []*workflow.Step {
	race := w.ByID[idOf(l.Path)]
	if l.Winner == 0 || race == nil || l.Winner > len(listsOf(race)) {
		return nil
	}
	return listsOf(race)[l.Winner-1]
}

// WonByTimer says whether the line is that of a race whose winner did nothing but wait for a time.
func (l *Line) WonByTimer(w *workflow.Workflow) bool {
	winner := l.winningSteps(w)
	return winner != nil && !slices.ContainsFunc(winner, func(step *workflow.Step) bool {
		wait, isWait := step.Action.(*workflow.Wait)
		return !isWait || !waitsForTime(wait)
	})
}

// timedOutOutput is that of a wait which went on after its timeout.
var timedOutOutput = []byte(`{"timed_out":true}`)

// EndsByTimeout says whether the line is that of a wait which timed out. In the first release only its error or output shows that.
func (l *Line) EndsByTimeout() bool {
	if l.Cause != nil {
		return l.Cause.Code == waitTimeoutCode
	}
	return l.TimedOut || bytes.Equal(l.Data(), timedOutOutput)
}

// MayHaveActed says whether the step that ends with this line may have changed anything outside its run of that version.
func (l *Line) MayHaveActed(w *workflow.Workflow) bool {
	if l.Attempts > 0 {
		return l.Key == nil || l.Key.Reach == idempotency.MayHaveActed
	}
	if l.Child != "" {
		return true
	}
	step := w.ByID[idOf(l.Path)]
	if step == nil || l.Status != Succeeded {
		return false
	}
	switch action := step.Action.(type) {
	case *workflow.Record:
		return action.Set != nil
	case *workflow.Signal, *workflow.Respond:
		return true
	}
	return false
}
