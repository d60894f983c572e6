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
	// Inherited has, by present path, the steps that succeeded or may have acted in the runs that this one repeats.
	Inherited map[string]InheritedStep
	// Rename gives the new id of a step, or "" for one that is gone. What does not concern this run is passed over.
	Rename map[string]string
}

// InheritedStep is a step that a restart has been handed.
type InheritedStep struct {
	// HasChild says that its keys are those of a child.
	HasChild bool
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
	if len(missing) > 0 {
		return missing, nil
	}
	winners := plan.movedWinners(m.Done)
	if len(plan.ids) > 0 || len(winners) > 0 {
		s.rename(plan.ids, winners)
	}
	return nil, nil
}

// movePlan works out the part of a Move's Rename that concerns the run.
type movePlan struct {
	from, to *workflow.Workflow
	// inJournal has the ids of the steps that have ended, here or before a restart.
	inJournal map[string]bool
	// done has, for each step that must not run again, how many loops were around it.
	done map[string]int
	// unfinishedCalls has the ids of the steps with a child that a resume would take up.
	unfinishedCalls map[string]bool
	// ids gives the new id for an old one, and takenBy the reverse.
	ids, takenBy map[string]string
}

func newMovePlan(m Move) *movePlan {
	plan := &movePlan{
		from: m.From, to: m.To,
		inJournal: map[string]bool{}, done: map[string]int{}, unfinishedCalls: map[string]bool{},
		ids: map[string]string{}, takenBy: map[string]string{},
	}
	for path, step := range m.Done.Steps {
		id, indices := SplitPath(path)
		plan.inJournal[id] = true
		acted := step.Status == Succeeded || step.mayHaveActed()
		if acted && !strings.HasPrefix(id, removedPrefix) {
			plan.done[id] = len(indices)
		}
		if step.Child != "" && step.Status != Succeeded {
			plan.unfinishedCalls[id] = true
		}
	}
	for path, step := range m.Inherited {
		id, indices := SplitPath(path)
		if strings.HasPrefix(id, removedPrefix) || m.Done.Steps[path].Status == Succeeded {
			continue
		}
		plan.inJournal[id] = true
		plan.done[id] = len(indices)
		if step.HasChild {
			plan.unfinishedCalls[id] = true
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
	if p.stays(old, loops) && (id == old || p.to.ByID[id] == nil) {
		return nil
	}
	switch {
	case id == "":
		p.ids[old] = removedPrefix + old
	case p.to.ByID[id] == nil:
		return fmt.Errorf("step %s cannot become %.80q, since the current version has no such step", old, id)
	case !p.has(id, loops):
		return fmt.Errorf("step %s cannot become %s, which lies in another number of loops", old, id)
	case isDone && becomesContainer(oldStep, p.to.ByID[id]):
		return fmt.Errorf("step %s cannot become %s, which holds other steps; name the one inside it that does its work", old, id)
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
		if !moves && !p.stays(id, p.done[id]) {
			missing = append(missing, id)
		}
	}
	return missing
}

// stays says whether the new version has a step of that id which can take over what the old one has done.
func (p *movePlan) stays(id string, loops int) bool {
	if !p.has(id, loops) {
		return false
	}
	was := p.from.ByID[id]
	is := p.to.ByID[id]
	if _, isDone := p.done[id]; !isDone || was == nil {
		return true
	}
	if p.unfinishedCalls[id] {
		return callsTheSame(was, is)
	}
	return !becomesContainer(was, is) && !becomesGate(was, is)
}

// becomesContainer says whether a step's work has moved into steps inside it, which a resume would run. The old step may be nil.
func becomesContainer(was, is *workflow.Step) bool {
	return was != nil && !isContainer(was) && isContainer(is)
}

// becomesGate says whether the result of another kind of step would pass for that of a gate.
func becomesGate(was, is *workflow.Step) bool {
	return !isContainer(is) && is.Gate != workflow.NoGate && is.Kind != was.Kind
}

// callsTheSame says whether the new step would take up the old one's child. A name that is piped in is taken to be the same.
func callsTheSame(was, is *workflow.Step) bool {
	oldCall, wasCall := was.Action.(*workflow.Child)
	newCall, isCall := is.Action.(*workflow.Child)
	if !wasCall || !isCall {
		return wasCall == isCall
	}
	oldName, oldWritten := oldCall.Workflow.Written()
	newName, newWritten := newCall.Workflow.Written()
	return !oldWritten || !newWritten || oldName == newName
}

// movedWinners returns Renaming.Winners for the races that the run has decided.
func (p *movePlan) movedWinners(done *Earlier) map[string]map[int]int {
	winners := map[string]map[int]int{}
	for path, step := range done.Steps {
		if step.Winner == 0 {
			continue
		}
		old := idOf(path)
		id := renamed(old, p.ids)
		index, found := p.newBranch(p.from.ByID[old], p.to.ByID[id], step.Winner-1)
		if !found || index == step.Winner-1 {
			continue
		}
		if winners[id] == nil {
			winners[id] = map[int]int{}
		}
		winners[id][step.Winner] = index + 1
	}
	return winners
}

// newBranch returns which branch of a race in the new version has the steps of a branch in the old. Either race may be nil.
func (p *movePlan) newBranch(was, is *workflow.Step, oldIndex int) (index int, found bool) {
	if was == nil || is == nil || oldIndex >= len(listsOf(was)) {
		return 0, false
	}
	for _, old := range listsOf(was)[oldIndex] {
		step := p.to.ByID[renamed(old.ID, p.ids)]
		for step != nil && step.Parent != is {
			step = step.Parent
		}
		if step != nil {
			return slices.IndexFunc(listsOf(is), func(list []*workflow.Step) bool { return slices.Contains(list, step) }), true
		}
	}
	return 0, false
}

// has says whether the new version has the step, and under the same paths, which another depth of loops would change.
func (p *movePlan) has(id string, loops int) bool {
	step := p.to.ByID[id]
	return step != nil && step.Loops == loops
}
