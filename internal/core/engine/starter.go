package engine

// starter decides whether a branch's next step runs.
type starter struct {
	totals    *Totals
	clock     *clock
	draft     *draft
	past      *past
	evaluator *evaluator
	settler   *settler
}

// start opens the branch's next step, and says whether it is to run. If not, the step has been dealt with.
func (s *starter) start(b *Branch) bool {
	step := b.step()
	before := s.past.of(b)
	if before.needsNoRepeat(step) {
		s.settler.moveOn(b, before.Result)
		return false
	}

	b.Open = &OpenStep{Status: Pending, StartedAt: s.clock.now, Attempts: before.Attempts}
	s.draft.touch(b)
	if !before.Status.Ended() {
		s.totals.Steps++
	}
	switch {
	case s.totals.Steps > MaxSteps:
		s.exceed(b, "would be past the run's limit of 100,000 steps")
		return false
	case s.totals.Bytes > MaxBytes:
		s.exceed(b, "would be past the run's limit of 256 MB of data")
		return false
	case b.hasLost() && s.stopIfLostHere(b):
		return false
	case b.Shut != nil && !b.Shut.mayBeHandledBy(step):
		s.settler.skipBehindGate(b)
		return false
	}
	// This comes before the `if`. A step that its `if` turns off needs nothing,
	// but it is blocked all the same, so that the steps that read it are too.
	if s.settler.skipIfBlocked(b, step.If.Relies) || s.settler.skipIfBlocked(b, step.Relies) {
		return false
	}
	if b.hasLost() && s.endIfNotDoneBefore(b) {
		return false
	}
	return s.passesIf(b, before)
}

// stopIfLostHere stops a branch that has lost its race at the step where it was cut off, and says whether this is that one.
func (s *starter) stopIfLostHere(b *Branch) bool {
	status := s.past.precedent(b, b.step()).Status
	if status != "" && (status != Cancelled || isContainer(b.step())) {
		return false
	}
	b.Open.Status = Waiting
	b.Open.Lost = true
	return true
}

// endIfNotDoneBefore ends a step of a branch that has lost its race as it ended then, unless it succeeded,
// and says whether it has. A request that was refused has a new key by now, and could act beside the winner's.
func (s *starter) endIfNotDoneBefore(b *Branch) bool {
	status := s.past.precedent(b, b.step()).Status
	switch {
	case status == Skipped:
		s.settler.settle(b, verdict{status: Skipped})
	case status == Failed && !isContainer(b.step()):
		s.settler.fail(b, nil, &Failure{Code: "race_lost", Message: "failed before the restart, in a branch that lost its race"})
	default:
		return false
	}
	return true
}

// passesIf evaluates the step's `if`, and ends the step unless it holds.
func (s *starter) passesIf(b *Branch, before EarlierStep) bool {
	step := b.step()
	if step.If.Expression == nil {
		return true
	}
	// What was begun before a resume is finished, unless the condition reads steps that may have changed.
	if before.Status.Ended() && !step.If.ReadsSteps && s.past.progressed(b, step) {
		return true
	}
	holds, err := step.If.Expression.Holds(s.evaluator.decidingScope(b))
	switch {
	case err != nil:
		s.settler.failOnExpression(b, err)
	case holds:
		return true
	case before.Status == Succeeded:
		// It is not entered again, but what it did before the resume is still done.
		s.settler.carryOverInside(b)
		s.settler.moveOn(b, before.Result)
	default:
		s.settler.settle(b, verdict{status: Skipped})
	}
	return false
}

// exceed ends a run at one of its limits, which every further step would meet too.
func (s *starter) exceed(b *Branch, message string) {
	id := b.step().ID
	s.settler.settle(b, verdict{status: Failed, failure: &Failure{Code: "limit", Message: message}})
	s.settler.finishFrom(b, Failed, &Fault{Step: id, Code: "limit", Reason: "Step " + id + " " + message})
}
