package ledger

import "time"

// SubjectHead orders a subject's versions, and holds a record's current fields.
type SubjectHead struct {
	// Last is the id of the latest version.
	Last string    `cbor:"1,keyasint"`
	At   time.Time `cbor:"2,keyasint"`
	// Fields is a record as JSON, and nil once it is deleted.
	Fields []byte `cbor:"3,keyasint,omitempty"`
	// Hidden lists the credentials and secrets that occur in Fields.
	Hidden []string `cbor:"10,keyasint,omitempty"`
}

// SubjectVersion is an event, or a record as one write left it.
type SubjectVersion struct {
	At time.Time `cbor:"1,keyasint"`
	// Data is JSON, and nil for a record's deletion.
	Data []byte `cbor:"2,keyasint,omitempty"`
	// Hidden lists the credentials and secrets that occur in Data.
	Hidden []string `cbor:"10,keyasint,omitempty"`
}

// Pending is a version that has not yet reached every trigger and watcher.
type Pending struct {
	// Old is the record before the write.
	Old   []byte `cbor:"1,keyasint,omitempty"`
	Depth int    `cbor:"2,keyasint,omitempty"`
	// After is the last watcher that was told.
	After string `cbor:"3,keyasint,omitempty"`
	// Hidden lists the credentials and secrets that occur in the version or in Old.
	Hidden []string `cbor:"10,keyasint,omitempty"`
}
