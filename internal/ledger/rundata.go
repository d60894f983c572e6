package ledger

import (
	"time"

	"bide/internal/core/engine"
)

// Trigger is the data that a run was started with.
type Trigger struct {
	// Data is JSON, unmasked.
	Data []byte `cbor:"1,keyasint"`
	// Hidden lists the credentials and secrets that occur in Data.
	Hidden []string `cbor:"2,keyasint,omitempty"`
	// HiddenByName says that Hidden has those that stand under their names too, which an earlier release did not list.
	HiddenByName bool `cbor:"10,keyasint,omitempty"`
	// Rejections is engine.Keys.Rejections.
	Rejections map[string]int `cbor:"3,keyasint,omitempty"`
}

// Page is a part of a loop's list.
type Page struct {
	Items []byte `cbor:"1,keyasint"`
}

// Reply is the answer to a sync webhook, until its caller has fetched it.
type Reply struct {
	Status int    `cbor:"1,keyasint"`
	Body   []byte `cbor:"2,keyasint,omitempty"`
}

// CallbackState says whether a callback's URL still works.
type CallbackState int

// The states. A callback whose wait has not begun is open.
const (
	CallbackOpen     CallbackState = 0
	CallbackAnswered CallbackState = 1
	CallbackExpired  CallbackState = 2
	CallbackClosed   CallbackState = 3
	// CallbackLost is closed since another branch has won its race.
	CallbackLost CallbackState = 4
)

// Callback is the item on which a callback's POSTs and its timeout race.
type Callback struct {
	State   CallbackState `cbor:"1,keyasint,omitempty"`
	Timeout time.Time     `cbor:"2,keyasint,omitzero"`
	// Output is the wait's, as JSON.
	Output []byte `cbor:"3,keyasint,omitempty"`
}

// ChildResult is what an ended child leaves for its parent, so that its own data can go.
type ChildResult struct {
	Run    string        `cbor:"1,keyasint"`
	Status engine.Status `cbor:"2,keyasint"`
	Reason string        `cbor:"3,keyasint,omitempty"`
	Output []byte        `cbor:"4,keyasint,omitempty"`
	// TooLarge says that the output is past the limit of a value.
	TooLarge bool `cbor:"5,keyasint,omitempty"`
	// Hidden lists the credentials and secrets that occur in Output.
	Hidden []string `cbor:"10,keyasint,omitempty"`
}

// Cursor is the last event of one subject that a run consumed.
type Cursor struct {
	Event string `cbor:"1,keyasint"`
}

// Dedupe names the run that a delivery started.
type Dedupe struct {
	Run   string    `cbor:"1,keyasint"`
	Until time.Time `cbor:"2,keyasint"`
}
