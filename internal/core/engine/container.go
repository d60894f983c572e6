package engine

import (
	"cmp"
	"fmt"
	"slices"

	"bide/internal/core/workflow"
)

func (r *Run) beginBranch(b *Branch, branch *workflow.Branch) {
	// Behind a shut gate, only the cases that handle it count, unless the step as a whole does.
	onlyHandlers := b.Shut != nil && !b.Shut.handledBy(b.step().If)
	if lane, taken := r.caseTakenBefore(b, branch); taken && !onlyHandlers {
		r.enterCase(b, lane)
		return
	}
	s := r.deciding(b) // one for all cases, so that they share a budget
	for lane, c := range branch.Cases {
		if onlyHandlers && !b.Shut.handledBy(c.If) {
			continue
		}
		if r.blocked(b, c.If.Relies) {
			return
		}
		if c.If.Expression != nil {
			holds, err := c.If.Expression.Holds(s)
			if r.failedOn(b, err) {
				return
			}
			if !holds {
				continue
			}
		}
		r.enterCase(b, lane)
		return
	}
	if onlyHandlers {
		r.skipBehindGate(b)
	} else {
		r.succeed(b, nil, nil)
	}
}

func (r *Run) enterCase(b *Branch, lane int) {
	if r.openLanes(b, 1) {
		r.open(b, lane)
	}
}

// caseTakenBefore keeps a resumed run in the case that it was in, unless the steps that decided that may have changed.
func (r *Run) caseTakenBefore(b *Branch, branch *workflow.Branch) (int, bool) {
	for i, c := range branch.Cases {
		if c.If.ReadsSteps {
			break
		}
		if slices.ContainsFunc(c.Steps, func(step *workflow.Step) bool { return r.progressed(b, step) }) {
			return i, true
		}
	}
	return 0, false
}

func (r *Run) beginParallel(b *Branch, parallel *workflow.Parallel, before EarlierStep) {
	if !r.openLanes(b, len(parallel.Branches)) {
		return
	}
	if parallel.First && before.Winner > 0 && before.Winner <= len(parallel.Branches) {
		r.reopenRace(b, parallel, before)
		return
	}
	for lane := range parallel.Branches {
		r.open(b, lane)
	}
}

// openLanes makes room for the container's branches, or fails it.
func (r *Run) openLanes(b *Branch, width int) bool {
	total := width
	for _, other := range r.state.Branches {
		if other.Open != nil && other.Open.Lanes != nil {
			total += other.Open.Lanes.Width - 1
		}
	}
	if total > workflow.MaxOpenBranches {
		r.blockInside(b, b.step())
		r.fail(b, nil, &Failure{Code: "limit", Message: fmt.Sprintf(
			"would have %d branches open at once, past the run's limit of %d; lower a loop's concurrency", total, workflow.MaxOpenBranches)})
		return false
	}
	b.Open.Status, b.Open.Lanes = Running, &OpenLanes{Width: width}
	return true
}

// closeLane tells a container that one of its branches has ended.
func (r *Run) closeLane(lane *Branch) {
	b, halted := lane.parent, r.halted(lane)
	lanes := b.Open.Lanes
	lanes.Open--
	lanes.Fault = cmp.Or(lanes.Fault, lane.Fault)
	lanes.Cut = lanes.Cut || lane.Cut || lane.Position < len(lane.steps)
	lanes.Anew = lanes.Anew || lane.Anew
	lanes.Shut = lanes.Shut.and(lane.Shut)
	r.touch(b)
	r.discard(lane)

	switch action := b.step().Action.(type) {
	case *workflow.Parallel:
		if action.First {
			lanes.BlockedBy = cmp.Or(lanes.BlockedBy, lane.BlockedBy)
		}
		if action.First && lane.Fault == nil && lane.BlockedBy == "" && !halted {
			r.winRace(b, lane)
			return
		}
	case *workflow.Loop:
		if lane.Last.Blocked {
			lanes.BlockedBy = cmp.Or(lanes.BlockedBy, lane.BlockedBy)
		}
		if failure := r.nextItem(b, action, lane, halted); failure != nil {
			lanes.Shut = lanes.Shut.and(r.ownShut(b))
			r.fail(b, nil, failure)
			return
		}
	}
	switch {
	case lanes.Open > 0:
	case lanes.Fault != nil:
		if lanes.Halted {
			r.blockInside(b, b.step())
		}
		r.failWith(b, lanes.Fault, verdict{status: Failed, failure: innerFailure(lanes.Fault)})
	case lanes.Cut:
		r.cutOff(b)
	case lanes.BlockedBy != "" && lanes.Loop == nil: // a race that no branch could win
		r.settle(b, verdict{status: Skipped, blockedBy: lanes.BlockedBy})
	default:
		r.settle(b, verdict{status: Succeeded, blockedBy: lanes.BlockedBy})
	}
}
