package engine

import (
	"cmp"
	"slices"

	"bide/internal/core/workflow"
)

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

// and returns both as one, which is named for the first. Either may be nil.
func (s *Shut) and(other *Shut) *Shut {
	if s == nil || other == nil {
		return cmp.Or(s, other)
	}
	causes := slices.Concat(s.Causes, other.Causes)
	slices.Sort(causes)
	return &Shut{Gate: s.Gate, Causes: slices.Compact(causes), Kind: max(s.Kind, other.Kind)}
}

// outside returns what a Shut inside the container comes to for the steps after it, which may be nil.
// A race is taken to be won by another branch.
func (s *Shut) outside(container *workflow.Step) *Shut {
	if s == nil || container.Optional || isRace(container) && s.Kind == workflow.CallGate {
		return nil
	}
	return s.and(&Shut{Causes: []string{container.ID}})
}

func (s *Shut) handledBy(condition workflow.Condition) bool {
	return slices.ContainsFunc(condition.Examines, func(id string) bool { return slices.Contains(s.Causes, id) })
}

// fault explains a gate that is shut although no step has failed that counts.
func (s *Shut) fault() *Fault {
	return &Fault{Step: s.Gate, Code: "gate_shut", Reason: "Step " + s.Gate + " relies on a step that did not succeed"}
}

func isRace(step *workflow.Step) bool {
	parallel, ok := step.Action.(*workflow.Parallel)
	return ok && parallel.First
}

// shutBy returns what shuts the branch's list if its open step now ends without success, or nil.
func (r *Run) shutBy(b *Branch) *Shut {
	step, lanes := b.step(), b.Open.Lanes
	switch {
	case step.Optional:
		return nil
	case lanes == nil:
		return r.ownShut(b, reliances(step)...)
	case lanes.Shut == nil:
		return nil
	}
	return lanes.Shut.and(&Shut{Causes: []string{step.ID}})
}

// ownShut returns the Shut of the branch's open step, which needed what is relied on, or nil if it is no gate and holds none.
func (r *Run) ownShut(b *Branch, relied ...workflow.Reliance) *Shut {
	step := b.step()
	if step.Gate == workflow.NoGate {
		return nil
	}
	return &Shut{Gate: step.ID, Causes: b.addCauses([]string{step.ID}, relied), Kind: step.Gate}
}

// reliances returns all that a step needs in order to start.
func reliances(step *workflow.Step) []workflow.Reliance {
	all := []workflow.Reliance{step.If.Relies, step.Relies}
	if branch, ok := step.Action.(*workflow.Branch); ok {
		for _, c := range branch.Cases {
			all = append(all, c.If.Relies)
		}
	}
	return all
}

// addCauses adds the steps that are relied on and did not deliver, and those that they in turn failed for.
func (b *Branch) addCauses(causes []string, relied []workflow.Reliance) []string {
	var add func(step *workflow.Step)
	add = func(step *workflow.Step) {
		result, _ := b.result(step.ID)
		if !result.unreliable() || slices.Contains(causes, step.ID) {
			return
		}
		causes = append(causes, step.ID)
		if result.Status == Failed {
			eachInside(step, add)
			return
		}
		for around := step; around != nil; around = around.Parent {
			add(around)
			causes = b.addCauses(causes, reliances(around))
		}
	}
	for _, reliance := range relied {
		for _, step := range reliance.Steps {
			add(step)
		}
	}
	return causes
}

// shutWithin returns what is shut in the branch's open container, in lists that have ended or are still under way.
// It passes over the lists that the branch handler, unless nil, is in, since whatever runs there handles their gates.
func (r *Run) shutWithin(b, handler *Branch) *Shut {
	if b.Open == nil || b.Open.Lanes == nil {
		return nil
	}
	shut := b.Open.Lanes.Shut
	for _, inner := range r.state.Branches {
		if inner.parent != b {
			continue
		}
		if handler == nil || handler != inner && !handler.within(inner) {
			shut = shut.and(inner.Shut)
		}
		shut = shut.and(r.shutWithin(inner, handler))
	}
	return shut.outside(b.step())
}

// mayHandle says whether a step behind a shut gate has a condition that could let it run.
func (s *Shut) mayHandle(step *workflow.Step) bool {
	branch, isBranch := step.Action.(*workflow.Branch)
	return s.handledBy(step.If) || isBranch && slices.ContainsFunc(branch.Cases, func(c workflow.Case) bool { return s.handledBy(c.If) })
}

// skipBehindGate skips the open step of a list that is shut. A resume takes it up again.
func (r *Run) skipBehindGate(b *Branch) {
	step := b.step()
	if !step.Optional {
		b.Shut = b.Shut.and(&Shut{Kind: step.Gate})
	}
	r.blockInside(b, step)
	r.settle(b, verdict{status: Skipped, blockedBy: b.Shut.Gate, behindGate: true})
}

// naming returns the fault with a reason that names the shut gate too. The gate may be nil.
func (r *Run) naming(shut *Shut, fault *Fault) *Fault {
	if shut == nil || shut.Gate == fault.Step {
		return fault
	}
	named := *fault
	named.Reason = r.sentence(fault.Reason + "; the run did not go past step " + shut.Gate)
	return &named
}
