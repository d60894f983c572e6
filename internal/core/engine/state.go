package engine

import (
	"slices"
	"time"

	"bide/internal/core/engine/idempotency"
	"bide/internal/core/workflow"
)

// The types of this file are stored. Their field numbers and the values of their constants are the
// format: add fields, and never change or reuse a number. Unexported fields last only as long as one worker.

// State is all that a run needs in order to go on, apart from its data, which
// stays in the journal. It does not grow with the number of steps done.
type State struct {
	Totals Totals `cbor:"1,keyasint"`
	// Branches are the open ones, oldest first, so the root leads and each follows its parent.
	Branches []*Branch `cbor:"2,keyasint,omitempty"`
	// Entries is the length of the journal that the state reflects.
	Entries int `cbor:"3,keyasint,omitempty"`
	// Renamings and FirstIDs change only while the run has ended. FirstIDs gives a renamed step the id that its key is made from.
	Renamings Renamings         `cbor:"4,keyasint,omitempty"`
	FirstIDs  map[string]string `cbor:"5,keyasint,omitempty"`
}

// Totals is what holds for the run as a whole.
type Totals struct {
	// Ending is nil while the run lives.
	Ending *Ending `cbor:"1,keyasint,omitempty"`
	// LastBranch is the id of the newest branch.
	LastBranch int `cbor:"2,keyasint,omitempty"`
	// Steps, Bytes and Worked are held to MaxSteps, MaxBytes and max_runtime.
	Steps  int           `cbor:"3,keyasint,omitempty"`
	Bytes  int           `cbor:"4,keyasint,omitempty"`
	Worked time.Duration `cbor:"5,keyasint,omitempty"`
	// Depth counts the runs that led to this one. The caller sets it in a new run.
	Depth int `cbor:"6,keyasint,omitempty"`
	// Remembers says that the run has a page of its first credentials.
	Remembers bool `cbor:"20,keyasint,omitempty"`
	// Halted says that a failure under `stop` lets no further step start.
	Halted bool `cbor:"7,keyasint,omitempty"`
	// Outbox lists what the caller has yet to do, oldest first. The caller removes an
	// effect in the commit that carries it out, and stores a snapshot with that commit.
	Outbox []Effect `cbor:"8,keyasint,omitempty"`
	// ResumedAt is the length that the journal had when the run was last resumed.
	ResumedAt int `cbor:"9,keyasint,omitempty"`
	// KnowsGates is false in a state that was stored before gates were, whose shut ones only the journal shows.
	// The caller sets it in a new run.
	KnowsGates bool `cbor:"10,keyasint,omitempty"`
}

// Ending is how a run ended.
type Ending struct {
	Status Status    `cbor:"1,keyasint"`
	At     time.Time `cbor:"2,keyasint"`
	// Fault is nil if there is nothing to explain.
	Fault *Fault `cbor:"3,keyasint,omitempty"`
	// Last is the result of the workflow's last step.
	Last Result `cbor:"4,keyasint,omitzero"`
}

// Fault names what went wrong, in words that the run's log level allows.
type Fault struct {
	Step   string `cbor:"1,keyasint,omitempty"`
	Code   string `cbor:"2,keyasint,omitempty"`
	Reason string `cbor:"3,keyasint,omitempty"`
}

// Branch is a list of steps under way: the workflow's own, a case, a parallel branch or a loop's item.
type Branch struct {
	ID     int `cbor:"1,keyasint"`
	Parent int `cbor:"2,keyasint,omitempty"`
	// Index is which case, branch or item of the parent's step this is.
	Index    int `cbor:"3,keyasint,omitempty"`
	Position int `cbor:"4,keyasint,omitempty"`
	// Open is the step at Position, once it has begun.
	Open *OpenStep `cbor:"5,keyasint,omitempty"`
	// Fault is the branch's first failure that counts.
	Fault *Fault `cbor:"6,keyasint,omitempty"`
	// Cut says that one of its steps was cancelled.
	Cut bool `cbor:"7,keyasint,omitempty"`
	// Previous and Last are the results of the last step of the item before, and of this branch.
	Previous Result `cbor:"8,keyasint,omitzero"`
	Last     Result `cbor:"9,keyasint,omitzero"`
	// Results holds those that later steps look at. Only the root and loop items have any.
	Results map[string]Result `cbor:"10,keyasint,omitempty"`
	// BlockedBy is a step before its container, whose failure made a step in it skip.
	BlockedBy string `cbor:"11,keyasint,omitempty"`
	// Anew says that a resume has done something in it, and not only taken over what was done before.
	Anew bool `cbor:"12,keyasint,omitempty"`
	// Shut, unless nil, is the latest of its steps that is a shut gate.
	Shut *Shut `cbor:"13,keyasint,omitempty"`
	// WonBefore says that it had won its race before a resume or a restart.
	WonBefore bool `cbor:"14,keyasint,omitempty"`
	// LostBefore says that it had lost its race before a restart. It goes only as far as it got then, and cannot win.
	LostBefore bool `cbor:"15,keyasint,omitempty"`

	parent *Branch
	steps  []*workflow.Step
	// indices is the tail of its steps' paths: ".3.0" in item 0 of a loop in item 3 of another.
	indices string
	// changed says that the next entry must hold the branch.
	changed bool
	// values holds the data of Results, once it has been read.
	values map[string]any
}

