package engine

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"bide/internal/core/engine/idempotency"
	"bide/internal/core/workflow"
)

// This file reads what format 1 stored before gates and the use of keys were part of it.

// gateUpgrade shuts the lists of a run that went past a failed gate before gates stayed shut.
type gateUpgrade struct {
	workflow *workflow.Workflow
	state    *State
	draft    *draft
	reader   *reader
	settler  *settler
	failed   *firstError
}

func (u *gateUpgrade) needed() bool { return !u.state.Totals.KnowsGates && len(u.state.Branches) > 0 }

// apply shuts the gates of such a run, once, and ends the steps that it has begun behind them.
func (u *gateUpgrade) apply() {
	if !u.needed() {
		return
	}
	u.findShutGates()
	// A branch comes before those inside it, which go with its step.
	for _, b := range slices.Clone(u.state.Branches) {
		if _, open := u.state.find(b.ID); open {
			u.endIfBehindGate(b)
		}
	}
}

// endIfBehindGate keeps the key of what it cuts off, and a resume takes that up again.
func (u *gateUpgrade) endIfBehindGate(b *Branch) {
	switch {
	case u.shutBeforeStep(b) != nil:
		u.settler.cancelInside(b)
		u.settler.blockInside(b)
		u.settler.cutOff(b)
	case shutBeforePass(b) != nil:
		fault := b.container().Fault
		u.settler.cancelInside(b)
		u.settler.failFor(b, fault, verdict{failure: innerFailure(fault)})
	}
}

// shutBeforeStep returns the gate that the branch's open step lies behind and does not handle, or nil.
func (u *gateUpgrade) shutBeforeStep(b *Branch) *Shut {
	if b.Open == nil || b.Shut == nil || b.Shut.handledBy(b.step().If) {
		return nil
	}
	if choice, hasCases := b.step().Action.(*workflow.Branch); hasCases {
		handles := func(inner *Branch) bool { return inner.parent == b && b.Shut.handledBy(choice.Cases[inner.Index].If) }
		if slices.ContainsFunc(u.state.Branches, handles) {
			return nil
		}
	}
	return b.Shut
}

// shutBeforePass returns the gate in an earlier pass of the branch's loop that the present pass lies behind, or nil.
func shutBeforePass(b *Branch) *Shut {
	container := b.container()
	if container == nil || container.Shut == nil {
		return nil
	}
	loop, isLoop := b.step().Action.(*workflow.Loop)
	if !isLoop || loop.Over != nil || container.Shut.handledBy(loop.Until) {
		return nil
	}
	return container.Shut
}

// gateBefore returns the id of the gate for which apply would end the branch's open step, or "".
func (u *gateUpgrade) gateBefore(b *Branch) string {
	if !u.needed() {
		return ""
	}
	u.findShutGates()
	for ; b != nil; b = b.parent {
		if shut := cmp.Or(u.shutBeforeStep(b), shutBeforePass(b)); shut != nil {
			return shut.Gate
		}
	}
	return ""
}

func (u *gateUpgrade) findShutGates() {
	paths, err := u.undeliveredPaths()
	if err != nil {
		u.failed.keep(err)
		return
	}
	for _, path := range paths {
		step := u.workflow.ByID[idOf(path)]
		if step != nil && step.Gate != workflow.NoGate && !step.Optional {
			u.shutAround(step, indicesOf(path))
		}
	}
	u.state.Totals.KnowsGates = true
}

// undeliveredPaths returns, in order, the steps that have failed or were skipped for a failure since the last resume.
func (u *gateUpgrade) undeliveredPaths() ([]string, error) {
	paths := map[string]bool{}
	err := u.reader.scan(u.state.Totals.ResumedAt, u.state.Entries, func(_ int, e *Entry) error {
		for _, line := range e.Lines {
			// A container that a step failed in is shut only if that step was a gate.
			failedInside := line.Cause != nil && line.Cause.Code == innerFailureCode
			failed := line.Status == Failed && !failedInside
			blocked := line.Status == Skipped && line.BlockedBy != ""
			if failed || blocked {
				paths[line.Path] = true
			}
		}
		return nil
	})
	return slices.Sorted(maps.Keys(paths)), err
}

// shutAround shuts the innermost list or container around the gate that is still under way.
func (u *gateUpgrade) shutAround(gate *workflow.Step, indices string) {
	shut := &Shut{Gate: gate.ID, Causes: []string{gate.ID}, Kind: gate.Gate}
	for step := gate; step != nil && shut != nil; step = step.Parent {
		if b := u.branchWith(step, indices); b != nil {
			shut.Causes = addCauses(shut.Causes, b, reliances(gate))
			u.shutIn(b, step, shut)
			return
		}
		shut = shut.outside(step)
	}
}

// branchWith returns the open branch whose list has the step, in the loop items that the indices name, or nil.
func (u *gateUpgrade) branchWith(step *workflow.Step, indices string) *Branch {
	for _, b := range u.state.Branches {
		if slices.Contains(b.steps, step) && strings.HasPrefix(indices+".", b.indices+".") {
			return b
		}
	}
	return nil
}

// shutIn shuts a step of the branch if it is a container that is still open, and otherwise the list behind it.
func (u *gateUpgrade) shutIn(b *Branch, step *workflow.Step, shut *Shut) {
	u.draft.touch(b)
	if container := b.container(); container != nil && b.step() == step {
		container.Shut = container.Shut.and(shut)
		container.Fault = cmp.Or(container.Fault, shut.fault())
		return
	}
	if outside := shut.outside(step); outside != nil {
		b.Shut = b.Shut.and(outside)
		b.Fault = cmp.Or(b.Fault, outside.fault())
	}
}

// inferKey works out the use of a key from the line of an attempt that does not hold it. Such a key was renewed
// after every final 4xx. That stands where a later attempt was made; after the last one, today's rule decides.
func (e *Earlier) inferKey(line *Line) {
	step := e.Steps[line.Path]
	if line.Key != nil || line.Attempts <= step.Attempts {
		return
	}
	use := KeyUse{Renewals: step.Rejections}
	if step.Key != nil && step.Key.Renewals == use.Renewals {
		use = *step.Key
	}
	use.Reach = max(use.Reach, inferReach(line.Cause))
	if line.Status == Failed && line.Cause.Status >= 400 && line.Cause.Status < 500 {
		step.Rejections++
		if use.Reach != idempotency.MayHaveActed {
			use = use.Renewed()
		}
	}
	step.Key = &use
	e.Steps[line.Path] = step
}

// codesAfterRedirect are those of failures that say nothing was done, but that a request could meet after its own URL had
// acted and answered 303. Neither a redirect left a trace, nor a crash, after which a 409 answers the attempt that is made again.
var codesAfterRedirect = []string{"http_status", "no_connection", "bad_certificate", "address_refused"}

// inferReach returns how far an attempt got, by its cause, which is nil if it did not fail.
func inferReach(cause *Cause) idempotency.Reach {
	if cause == nil || slices.Contains(codesAfterRedirect, cause.Code) {
		return idempotency.MayHaveActed
	}
	return idempotency.ReachOf(cause.Code, cause.Status)
}

// keyOfUnnotedAttempts is the use of a key under which an open step made attempts without a note of how they went.
func (s EarlierStep) keyOfUnnotedAttempts() KeyUse {
	return KeyUse{Renewals: s.Rejections, Reach: idempotency.MayHaveActed}
}
