package engine

import (
	"cmp"
	"slices"
	"time"

	"bide/internal/core/engine/credentials"
	"bide/internal/core/workflow"
)

// depthReset is how long a wait must last to end a chain of runs that cause runs.
const depthReset = time.Hour

// settler ends and parks steps, and ends the run. Each kind of step says how it went, and
// the settler draws what follows from that: for its branch, for gates, and under `stop`.
type settler struct {
	workflow    *workflow.Workflow
	state       *State
	clock       *clock
	draft       *draft
	tree        *tree
	past        *past
	history     *history
	wording     *wording
	credentials *credentials.Tracker
}

// settle writes the end of the branch's open step, and moves on to the next.
func (s *settler) settle(b *Branch, v verdict) {
	if s.past.resumed() {
		before := s.past.of(b)
		if !before.repeatedBy(b, v) {
			b.Anew = true
		} else if !before.Blocked {
			// The line from before the resume stands.
			s.moveOn(b, before.Result)
			return
		}
	}
	if watch := b.Open.Watch; watch != nil {
		if watch.Subject.Kind == ChildSubject {
			v.child = watch.Subject.Key
		}
		if !v.subjectClosed {
			s.draft.owe(Effect{Kind: Unwatch, Path: b.path(), Subject: watch.Subject})
		}
	}
	result, data := s.history.write(b, v)
	// A loop's output is not in its line, and is only put together if it is read.
	isLoopOutput := b.loop() != nil && v.status == Succeeded
	if b.step().Read && !isLoopOutput {
		b.owner().remember(b.step().ID, data)
	}
	s.moveOn(b, result)
}

// moveOn leaves the branch's step behind with that result, and writes no line.
func (s *settler) moveOn(b *Branch, result Result) {
	s.note(b, b.step(), result)
	b.Open = nil
	b.Position++
	if b.atEnd() {
		b.Last = result
	}
	s.draft.touch(b)
}

// note keeps a step's result, if any later step looks at it.
func (s *settler) note(b *Branch, step *workflow.Step, result Result) {
	if step.Watched {
		s.draft.noteResult(b.owner(), step.ID, result)
	}
}

// carryOverInside takes over the results of a container's steps that a resume does not walk again, for later steps to read.
func (s *settler) carryOverInside(b *Branch) {
	eachVisibleInside(b.step(), func(inner *workflow.Step) {
		if before := s.past.ofStep(b, inner); before.Status.Ended() {
			s.note(b, inner, before.Result)
		}
	})
}

// park leaves the open step waiting.
func (s *settler) park(b *Branch, v verdict) {
	v.status = Waiting
	b.Open.Status = Waiting
	s.history.write(b, v)
	s.draft.touch(b)
}

// suspend leaves the open task waiting for its next attempt.
func (s *settler) suspend(b *Branch, v verdict, until time.Time) {
	v.status = Suspended
	s.history.write(b, v)
	b.Open.Status = Suspended
	b.Open.WakeAt = until
	b.Open.Note = s.wording.fault(b.step(), v.failure).Reason
	s.draft.touch(b)
}

func (s *settler) succeed(b *Branch, input, output any) {
	s.settle(b, verdict{status: Succeeded, input: input, output: output})
}

// endWait ends a wait that got what it waited for, which is in the output. That may be nil.
func (s *settler) endWait(b *Branch, output map[string]any) {
	if output == nil {
		output = map[string]any{}
	}
	output["timed_out"] = false
	s.resetDepth(b)
	calledBack := b.Open.Watch != nil && b.Open.Watch.Subject.Kind == CallbackSubject
	s.settle(b, verdict{status: Succeeded, output: output, subjectClosed: calledBack})
}

// resetDepth forgets the runs that led to this one, if the branch's wait has been long.
func (s *settler) resetDepth(b *Branch) {
	if s.clock.now.Sub(b.Open.StartedAt) >= depthReset {
		s.state.Totals.Depth = 0
	}
}

// skipIfBlocked skips the open step if one that it relies on did not deliver, and says whether it has.
func (s *settler) skipIfBlocked(b *Branch, relies workflow.Reliance) bool {
	culprit := b.undelivered(relies, b.owner().Previous)
	if culprit == "" {
		return false
	}
	s.blockInside(b)
	if !b.step().Optional {
		s.blockOutwards(b, culprit)
	}
	shut := shutOnFailure(b)
	s.settle(b, verdict{status: Skipped, blockedBy: culprit, shut: shut != nil})
	if shut != nil {
		s.countFailure(b, shut.fault(), shut)
	}
	return true
}

// skipBehindGate skips the open step of a list that is shut. A resume takes it up again.
func (s *settler) skipBehindGate(b *Branch) {
	if step := b.step(); !step.Optional {
		b.Shut = b.Shut.withKind(step.Gate)
	}
	s.blockInside(b)
	s.settle(b, verdict{status: Skipped, blockedBy: b.Shut.Gate, behindGate: true})
}

