package ledger

import (
	"time"

	"bide/internal/apitypes"
)

// Occasion is the change for which a choice was made.
type Occasion int

// The occasions.
const (
	DelayRemoved Occasion = 1
	Disabled     Occasion = 2
	Deleted      Occasion = 3
	Unpaused     Occasion = 4
)

// Decision is a run_now or never that was chosen.
type Decision struct {
	Choice apitypes.Choice `cbor:"1,keyasint"`
	On     Occasion        `cbor:"2,keyasint"`
	At     time.Time       `cbor:"3,keyasint,omitzero"`
}

// Workflow is a workflow's head, which every trigger reads. It outlives
// deletion, so that version numbers are never reused.
type Workflow struct {
	Version  int  `cbor:"1,keyasint"`
	Disabled bool `cbor:"2,keyasint,omitempty"`
	Deleted  bool `cbor:"3,keyasint,omitempty"`
	// Token is the secret of the webhook's URL.
	Token string `cbor:"4,keyasint"`
	// A held run follows the first of the Decisions that was made after it was held. Forgotten counts those before them.
	Decisions []Decision `cbor:"5,keyasint,omitempty"`
	Forgotten int        `cbor:"9,keyasint,omitempty"`
	// Applied is the version that `bide apply` last stored or found unchanged.
	Applied int  `cbor:"6,keyasint,omitempty"`
	Paused  bool `cbor:"7,keyasint,omitempty"`
	// Stopped is an id that was made when the workflow was last disabled or deleted, so that it sorts among those of runs.
	Stopped string `cbor:"8,keyasint,omitempty"`
}

// Exists says whether the head is that of a workflow that has not been deleted.
func (w *Workflow) Exists() bool { return w.Version > 0 && !w.Deleted }

// DecisionsMade counts all the decisions so far, the forgotten ones too.
func (w *Workflow) DecisionsMade() int { return w.Forgotten + len(w.Decisions) }

// DecisionFor returns the first decision since a run was held that concerns such a hold, or the zero one.
func (w *Workflow) DecisionFor(hold *Hold) Decision {
	// The end of a pause does not concern a run that a delayed start holds, nor the other way round.
	unrelated := Unpaused
	if hold.Until.IsZero() {
		unrelated = DelayRemoved
	}
	first := min(max(hold.Decisions-w.Forgotten, 0), len(w.Decisions))
	for _, decision := range w.Decisions[first:] {
		if decision.On != unrelated {
			return decision
		}
	}
	return Decision{}
}

// Version is one version of a workflow. It never changes.
type Version struct {
	Source string    `cbor:"1,keyasint"`
	At     time.Time `cbor:"2,keyasint"`
	By     string    `cbor:"3,keyasint,omitempty"`
}

// Nothing is the value of an item whose key says it all.
type Nothing struct{}
