package apitypes

import "time"

// MaxRecordSize bounds a record, as JSON.
const MaxRecordSize = 256 << 10

// RecordEntry is a record in a list, without its fields.
type RecordEntry struct {
	// Key is type/id.
	Key       string    `json:"key"`
	UpdatedAt time.Time `json:"updated_at"`
}

// Event wakes the runs that wait for its name and key.
type Event struct {
	Name, Key string
	// Data is a JSON value.
	Data any
}

// CallbackAddress is the three parts of a callback's URL after /callbacks/. So that the URL
// never changes, it names the first of the runs that repeat each other, and the step's first path.
type CallbackAddress struct{ Run, Path, Token string }