// blockOutwards marks the branch and those around it, as far out as the container that holds the culprit.
func (s *settler) blockOutwards(b *Branch, culprit string) {
	culpritStep := s.workflow.ByID[culprit]
	for ; b.parent != nil && !culpritStep.Within(b.parent.step()); b = b.parent {
		b.BlockedBy = cmp.Or(b.BlockedBy, culprit)
		s.draft.touch(b)
	}
}

// blockInside marks the steps of a container that will not finish, so that those that rely on them are skipped in turn.
func (s *settler) blockInside(b *Branch) {
	eachVisibleInside(b.step(), func(inner *workflow.Step) {
		result, _ := b.result(inner.ID)
		if result.Status == "" || result.Status == Cancelled {
			s.note(b, inner, Result{Status: cmp.Or(result.Status, Skipped), Blocked: true})
		}
	})
}

// failOnExpression fails a step whose data could not be piped in.
func (s *settler) failOnExpression(b *Branch, err error) { s.failUnstarted(b, expressionFailure(err)) }

// failUnstarted fails a step that could not start, so that none of the steps inside it will.
func (s *settler) failUnstarted(b *Branch, failure *Failure) {
	s.blockInside(b)
	s.fail(b, nil, failure)
}

// fail ends the open step as failed. The input may be nil.
func (s *settler) fail(b *Branch, input any, failure *Failure) {
	// The message is about to become a reason, and may repeat a credential.
	s.credentials.Learn(input, failure.Body)
	s.failWith(b, verdict{input: input, failure: failure})
}

// failWith is fail for a verdict that has more to say.
func (s *settler) failWith(b *Branch, v verdict) {
	s.failFor(b, s.wording.fault(b.step(), v.failure), v)
}

// failFor ends the open step as failed, and holds the fault, which may be that of a step inside it, against the branch.
func (s *settler) failFor(b *Branch, fault *Fault, v verdict) {
	optional := b.step().Optional
	shut := shutOnFailure(b)
	v.status = Failed
	v.shut = shut != nil
	s.settle(b, v)
	if !optional {
		s.countFailure(b, fault, shut)
	}
}

// countFailure holds a fault against the branch, shuts its list unless shut is nil, and applies on_task_failure.
func (s *settler) countFailure(b *Branch, fault *Fault, shut *Shut) {
	b.Fault = cmp.Or(b.Fault, fault)
	if shut != nil {
		b.Shut = shut.inPlaceOf(b.Shut)
	}
	if s.workflow.Settings.StopOnFailure {
		s.stop(b)
	}
}

// stop applies `stop` to a failure in the branch. Parked steps are cancelled, and attempts in flight finish.
func (s *settler) stop(b *Branch) {
	s.tree.halt(b)
	for _, other := range s.state.Branches {
		if other.atLeaf() && other.Open.Status != Running && s.tree.halted(other) {
			s.cutOff(other)
		}
	}
}

// cutOff cancels the open step.
func (s *settler) cutOff(b *Branch) {
	b.Cut = true
	s.settle(b, verdict{status: Cancelled})
}

// cancelInside cancels all that is open in the branch's container, innermost first.
func (s *settler) cancelInside(b *Branch) {
	for _, inner := range slices.Backward(s.tree.inside(b)) {
		if inner.Open != nil {
			s.cutOff(inner)
		}
		s.draft.discard(inner)
	}
}

// finishAfterLastStep ends the run once its own list of steps is done.
func (s *settler) finishAfterLastStep(root *Branch) {
	if root.Fault == nil {
		s.finish(Succeeded, nil)
		return
	}
	s.finish(Failed, s.wording.namingGate(root.Fault, root.Shut))
}

// finish ends the run, and cancels all its open steps. The fault may be nil.
func (s *settler) finish(status Status, fault *Fault) { s.finishFrom(nil, status, fault) }

// finishFrom is finish for a run that a step of the branch origin has ended. The containers around that end as the run does.
func (s *settler) finishFrom(origin *Branch, status Status, fault *Fault) {
	ending := &Ending{Status: status, At: s.clock.now, Fault: fault}
	if len(s.state.Branches) > 0 {
		ending.Last = s.state.Branches[0].Last
	}
	for len(s.state.Branches) > 0 {
		b := s.state.Branches[len(s.state.Branches)-1]
		aroundOrigin := origin != nil && origin.within(b)
		switch {
		case b.Open == nil:
			// It is between two steps.
		case !aroundOrigin, status == Cancelled:
			s.cutOff(b)
		case status == Succeeded:
			s.succeed(b, nil, nil)
		default:
			s.settle(b, verdict{status: Failed, failure: innerFailure(fault)})
		}
		s.draft.discard(b)
	}
	s.draft.end(ending)
}
