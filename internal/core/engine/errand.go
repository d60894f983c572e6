package engine

import (
	"time"

	"bide/internal/core/workflow"
)

// StoreOp is work on Bide's own data that a step needs. The caller commits any
// write that it makes together with the entry that holds the finding, so that
// it happens exactly once. One of its pointers is set.
type StoreOp struct {
	// Path is the step's.
	Path string
	// Depth is that of any run that the errand causes.
	Depth  int
	Record *RecordOp
	Signal *SignalOp
	Child  *ChildOp
	Look   *LookOp

	branch *Branch
	input  map[string]any
	// key is that of a call whose input varies. It counts once the child is started.
	key *KeyUse
}

// SignalOp sends an event. Its finding is an Outcome.
type SignalOp struct {
	Name, Key string
	Data      any
}

// ChildOp starts a child run. Its finding is the Child, or a Failure.
type ChildOp struct {
	Workflow string
	Input    any
	Await    bool
	Keys     Keys
	// Resume is the child that the step had before this run was resumed, if any.
	Resume string
}

// LookOp asks for news of a subject.
type LookOp struct {
	Subject Subject
	// First asks to subscribe and only then to look, so that no news falls between the two.
	First bool
	// Seen is the last version of a record that the step knows.
	Seen string
	// Timeout, unless zero, is when the wait times out. News after Cutoff does
	// not count; expire_waiting_after can put that earlier.
	Timeout, Cutoff time.Time
	// Last says that the wait ends now, whatever is found.
	Last bool
}

// OpResult is the answer to an errand.
type OpResult struct {
	Outcome
	Child string
	// Arrived says that the Outcome is that of an event, a callback or a child.
	Arrived bool
	// Heard names the event, if it is one.
	Heard Heard
	// Oversized says that a child succeeded, and that the Failure is only that its output is too large.
	Oversized bool
	// Versions are a record's, oldest first: on the first look only its current one. More says that others follow.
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

// errand pipes the data into a record, signal or call step.
func (r *Run) errand(b *Branch) *StoreOp {
	e := &StoreOp{Path: b.path(), Depth: r.state.Totals.Depth + 1, branch: b}
	var err error
	switch action := b.step().Action.(type) {
	case *workflow.Record:
		err = e.forRecord(r.scope(b), action)
	case *workflow.Signal:
		err = e.forSignal(r.scope(b), action)
	case *workflow.Child:
		err = e.forChild(r, action)
	}
	if r.failedOn(b, err) {
		return nil
	}
	return e
}

func (e *StoreOp) forSignal(s *scope, step *workflow.Signal) (err error) {
	e.Signal = &SignalOp{}
	if e.Signal.Name, err = step.Name.Get(s, ""); err != nil {
		return err
	}
	if e.Signal.Key, err = step.Key.Get(s, ""); err != nil {
		return err
	}
	e.Signal.Data, err = step.Data.Value(s)
	e.input = map[string]any{"name": e.Signal.Name, "key": e.Signal.Key, "data": e.Signal.Data}
	return err
}

func (e *StoreOp) forChild(r *Run, step *workflow.Child) (err error) {
	s := r.scope(e.branch)
	if e.branch.step().Varies {
		e.key = &KeyUse{}
		s, *e.key = r.underKey(e.branch)
	}
	e.Child = &ChildOp{Await: step.Wait, Keys: r.env.Keys.forChild(r.state.FirstPath(e.Path)), Resume: r.before(e.Path).Child}
	if e.Child.Workflow, err = step.Workflow.Get(s, ""); err != nil {
		return err
	}
	e.Child.Input, err = step.Input.Value(s)
	e.input = map[string]any{"workflow": e.Child.Workflow, "input": e.Child.Input}
	return err
}

// Resolve takes the finding of the errand that Advance has just returned.
func (r *Run) Resolve(e *StoreOp, found OpResult) {
	b := e.branch
	if found.Oversized && !r.needed(b.step()) {
		found.Failure = nil
	}
	if found.Child != "" {
		b.Open.Key = e.key
	}
	switch {
	case e.Look != nil:
		b.Open.heard = found.Heard
		r.consider(b, found)
	case e.Record != nil && found.Failure != nil:
		r.failWith(b, r.fault(b.step(), found.Failure), verdict{status: Failed, input: e.input, failure: found.Failure, staleRead: e.Record.staleRead})
	case found.Failure != nil:
		r.fail(b, e.input, found.Failure)
	case e.Child == nil:
		r.succeed(b, e.input, found.Output)
	case !e.Child.Await:
		r.settle(b, verdict{status: Succeeded, input: e.input, output: map[string]any{"run": found.Child}, child: found.Child})
	case found.Arrived:
		r.settle(b, verdict{status: Succeeded, input: e.input, output: found.Output, child: found.Child})
	default:
		b.Open.Watch = &Watch{Subject: Subject{Kind: ChildSubject, Name: e.Child.Workflow, Key: found.Child}}
		r.park(b, verdict{input: e.input, child: found.Child})
	}
}
