package engine

import (
	"cmp"
	"slices"

	"bide/internal/core/workflow"
)

// A wait, an end and an awaited call are gates. One that fails, whose `if` cannot be evaluated, or
// that is skipped because of a failure is shut. The later steps of its list are then skipped, except
// for handlers: those whose condition reads the status or error of one of the Shut's Causes. When
// the list ends, its container is shut in turn, and so on outwards, until one is optional.

// and returns both as one, which is named for the first. Either may be nil.
func (s *Shut) and(other *Shut) *Shut {
	if s == nil || other == nil {
		return cmp.Or(s, other)
	}
	causes := slices.Concat(s.Causes, other.Causes)
	slices.Sort(causes)
	return &Shut{Gate: s.Gate, Causes: slices.Compact(causes), Kind: max(s.Kind, other.Kind)}
}

// withCause returns the Shut with one more step that a handler may read.
func (s *Shut) withCause(id string) *Shut { return s.and(&Shut{Causes: []string{id}}) }

// withKind returns the Shut with at least that strength.
func (s *Shut) withKind(kind workflow.Gate) *Shut { return s.and(&Shut{Kind: kind}) }

// inPlaceOf returns the Shut for a list that an earlier one, unless nil, has shut already. Only the handlers
// of the later gate run from there on. But the earlier one is still shut, so its kind counts in a race.
func (s *Shut) inPlaceOf(earlier *Shut) *Shut {
	if earlier == nil {
		return s
	}
	return s.withKind(earlier.Kind)
}

// outside returns what a Shut inside the container comes to for the steps after it, which may be nil.
// A race is taken to be won by another branch.
func (s *Shut) outside(container *workflow.Step) *Shut {
	switch {
	case s == nil, container.Optional:
		return nil
	case isRace(container) && s.Kind == workflow.CallGate:
		return nil
	}
	return s.withCause(container.ID)
}

func (s *Shut) handledBy(condition workflow.Condition) bool {
	return slices.ContainsFunc(condition.Examines, func(id string) bool { return slices.Contains(s.Causes, id) })
}

// mayBeHandledBy says whether a step behind the gate has a condition that could let it run.
func (s *Shut) mayBeHandledBy(step *workflow.Step) bool {
	if s.handledBy(step.If) {
		return true
	}
	choice, hasCases := step.Action.(*workflow.Branch)
	return hasCases && slices.ContainsFunc(choice.Cases, func(c workflow.Case) bool { return s.handledBy(c.If) })
}

// fault explains a gate that is shut although no step has failed that counts.
func (s *Shut) fault() *Fault {
	return &Fault{Step: s.Gate, Code: "gate_shut", Reason: "Step " + s.Gate + " relies on a step that did not succeed"}
}

// shutOnFailure returns what shuts the branch's list if its open step now ends without success, or nil.
func shutOnFailure(b *Branch) *Shut {
	step := b.step()
	container := b.container()
	switch {
	case step.Optional:
		return nil
	case container == nil:
		return ownShut(b, reliances(step)...)
	case container.Shut == nil:
		return nil
	}
	return container.Shut.withCause(step.ID)
}

// ownShut returns the Shut of the branch's open step, which needed what is relied on, or nil if it is no gate and holds none.
func ownShut(b *Branch, relied ...workflow.Reliance) *Shut {
	step := b.step()
	if step.Gate == workflow.NoGate {
		return nil
	}
	return &Shut{Gate: step.ID, Causes: addCauses([]string{step.ID}, b, relied), Kind: step.Gate}
}

// addCauses adds the steps that are relied on and did not deliver, as the branch sees them, and those that they in turn failed for.
func addCauses(causes []string, b *Branch, relied []workflow.Reliance) []string {
	for _, reliance := range relied {
		for _, step := range reliance.Steps {
			causes = addCause(causes, b, step)
		}
	}
	return causes
}

func addCause(causes []string, b *Branch, step *workflow.Step) []string {
	result, _ := b.result(step.ID)
	if !result.unreliable() || slices.Contains(causes, step.ID) {
		return causes
	}
	causes = append(causes, step.ID)
	if result.Status == Failed {
		eachVisibleInside(step, func(inner *workflow.Step) { causes = addCause(causes, b, inner) })
		return causes
	}
	// It was skipped, for want of what it or a container around it relies on.
	for around := step; around != nil; around = around.Parent {
		causes = addCause(causes, b, around)
		causes = addCauses(causes, b, reliances(around))
	}
	return causes
}

// gates finds what is shut across the run's branches, for a race or an end, which do not wait for those to close.
type gates struct{ state *State }

// shutWithin returns what is shut in the branch's open container, in lists that have ended or are still under way.
// It passes over the lists that the branch handler, unless nil, is in, since whatever runs there handles their gates.
func (g *gates) shutWithin(b, handler *Branch) *Shut {
	container := b.container()
	if container == nil {
		return nil
	}
	shut := container.Shut
	for _, inner := range g.state.Branches {
		if inner.parent != b {
			continue
		}
		handled := handler != nil && (handler == inner || handler.within(inner))
		if !handled {
			shut = shut.and(inner.Shut)
		}
		shut = shut.and(g.shutWithin(inner, handler))
	}
	return shut.outside(b.step())
}

// faultAtEnd returns what fails the run when the branch's end step asks for a status, or nil, and the gate that is shut, if any.
// Only a handler can call a run with a shut gate a success, and an end in a sibling branch is none.
func (g *gates) faultAtEnd(b *Branch, asked Status) (*Fault, *Shut) {
	root := g.state.Branches[0]
	var shut *Shut
	switch asked {
	case "":
		shut = root.Shut.and(g.shutWithin(root, nil))
	case Succeeded:
		shut = g.shutWithin(root, b)
		if shut == nil {
			return nil, nil
		}
	default:
		return nil, nil
	}
	if fault := g.firstFault(); fault != nil {
		return fault, shut
	}
	if shut == nil {
		return nil, nil
	}
	reason := "Step " + shut.Gate + " did not succeed, so the run cannot either"
	return &Fault{Step: shut.Gate, Code: "gate_shut", Reason: reason}, shut
}

// firstFault returns the first failure in the open branches that no container keeps from the run, or nil.
func (g *gates) firstFault() *Fault {
	for _, b := range g.state.Branches {
		if b.nearestAround(forgives) != nil {
			continue
		}
		if b.Fault != nil {
			return b.Fault
		}
		container := b.container()
		if container != nil && container.Fault != nil && !forgives(b.step()) {
			return container.Fault
		}
	}
	return nil
}
