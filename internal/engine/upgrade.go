package engine

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"bide/internal/workflow"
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
		for _, record := range e.Records {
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
