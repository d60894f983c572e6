package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"bide/internal/core/workflow"
)

// Move is the move of an ended run to another version of its workflow.
type Move struct {
	From, To *workflow.Workflow
	// Done is what the run has done, in the whole of its journal.
	Done *Earlier
	// Rename gives the new id of a step, or "" for one that is gone. What does not concern this run is passed over.
	Rename map[string]string
}

// Apply notes the renaming in the state. If steps that have acted are missing in the new version,
// and Rename does not say what became of them, it returns their ids instead and changes nothing.
func (m Move) Apply(s *State) (missing []string, err error) {
	plan := newMovePlan(m)
	for _, old := range slices.Sorted(maps.Keys(m.Rename)) {
		if err := plan.rename(old, m.Rename[old]); err != nil {
			return nil, err
		}
	}
	if err := plan.vacateTakenIDs(); err != nil {
		return nil, err
	}
	missing = plan.missing()
	if len(missing) == 0 && len(plan.ids) > 0 {
		s.rename(plan.ids)
	}
	return missing, nil
}

// movePlan works out the part of a Move's Rename that concerns the run.
type movePlan struct {
	from, to *workflow.Workflow
	// inJournal has the ids of the steps that have ended.
	inJournal map[string]bool
	// done has, for each step that must not run again, how many loops were around it.
	done map[string]int
	// ids gives the new id for an old one, and takenBy the reverse.
	ids, takenBy map[string]string
}

func newMovePlan(m Move) *movePlan {
	plan := &movePlan{
		from: m.From, to: m.To,
		inJournal: map[string]bool{}, done: map[string]int{},
		ids: map[string]string{}, takenBy: map[string]string{},
	}
	for path, step := range m.Done.Steps {
		id, indices := SplitPath(path)
		plan.inJournal[id] = true
		acted := step.Status == Succeeded || step.mayHaveActed()
		if acted && !strings.HasPrefix(id, removedPrefix) {
			plan.done[id] = len(indices)
		}
	}
	return plan
}

// rename takes in one entry of Rename.
func (p *movePlan) rename(old, id string) error {
	oldStep := p.from.ByID[old]
	if oldStep == nil && !p.inJournal[old] {
		return nil
	}
	loops, isDone := p.done[old]
	if oldStep != nil && !isDone {
		loops = oldStep.Loops
	}
	// A step that is still there is left alone, unless it is to become another one that is there too.
	if p.has(old, loops) && (id == old || p.to.ByID[id] == nil) {
		return nil
	}
	switch {
	case id == "":
		p.ids[old] = removedPrefix + old
	case p.to.ByID[id] == nil:
		return fmt.Errorf("step %s cannot become %.80q, since the current version has no such step", old, id)
	case !p.has(id, loops):
		return fmt.Errorf("step %s cannot become %s, which lies in another number of loops", old, id)
	case p.takenBy[id] != "":
		return fmt.Errorf("steps %s and %s cannot both become %s", p.takenBy[id], old, id)
	default:
		p.ids[old] = id
		p.takenBy[id] = old
	}
	return nil
}

// vacateTakenIDs removes each step whose id another takes, so that their lines do not mix.
func (p *movePlan) vacateTakenIDs() error {
	for _, id := range slices.Sorted(maps.Keys(p.takenBy)) {
		if _, moves := p.ids[id]; moves {
			continue
		}
		if _, isDone := p.done[id]; isDone {
			return fmt.Errorf("step %s cannot become %s, which has a result of its own", p.takenBy[id], id)
		}
		p.ids[id] = removedPrefix + id
	}
	return nil
}

// missing returns, in order, the steps that have acted and are not accounted for.
func (p *movePlan) missing() []string {
	var missing []string
	for _, id := range slices.Sorted(maps.Keys(p.done)) {
		_, moves := p.ids[id]
		if !moves && !p.has(id, p.done[id]) {
			missing = append(missing, id)
		}
	}
	return missing
}

// has says whether the new version has the step, and under the same paths, which another depth of loops would change.
func (p *movePlan) has(id string, loops int) bool {
	step := p.to.ByID[id]
	return step != nil && step.Loops == loops
}