// Shut is a gate that has not let the run through. The later steps of its list are skipped, except for handlers.
// A Shut is never changed, so branches may share one.
type Shut struct {
	// Gate is the id of the gate itself, or of a container that could not get to its gates.
	Gate string `cbor:"1,keyasint"`
	// Causes lists the steps whose status or error a handler may read: the gate, the failures that shut it, and the containers around it.
	Causes []string `cbor:"2,keyasint"`
	// Kind is the strongest among the gates that are shut.
	Kind workflow.Gate `cbor:"3,keyasint"`
}

// Result is how a step ended, and where in the journal its data is. The zero Result is a step that was not reached.
type Result struct {
	Status Status `cbor:"1,keyasint,omitempty"`
	// Blocked marks a step that did not deliver because one that it relies on failed.
	Blocked bool `cbor:"2,keyasint,omitempty"`
	Entry   int  `cbor:"3,keyasint,omitempty"`
	Line    int  `cbor:"4,keyasint,omitempty"`
}

func (r Result) unreliable() bool { return r.Status == Failed || r.Blocked }

// OpenStep is a step that has begun and not ended.
type OpenStep struct {
	// Status is Pending for a task whose next attempt may start.
	Status    Status    `cbor:"1,keyasint"`
	StartedAt time.Time `cbor:"2,keyasint"`
	// WakeAt is when the next attempt is due, or the time that a wait is for.
	WakeAt time.Time `cbor:"3,keyasint,omitzero"`
	// Note says, for the run's reason, why the step is parked.
	Note string `cbor:"4,keyasint,omitempty"`

	Attempts int `cbor:"5,keyasint,omitempty"`
	// Failures counts the attempts that failed since FailingSince.
	Failures     int       `cbor:"6,keyasint,omitempty"`
	FailingSince time.Time `cbor:"7,keyasint,omitzero"`
	Notified     bool      `cbor:"8,keyasint,omitempty"`

	// Watch is nil unless the step waits for news.
	Watch *Watch `cbor:"9,keyasint,omitempty"`
	// Container is nil unless the step is a container that has opened.
	Container *OpenContainer `cbor:"10,keyasint,omitempty"`
	// OpenTime is how much of a calendar's open time a wait counts.
	OpenTime time.Duration `cbor:"11,keyasint,omitempty"`
	// Key is stored before the step sends anything. It is replaced, and never changed.
	Key *KeyUse `cbor:"12,keyasint,omitempty"`
	// Lost says that the step is as far as a branch that LostBefore may go. It does nothing until the race cuts it off.
	Lost bool `cbor:"13,keyasint,omitempty"`

	// attempt is the one that this worker has made ready, or has in flight.
	attempt *Attempt
	// heard is the event that a wait is ending with.
	heard Heard
}

// KeyUse is what has been done under a step's idempotency key.
type KeyUse = idempotency.Use

// Watch is a wait for news of a subject, or a call's wait for its child.
type Watch struct {
	Subject Subject `cbor:"1,keyasint"`
	// Look says that there may be news.
	Look bool `cbor:"2,keyasint,omitempty"`
	// Subscribed says that the first look has been taken.
	Subscribed bool `cbor:"3,keyasint,omitempty"`
	// Seen is the last version of a record that was looked at.
	Seen     string    `cbor:"4,keyasint,omitempty"`
	Deadline time.Time `cbor:"5,keyasint,omitzero"`
	// IdleSince is since when the wait has had no time to wait for.
	IdleSince time.Time `cbor:"6,keyasint,omitzero"`
}

// SubjectKind says what a Subject is.
type SubjectKind string

// The kinds of subject.
const (
	RecordSubject   SubjectKind = "record"
	EventSubject    SubjectKind = "event"
	CallbackSubject SubjectKind = "callback"
	ChildSubject    SubjectKind = "child"
)

