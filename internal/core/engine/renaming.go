package engine

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"bide/internal/base/value"
)

// Renaming is what became of steps when a run moved to another version. It is stored. The
// journal is never written again, so its entries from before the move are read through this.
type Renaming struct {
	// Entries is the length that the journal had then.
	Entries int `cbor:"1,keyasint"`
	// IDs gives the new id for an old one.
	IDs map[string]string `cbor:"2,keyasint"`
	// Winners gives, for a race under its new id, the new Line.Winner for an old one, where its branches have changed places.
	Winners map[string]map[int]int `cbor:"3,keyasint,omitempty"`
}

// Renamings lists a run's, oldest first.
type Renamings []Renaming

// removedPrefix makes an id that no step can have, for the lines of a step that is gone.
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
		line := &e.Lines[i]
		line.Path = renamed(line.Path, n.IDs)
		line.BlockedBy = renamed(line.BlockedBy, n.IDs)
		line.StaleRead = renamed(line.StaleRead, n.IDs)
		if winner, moved := n.Winners[idOf(line.Path)][line.Winner]; moved {
			line.setWinner(winner)
		}
	}
}

// setWinner changes the winner of a race, also in its output, which later steps compare with the indices of their own version.
func (l *Line) setWinner(winner int) {
	l.Winner = winner
	if l.Status != Succeeded {
		return
	}
	output, _ := value.Encode(raceOutput(winner - 1)) // One small number always encodes.
	if l.Shown != nil {
		l.Shown = output
	}
	if l.Kept != nil {
		l.Kept = output
	}
}

func renamed(path string, ids map[string]string) string {
	id := idOf(path)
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

// rename applies a Renaming to the journal so far.
func (s *State) rename(ids map[string]string, winners map[string]map[int]int) {
	s.Renamings = append(slices.Clip(s.Renamings), Renaming{Entries: s.Entries, IDs: ids, Winners: winners})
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
