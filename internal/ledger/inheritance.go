package ledger

import (
	"context"
	"hash/crc32"
	"maps"
	"strconv"

	"bide/internal/core/engine"
	"bide/internal/seam/store"
)

// Inheritance is what a restart takes over from the run that it repeats, and what its children take over from that run's.
type Inheritance struct {
	// FirstRun, Seed and FirstIDs go into the header. Together they keep callback URLs and uuid() the same.
	FirstRun string            `cbor:"1,keyasint,omitempty"`
	Seed     []byte            `cbor:"2,keyasint,omitempty"`
	FirstIDs map[string]string `cbor:"3,keyasint,omitempty"`
	// Steps is by first path. It also holds, under the sort key of each Cursor, the last event that was consumed.
	Steps map[string]Handover `cbor:"4,keyasint,omitempty"`
	// Workflow and Version are those whose steps these are. In another version a step could have another key.
	Workflow string `cbor:"5,keyasint,omitempty"`
	Version  int    `cbor:"6,keyasint,omitempty"`
}

// Handover is one step's part of an Inheritance.
type Handover struct {
	Key engine.KeyUse `cbor:"1,keyasint,omitzero"`
	// Heard is the event that a wait consumed.
	Heard engine.Heard `cbor:"2,keyasint,omitzero"`
	// Answer is the output of a wait for an event or a callback, as JSON, if it was still kept.
	Answer []byte `cbor:"3,keyasint,omitempty"`
	// Hidden lists the credentials and secrets that occur in Answer.
	Hidden []string `cbor:"7,keyasint,omitempty"`
	// Started is the child that a call had, and Child is for the one that an awaited call starts in its place.
	Child   *Inheritance `cbor:"4,keyasint,omitempty"`
	Started string       `cbor:"5,keyasint,omitempty"`
	// Lost says that a callback had lost its race. It takes no answer before its wait begins again.
	Lost      bool             `cbor:"6,keyasint,omitempty"`
	Precedent engine.Precedent `cbor:"8,keyasint,omitzero"`
}

// InheritedPage holds the handovers whose names hash to its number, so that a step reads only a few.
type InheritedPage struct {
	Steps map[string]Handover `cbor:"1,keyasint"`
}

const (
	inheritedPrefix    = "inherited/"
	inheritedPageBytes = 32 << 10
)

// InheritedKey is that of the page on which a run that has any holds a handover.
func (r *Run) InheritedKey(name string) store.Key {
	page := int(crc32.ChecksumIEEE([]byte(name)) % uint32(r.InheritedPages))
	return InRun(r.ID, inheritedPrefix+strconv.Itoa(page))
}

// Inherit gives a new run its inheritance, and returns the writes of its pages.
func (r *Run) Inherit(from *Inheritance) []store.Write {
	r.FirstRun, r.Seed = from.FirstRun, from.Seed
	r.State.FirstIDs = from.FirstIDs
	r.InheritedPages = min(len(from.Steps), 1+len(Encode(from))/inheritedPageBytes)
	pages := map[store.Key]*InheritedPage{}
	for name, handover := range from.Steps {
		key := r.InheritedKey(name)
		if pages[key] == nil {
			pages[key] = &InheritedPage{Steps: map[string]Handover{}}
		}
		pages[key].Steps[name] = handover
	}
	var writes []store.Write
	for number := range r.InheritedPages {
		if key := InRun(r.ID, inheritedPrefix+strconv.Itoa(number)); pages[key] != nil {
			writes = append(writes, Put(key, pages[key]).WrittenAhead())
		}
	}
	return writes
}

// ReadInherited adds all of a run's handovers to steps.
func ReadInherited(ctx context.Context, s store.Store, run *Run, steps map[string]Handover) error {
	if run.InheritedPages == 0 {
		return nil
	}
	return Each(ctx, s, store.Range{Partition: run.Stored.Partition, Prefix: inheritedPrefix, Limit: 100}, func(item store.Item) error {
		page, err := Decode[InheritedPage](item)
		if err == nil {
			maps.Copy(steps, page.Steps)
		}
		return err
	})
}

// GetHandover reads what a run was handed under a name, which is zero if it was handed nothing.
func GetHandover(ctx context.Context, s store.Store, run *Run, name string) (Handover, error) {
	if run.InheritedPages == 0 {
		return Handover{}, nil
	}
	page, _, err := Get[InheritedPage](ctx, s, run.InheritedKey(name))
	if err != nil {
		return Handover{}, err
	}
	return page.Steps[name], nil
}

// Forward names the run that now takes the callbacks whose URLs name an earlier one.
type Forward struct {
	Run string `cbor:"1,keyasint"`
}

// ForwardKey lies outside the first run's partition, since that run may be erased while its URLs are in use.
func ForwardKey(firstRun string) store.Key {
	return store.Key{Partition: "callbacks/" + firstRun, Sort: Head}
}

// Family is a run, the children that it leads to, and their restarts. An event that one has consumed is used up for children that start later.
type Family struct {
	// Root is the id of the first of them, and empty for a run that neither is a child nor calls any.
	Root string `cbor:"1,keyasint,omitempty"`
	// Joined is an id from when a child first began its steps, and until then its own. Events that came after it count for the child whoever else takes them.
	Joined string `cbor:"2,keyasint,omitempty"`
}

// CursorKey is where the last event of a subject that any of the family consumed is noted.
func (f Family) CursorKey(subject engine.Subject) store.Key {
	return store.Key{Partition: "family/" + f.Root, Sort: CursorSort(subject)}
}
