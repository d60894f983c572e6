package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"bide/internal/core/workflow"
)

// Renaming is what became of steps when a run moved to another version. The journal
// is never written again, so its entries from before the move are read through this.
type Renaming struct {
	// Entries is the length that the journal had then.
	Entries int `cbor:"1,keyasint"`
	// IDs gives the new id for an old one.
	IDs map[string]string `cbor:"2,keyasint"`
}

// Renamings lists a run's, oldest first.
type Renamings []Renaming

// removedPrefix makes an id that no step can have, for the records of a step that is gone.
const removedPrefix = "-"

// Before returns a visitor of entries that gives visit their steps under today's ids. It changes the entries.
func (all Renamings) Before(visit func(int, *Entry) error) func(int, *Entry) error {
	return func(number int, e *Entry) error {
		for _, renaming := range all {
			if number < renaming.Entries {
				renaming.apply(e)
			}
		}
		return visit(number, e)
	}
}

func (n Renaming) apply(e *Entry) {
	for i := range e.Lines {
		record := &e.Lines[i]
		record.Path = renamed(record.Path, n.IDs)
		record.BlockedBy = renamed(record.BlockedBy, n.IDs)
		record.StaleRead = renamed(record.StaleRead, n.IDs)
	}
}

func renamed(path string, ids map[string]string) string {
	id, _, _ := strings.Cut(path, ".")
	if other, found := ids[id]; found {
		return other + path[len(id):]
	}
	return path
}

// FirstPath returns a path as it was before any renaming. Keys and callback URLs are made from that.
func (s *State) FirstPath(path string) string { return renamed(path, s.FirstIDs) }

// PresentPath is the reverse of FirstPath.
func (s *State) PresentPath(first string) string {
	present := make(map[string]string, len(s.FirstIDs))
	for id, firstID := range s.FirstIDs {
		present[firstID] = id
	}
	return renamed(first, present)
}

// Move is the move of an ended run to another version of its workflow.
type Move struct {
	From, To *workflow.Workflow
	// Done is what the run has done.
	Done *Earlier
	// Rename gives the new id of a step, or "" for one that is gone. What does not concern this run is passed over.
	Rename map[string]string
}

// Apply notes the renaming in the state. If steps that have acted are missing in the new version,
// and Rename does not say what became of them, it returns their ids instead and changes nothing.
func (m Move) Apply(s *State) (missing []string, err error) {
	// done has, for each step that must not run again, how many loops were around it.
	done, known := map[string]int{}, map[string]bool{}
	for path, step := range m.Done.Steps {
		id, indices := SplitPath(path)
		known[id] = true
		if (step.Status == Succeeded || step.mayHaveActed()) && !strings.HasPrefix(id, removedPrefix) {
			done[id] = len(indices)
		}
	}
	ids, err := m.newIDs(done, known)
	if err != nil {
		return nil, err
	}
	for _, id := range slices.Sorted(maps.Keys(done)) {
		if _, settled := ids[id]; !settled && !m.stays(id, done[id]) {
			missing = append(missing, id)
		}
	}
	if len(missing) == 0 && len(ids) > 0 {
		s.rename(ids)
	}
	return missing, nil
}

// stays says whether the new version has the step, and under the same paths, which another depth of loops would change.
func (m Move) stays(id string, loops int) bool {
	step := m.To.ByID[id]
	return step != nil && step.Loops == loops
}

// newIDs returns the part of Rename that concerns the run.
func (m Move) newIDs(done map[string]int, known map[string]bool) (map[string]string, error) {
	ids, takenBy := map[string]string{}, map[string]string{}
	for _, old := range slices.Sorted(maps.Keys(m.Rename)) {
		id := m.Rename[old]
		loops, isDone := done[old]
		if step := m.From.ByID[old]; step != nil && !isDone {
			loops = step.Loops
		}
		stays := m.stays(old, loops)
		switch {
		case !known[old] && m.From.ByID[old] == nil, stays && (id == old || m.To.ByID[id] == nil):
		case id == "":
			ids[old] = removedPrefix + old
		case m.To.ByID[id] == nil:
			return nil, fmt.Errorf("step %s cannot become %.80q, since the current version has no such step", old, id)
		case !m.stays(id, loops):
			return nil, fmt.Errorf("step %s cannot become %s, which lies in another number of loops", old, id)
		case takenBy[id] != "":
			return nil, fmt.Errorf("steps %s and %s cannot both become %s", takenBy[id], old, id)
		default:
			ids[old], takenBy[id] = id, old
		}
	}
	for _, id := range slices.Sorted(maps.Keys(takenBy)) {
		if _, moves := ids[id]; moves {
			continue
		}
		if _, isDone := done[id]; isDone {
			return nil, fmt.Errorf("step %s cannot become %s, which has a result of its own", takenBy[id], id)
		}
		ids[id] = removedPrefix + id
	}
	return ids, nil
}

func (s *State) rename(ids map[string]string) {
	s.Renamings = append(slices.Clip(s.Renamings), Renaming{Entries: s.Entries, IDs: ids})
	first := maps.Clone(s.FirstIDs)
	if first == nil {
		first = map[string]string{}
	}
	// A step that takes an id which another has left is a new one, and must not share that one's key.
	for old := range ids {
		first[old] = old + "-" + strconv.Itoa(len(s.FirstIDs))
	}
	for old, id := range ids {
		first[id] = cmp.Or(s.FirstIDs[old], old)
	}
	s.FirstIDs = first
}
