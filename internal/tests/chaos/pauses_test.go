package chaos

import (
	"strings"
	"time"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
	"bide/internal/ledger"
)

// readingTime is more than any process takes from reading a workflow's head or its schedule to reading the clock.
const readingTime = 30 * time.Second

// pause is one time that a workflow was paused.
type pause struct {
	since time.Time
	// choice is empty until the workflow is unpaused.
	choice apitypes.Choice
}

// workflowHead follows a workflow's pauses, and its schedule.
func (x *witness) workflowHead(name string, head *ledger.Workflow) {
	switch current := x.pauses[name]; {
	case head.Paused && current == nil:
		x.pauses[name] = &pause{since: x.w.now}
	case !head.Paused && current != nil:
		current.choice = head.Decisions[len(head.Decisions)-1].Choice
		delete(x.pauses, name)
	}
	if name == tickerName {
		x.tickerHead(head)
	}
}

// admittedInPause checks that a pause holds a new run if it was triggered, and no other.
// A trigger that was on its way as the pause began may go either way.
func (x *witness) admittedInPause(id string, run *runAccount) {
	header, current := run.header, x.pauses[run.header.Workflow]
	triggered := header.Source == apitypes.FromWebhook || header.Source == apitypes.FromSchedule || header.Source == apitypes.FromRecord
	held := header.Hold != nil && header.Hold.Until.IsZero()
	switch {
	case held && (current == nil || !triggered):
		x.w.fail("run %s, by %s, is held by no pause that applies to it", id, header.Source)
	case held:
		x.w.saw("held by a pause")
		run.heldBy = current
	case current != nil && triggered && header.TriggeredAt.Sub(current.since) > readingTime:
		x.w.fail("run %s was triggered during a pause, and is %s", id, header.Status)
	}
}

// checkHeld checks that a run which a pause has held does as the unpause says, and nothing before.
func (x *witness) checkHeld(id string, before, header *ledger.Run) {
	choice := x.runs[id].heldBy.choice
	starts := before.StartedAt.IsZero() && !header.StartedAt.IsZero()
	refused := !before.Status.Ended() && header.Status == engine.Cancelled && strings.Contains(header.Reason, "with the choice never")
	switch {
	case starts && choice != apitypes.RunNow:
		x.w.fail("run %s has started, though it was held by a pause whose choice is %q", id, choice)
	case starts:
		x.w.saw("released by an unpause")
	case refused && choice != apitypes.Never:
		x.w.fail("run %s was cancelled by a pause whose choice is %q", id, choice)
	case refused:
		x.w.saw("cancelled by an unpause")
	}
}
