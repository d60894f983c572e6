package engine

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
)

// Renaming is what became of steps when a run moved to another version. It is stored. The
// journal is never written again, so its entries from before the move are read through this.
type Renaming struct {
	// Entries is the length that the journal had then.
	Entries int `cbor:"1,keyasint"`
	// IDs gives the new id for an old one.
	IDs map[string]string `cbor:"2,keyasint"`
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

// rename gives steps new ids, by their old ones.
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
