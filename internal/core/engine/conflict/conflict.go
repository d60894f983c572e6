// Package conflict finds the write to a record that would lose someone else's change: one that is
// computed from an earlier read of the same field, which another has changed since.
package conflict

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"bide/internal/base/value"
)

// OwnWrites holds, by the field's path, what a run last wrote to one record. That tells its own changes from those of others.
type OwnWrites map[string]OwnWrite

// OwnWrite is the latest streak of a run's writes to a field, with nobody else's between them. It is stored.
type OwnWrite struct {
	// Value is what the last of them wrote, as JSON, and Entry the entry of the journal that holds it.
	Value []byte `cbor:"1,keyasint,omitempty"`
	Entry int    `cbor:"2,keyasint,omitempty"`
	// Since is the first of them, and Replaced the value that it found. In what an
	// earlier release stored both are zero, so the streak counts as older than any read.
	Since    Place  `cbor:"3,keyasint,omitzero"`
	Replaced []byte `cbor:"4,keyasint,omitempty"`
}

// Place is where a step's line is in the run's journal.
type Place struct {
	Entry int `cbor:"1,keyasint,omitempty"`
	Line  int `cbor:"2,keyasint,omitempty"`
}

func (p Place) after(other Place) bool {
	return p.Entry > other.Entry || p.Entry == other.Entry && p.Line > other.Line
}

// Read is what a write takes from an earlier step's output.
type Read struct {
	// Record is the record as that step saw it.
	Record any
	At     Place
	// Path is the field that is used. It is empty for the whole record.
	Path []string
}

// Write is a merge patch that is about to be committed.
type Write struct {
	Patch map[string]any
	// Current is the record as it is in this commit.
	Current map[string]any
	At      Place
	Own     OwnWrites
}

// Overwrites returns the name of a field that is both read and written, and that someone else has changed in between.
func (w Write) Overwrites(read Read) (name string, found bool, err error) {
	for _, written := range leaves(nil, w.Patch) {
		shared := min(len(written), len(read.Path))
		if !slices.Equal(written[:shared], read.Path[:shared]) {
			continue
		}
		field := slices.Concat(written, read.Path[shared:])
		if value.Equal(valueAt(read.Record, field), valueAt(w.Current, field)) {
			continue
		}
		isOwn, err := w.isOwnChange(read, written)
		if err != nil {
			return "", false, err
		}
		if !isOwn {
			return strings.Join(field, "."), true, nil
		}
	}
	return "", false, nil
}

// isOwnChange says whether the run itself has made every change to a field since the read.
func (w Write) isOwnChange(read Read, path []string) (bool, error) {
	own, unbroken, err := w.streak(path)
	if err != nil || !unbroken || own.Entry < read.At.Entry {
		return false, err
	}
	if !own.Since.after(read.At) {
		return true, nil
	}
	// The streak began after the read, so someone else may have come between the two.
	return holds(own.Replaced, valueAt(read.Record, path))
}

// streak returns the run's writes to a field, and whether the field is still as they left it.
func (w Write) streak(path []string) (own OwnWrite, unbroken bool, err error) {
	own, wrote := w.Own[ownKey(path)]
	if !wrote {
		return OwnWrite{}, false, nil
	}
	unbroken, err = holds(own.Value, valueAt(w.Current, path))
	return own, unbroken, err
}

// NoteOwn adds the write to Own.
func (w Write) NoteOwn() error {
	for _, path := range leaves(nil, w.Patch) {
		if err := w.noteField(path); err != nil {
			return err
		}
	}
	return nil
}

func (w Write) noteField(path []string) error {
	own, unbroken, err := w.streak(path)
	if err != nil {
		return err
	}
	if !unbroken {
		own.Since = w.At
		own.Replaced, err = encode(valueAt(w.Current, path))
		if err != nil {
			return err
		}
	}
	own.Entry = w.At.Entry
	own.Value, err = encode(valueAt(w.Patch, path))
	if err != nil {
		return err
	}
	w.Own[ownKey(path)] = own
	return nil
}

// encode returns a field's value as JSON, or nil for one that is absent.
func encode(field any) ([]byte, error) {
	if field == nil {
		return nil, nil
	}
	return value.Encode(field)
}

// holds says whether what encode gave stands for that value.
func holds(encoded []byte, field any) (bool, error) {
	if encoded == nil {
		return field == nil, nil
	}
	decoded, err := value.Load(encoded)
	if err != nil {
		return false, err
	}
	return value.Equal(decoded, field), nil
}

// leaves returns, in order, the path of each field that a merge patch sets or deletes.
func leaves(prefix []string, patch map[string]any) [][]string {
	var paths [][]string
	for _, name := range slices.Sorted(maps.Keys(patch)) {
		path := append(slices.Clip(prefix), name)
		if inner, isObject := patch[name].(map[string]any); isObject {
			paths = append(paths, leaves(path, inner)...)
		} else {
			paths = append(paths, path)
		}
	}
	return paths
}

func valueAt(data any, path []string) any {
	for _, name := range path {
		object, _ := data.(map[string]any)
		data = object[name]
	}
	return data
}

func ownKey(path []string) string { return fmt.Sprintf("%q", path) }
