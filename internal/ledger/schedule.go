package ledger

import (
	"time"

	"bide/internal/seam/store"
)

// ScheduleKind is the kind of a schedule's partition.
const ScheduleKind = "schedule"

// ScheduleKey is that of a workflow's schedule.
func ScheduleKey(workflow string) store.Key {
	return store.Key{Partition: ScheduleKind + "/" + workflow, Sort: Head}
}

// Schedule is where a workflow's schedule stands.
type Schedule struct {
	// After is the time up to which ticks have been dealt with, or did not count.
	After time.Time `cbor:"1,keyasint"`
	// Anchor is the time from which `every` counts.
	Anchor time.Time `cbor:"2,keyasint"`
	Timer  Timer     `cbor:"3,keyasint,omitzero"`
}

// Calendars is the partition with a CalendarHead for each calendar, under its name.
const Calendars = "calendars"

// CalendarKey is that of a calendar's head.
func CalendarKey(name string) store.Key { return store.Key{Partition: Calendars, Sort: name} }

// CalendarPartition holds a calendar's document, under Head, and an empty item for each workflow that uses it.
func CalendarPartition(name string) string { return "calendar/" + name }

// UserPrefix is followed by the name of a workflow that uses a calendar.
const UserPrefix = "user/"

// CalendarHead is small, since every use of a calendar reads it to see whether its cached form is current.
type CalendarHead struct {
	Description string    `cbor:"1,keyasint,omitempty"`
	Timezone    string    `cbor:"2,keyasint"`
	UpdatedAt   time.Time `cbor:"3,keyasint"`
}

// CalendarDocumentKey is that of a calendar's document, which is a Version.
func CalendarDocumentKey(name string) store.Key {
	return store.Key{Partition: CalendarPartition(name), Sort: Head}
}
