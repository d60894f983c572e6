package engine

import (
	"time"

	"bide/internal/core/engine/conflict"
	"bide/internal/core/workflow"
)

// StoreOp is work on Bide's own data that a step needs. One of its pointers is set.
//
// The caller must commit any write that it makes together with the entry that holds the result, so that
// it happens exactly once. After an operation that wrote it should commit, so that the next one reads that.
type StoreOp struct {
	// Path is the step's.
	Path string
	// Depth is that of any run that the operation causes.
	Depth  int
	Record *RecordOp
	Signal *SignalOp
	Child  *ChildOp
	Look   *LookOp

	branch *Branch
	// step is the branch's open step that wants the result, and nil once it has been given.
	step *OpenStep
	// input is the operation as the history shows it.
	input map[string]any
	// key is that of a step whose now() or uuid() can reach a request. It counts once the child is started, or the record written.
	key *KeyUse
}

// RecordOp reads a record. Its result is an Outcome.
type RecordOp struct {
	Key workflow.RecordKey
	// Writes asks the caller to merge in what Run.Patch gives, on condition that the record is still the one that Patch was given.
	Writes bool

	scope *scope
	// staleRead is the path of the step whose read Patch found out of date.
	staleRead string
}

// OwnWrites is what a run last wrote to one record. The caller stores it, and gives it to each Run.Patch of that record.
type OwnWrites = conflict.OwnWrites

// SignalOp sends an event. Its result is an Outcome.
type SignalOp struct {
	Name, Key string
	Data      any
}

// ChildOp starts a child run. Its result is the Child, or a Failure.
type ChildOp struct {
	Workflow string
	Input    any
	// Await asks the caller to note news for the step when the child ends.
	Await bool
	// Keys must become those of the child's Env.
	Keys Keys
	// Resume is the child that the step had before this run was resumed, if any. The caller takes that one up, and starts no other.
	Resume string
}

// LookOp asks for news of a subject.
type LookOp struct {
	Subject Subject
	// First asks the caller to subscribe, and only then to look, so that no news falls between the two.
	// From then on it must call NoteNews whenever the step may have some, until an Unwatch.
	First bool
	// Seen is the last version of a record that the step knows.
	Seen string
	// Timeout, unless zero, is when the wait times out.
	Timeout time.Time
	// Cutoff is Timeout, or earlier under expire_waiting_after. The caller must leave out events and callbacks that came after it.
	Cutoff time.Time
	// Last says that the wait ends now, whatever is found.
	Last bool
}

// OpResult is the answer to a StoreOp.
type OpResult struct {
	Outcome
	// Child is the id of the run that a ChildOp has started or taken up, and ChildVersion its version.
	Child        string
	ChildVersion int
	// Arrived says that the Outcome is that of an event, a callback or a child. For the first two the Output must be an object.
	Arrived bool
	// Heard names the event, if it is one.
	Heard Heard
	// Oversized says that a child succeeded, and that the Failure is only that its output is too large.
	Oversized bool
	// Versions are a record's since Seen, oldest first: on the first look only its current one. More says that others follow.
	Versions []RecordVersion
	More     bool
	// Current is the record as it is now.
	Current map[string]any
}

// RecordVersion is a record as one write left it.
type RecordVersion struct {
	ID string
	At time.Time
	// Fields is nil if the write deleted the record.
	Fields map[string]any
}