// Subject is a record's type and id, an event's name and key, a callback's name, or a child's workflow and run.
type Subject struct {
	Kind SubjectKind `cbor:"1,keyasint"`
	Name string      `cbor:"2,keyasint,omitempty"`
	Key  string      `cbor:"3,keyasint,omitempty"`
}

// OpenContainer is the progress of a container.
type OpenContainer struct {
	// Width is how many branches it may have open, and Open how many it has.
	Width int `cbor:"1,keyasint,omitempty"`
	Open  int `cbor:"2,keyasint,omitempty"`
	// Loop is nil for other containers.
	Loop *Loop `cbor:"3,keyasint,omitempty"`
	// Fault and Cut are those of its branches that have ended.
	Fault *Fault `cbor:"4,keyasint,omitempty"`
	Cut   bool   `cbor:"5,keyasint,omitempty"`
	// Halted is Totals.Halted for an optional container, which keeps a failure to itself.
	Halted bool `cbor:"6,keyasint,omitempty"`
	// BlockedBy is a step before it, whose failure cost a race a branch, or a loop a part of its output.
	BlockedBy string `cbor:"7,keyasint,omitempty"`
	// Anew is that of any of its branches that have ended.
	Anew bool `cbor:"8,keyasint,omitempty"`
	// Shut is that of all its branches that have ended.
	Shut *Shut `cbor:"9,keyasint,omitempty"`
}

// Loop is what is kept of a loop, while it runs and after.
type Loop struct {
	// Started counts the items begun, of Items. A loop with until has no Items.
	Started int `cbor:"1,keyasint,omitempty"`
	Items   int `cbor:"2,keyasint,omitempty"`
	// List names the stored items, which lie PageSize to a page, so that waking reads few of them.
	List     string `cbor:"3,keyasint,omitempty"`
	PageSize int    `cbor:"4,keyasint,omitempty"`
	// FirstEntry is where in the journal its items' results begin.
	FirstEntry int `cbor:"5,keyasint,omitempty"`
	// Hidden says that beside each page of the list lies one with the credentials in it.
	Hidden bool `cbor:"20,keyasint,omitempty"`

	// items is the list from index firstItem on, as far as this worker has it.
	items     []any
	firstItem int
}

// withoutItems returns the loop as a line holds it.
func (l *Loop) withoutItems() *Loop {
	stored := *l
	stored.items = nil
	return &stored
}

// Effect is what the run owes to something outside itself. It stays in the state until it is done.
type Effect struct {
	Kind EffectKind `cbor:"1,keyasint"`
	// Path is the step's.
	Path    string  `cbor:"2,keyasint,omitempty"`
	Subject Subject `cbor:"3,keyasint,omitzero"`
	Fault   *Fault  `cbor:"4,keyasint,omitempty"`
	// LostRace says why a wait was cut off.
	LostRace bool `cbor:"5,keyasint,omitempty"`
}

// EffectKind says what an Effect asks for.
type EffectKind int

// The kinds of effect.
const (
	// Unwatch ends a subscription, closes a callback or cancels a child.
	Unwatch EffectKind = 1
	// TellRetrying notifies that a step has been failing for a while.
	TellRetrying EffectKind = 2
)

// Apply brings the state forward by the journal's next entry. The state keeps parts of the entry, and may change them.
func (s *State) Apply(e *Entry) {
	s.Totals = e.Totals
	s.Entries++
	for _, changed := range e.Branches {
		branch := *changed
		if i, open := s.find(branch.ID); open {
			branch.Results = s.Branches[i].Results
			s.Branches[i] = &branch
		} else {
			s.Branches = slices.Insert(s.Branches, i, &branch)
		}
	}
	for _, noted := range e.Results {
		if i, open := s.find(noted.Branch); open {
			s.Branches[i].note(noted.Step, noted.Result)
		}
	}
	for _, id := range e.Closed {
		s.remove(id)
	}
}

func (s *State) find(id int) (int, bool) {
	return slices.BinarySearchFunc(s.Branches, id, func(b *Branch, id int) int { return b.ID - id })
}

func (s *State) remove(id int) {
	if i, open := s.find(id); open {
		s.Branches = slices.Delete(s.Branches, i, i+1)
	}
}

// Started says whether the run has begun its steps, or ended without.
func (s *State) Started() bool { return len(s.Branches) > 0 || s.Totals.Ending != nil }

// Resume returns the state from which an ended run goes on, with a fresh runtime. The caller must store it as a snapshot.
func (s *State) Resume() *State {
	totals := s.Totals
	totals.Ending = nil
	totals.Halted = false
	totals.Worked = 0
	totals.ResumedAt = s.Entries
	return &State{Totals: totals, Entries: s.Entries, Renamings: s.Renamings, FirstIDs: s.FirstIDs}
}
