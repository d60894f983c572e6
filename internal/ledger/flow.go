package ledger

import (
	"strings"
	"time"

	"bide/internal/core/workflow"
	"bide/internal/seam/store"
)

// Stage is how far a run that has not started has come. Package admission has the order of the stages.
type Stage int

// The stages. A run at Cleared may start.
const (
	AtPause         Stage = 1
	Debouncing      Stage = 2
	AtDelay         Stage = 3
	AtPace          Stage = 4
	InPaceQueue     Stage = 5
	AtSlot          Stage = 6
	InSlotQueue     Stage = 7
	AtThrottle      Stage = 8
	InThrottleQueue Stage = 9
	AtRecheck       Stage = 10
	Cleared         Stage = 0
)

// Flow is a run's place in flow control. Each key is a Digest, and empty where that control does not apply.
type Flow struct {
	Debounce    string `cbor:"1,keyasint,omitempty"`
	Concurrency string `cbor:"2,keyasint,omitempty"`
	Throttle    string `cbor:"3,keyasint,omitempty"`
	// QueuedAt is when the run joined its first queue.
	QueuedAt time.Time `cbor:"4,keyasint,omitzero"`
	HasSlot  bool      `cbor:"5,keyasint,omitempty"`
	// InFront says that the run skips or replaces, and so does not stand behind those that wait for a slot.
	InFront bool `cbor:"6,keyasint,omitempty"`
	// ExcusedUntil, unless zero, is the end of the closed period through which the run was let into that queue.
	ExcusedUntil time.Time `cbor:"7,keyasint,omitzero"`
	// GiveUpAt, unless zero, is when an awaited child has been queued for too long.
	GiveUpAt time.Time `cbor:"8,keyasint,omitzero"`
}

// Hold is why a run is held.
type Hold struct {
	// Decisions is how many had been made for the workflow when the run was held; later ones apply to it.
	Decisions int `cbor:"1,keyasint,omitempty"`
	// Until is zero if a pause holds the run.
	Until time.Time `cbor:"2,keyasint,omitzero"`
	// ByCalendar says that the calendar is to be asked again at that time.
	ByCalendar bool `cbor:"3,keyasint,omitempty"`
}

// QueueKind is the kind of a queue's partition.
const QueueKind = "queue"

// The items of a queue. Whoever changes what its dispatcher would decide puts the item at DispatchSort, which is the one that is due.
const (
	DispatchSort = "kick"
	PlacePrefix  = "place/"
	SlotPrefix   = "slot/"
)

// QueuePartition holds the runs that share a key of one of a workflow's controls.
func QueuePartition(workflow, control, key string) string {
	return QueueKind + "/" + workflow + "/" + control + "/" + key
}

// inFront sorts before every run's id.
const inFront = "!"

// PlaceKey is that of a run's place in a queue.
func PlaceKey(queue string, run *Run) store.Key {
	if run.Flow.InFront {
		return store.Key{Partition: queue, Sort: PlacePrefix + inFront + run.ID}
	}
	return store.Key{Partition: queue, Sort: PlacePrefix + run.ID}
}

// SlotKey is that of the slot that a run holds under a concurrency limit.
func SlotKey(queue, run string) store.Key { return store.Key{Partition: queue, Sort: SlotPrefix + run} }

// RunAt returns the id of the run whose place it is.
func RunAt(place store.Key) string { return strings.TrimPrefix(place.Sort[len(PlacePrefix):], inFront) }

// Queue is a queue's head, which only its dispatcher writes.
type Queue struct {
	// LastAt is the time of the last start, under a throttle.
	LastAt time.Time `cbor:"2,keyasint,omitzero"`
}

// Place is a run's place in a queue, with the limits of its version.
type Place struct {
	Limit    int              `cbor:"1,keyasint,omitempty"`
	OnLimit  workflow.OnLimit `cbor:"2,keyasint,omitempty"`
	Interval time.Duration    `cbor:"3,keyasint,omitempty"`
}

// DebounceKey names the item that holds, as a Dedupe, the newest run with a key.
func DebounceKey(workflow, key string) store.Key {
	return store.Key{Partition: "debounce/" + workflow + "/" + key, Sort: Head}
}
