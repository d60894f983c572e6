package engine

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"bide/internal/core/workflow"
)

// This file reads what format 1 stored before gates and the use of keys were part of it.

// findShutGates shuts, once, the lists of a run that went past a failed gate before gates stayed shut.
func (r *Run) findShutGates() {
	totals := &r.state.Totals
	if totals.KnowsGates || len(r.state.Branches) == 0 {
		return
	}
	failed := map[string]bool{}
	err := r.scan(totals.ResumedAt, r.state.Entries, func(_ int, e *Entry) error {
		for _, record := range e.Lines {
			// A container that a step failed in is shut only if that step was a gate.
			inner := record.Cause != nil && record.Cause.Code == "step_failed"
			if record.Status == Failed && !inner || record.Status == Skipped && record.BlockedBy != "" {
				failed[record.Path] = true
			}
		}
		return nil
	})
	if r.check(err) != nil {
		return
	}
	for _, path := range slices.Sorted(maps.Keys(failed)) {
		id, _ := SplitPath(path)
		if step := r.env.Workflow.ByID[id]; step != nil && step.Gate != workflow.NoGate && !step.Optional {
			r.shutAround(step, indicesOf(path))
		}
	}
	totals.KnowsGates = true
}

// shutAround shuts the innermost list or container around the gate that is still under way.
func (r *Run) shutAround(gate *workflow.Step, indices string) {
	shut := &Shut{Gate: gate.ID, Causes: []string{gate.ID}, Kind: gate.Gate}
	for step := gate; step != nil && shut != nil; step = step.Parent {
		for _, b := range r.state.Branches {
			position := slices.Index(b.steps, step)
			if position < 0 || !strings.HasPrefix(indices+".", b.indices+".") {
				continue
			}
			shut.Causes = b.addCauses(shut.Causes, reliances(gate))
			if position == b.Position && b.Open != nil && b.Open.Lanes != nil {
				b.Open.Lanes.Shut = b.Open.Lanes.Shut.and(shut)
				b.Open.Lanes.Fault = cmp.Or(b.Open.Lanes.Fault, shut.fault())
			} else if shut = shut.outside(step); shut != nil {
				b.Shut = b.Shut.and(shut)
				b.Fault = cmp.Or(b.Fault, shut.fault())
			}
			r.touch(b)
			return
		}
		shut = shut.outside(step)
	}
}

// inferKey works out the use of a key from the record of an attempt that does not hold it. Such a key was renewed
// after every final 4xx. That stands where a later attempt was made; after the last one, today's rule decides.
func (e *Earlier) inferKey(record *Line) {
	step := e.Steps[record.Path]
	if record.Key != nil || record.Attempts <= step.Attempts {
		return
	}
	use := KeyUse{Renewals: step.rejections}
	if step.Key != nil && step.Key.Renewals == use.Renewals {
		use = *step.Key
	}
	// A crash left no trace, so a 409 may be the answer to an attempt that was made again.
	if cause := record.Cause; cause == nil || cause.Status == http.StatusConflict {
		use.Reach = MayHaveActed
	} else {
		use.Reach = max(use.Reach, cause.reach())
	}
	if record.Status == Failed && record.Cause.Status >= 400 && record.Cause.Status < 500 {
		step.rejections++
		if use.Reach != MayHaveActed {
			use = use.renewed()
		}
	}
	step.Key = &use
	e.Steps[record.Path] = step
}

// keyOfOpenStep is the use of a key under which attempts were made without a note of how they went.
func (s EarlierStep) keyOfOpenStep() KeyUse {
	return KeyUse{Renewals: s.rejections, Reach: MayHaveActed}
}
