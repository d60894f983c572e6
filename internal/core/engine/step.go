package engine

import (
	"cmp"
	"errors"
	"fmt"

	"bide/internal/base/value"
	"bide/internal/core/workflow"
)

// begin decides whether the branch's next step runs, and starts it.
func (r *Run) begin(b *Branch) {
	step := b.step()
	before := r.before(b.path())
	if r.carryOver(b, before) {
		return
	}
	b.Open = &OpenStep{Status: Pending, StartedAt: r.now, Attempts: before.Attempts}
	r.touch(b)
	if !before.Status.Ended() {
		r.state.Totals.Steps++
	}
	if r.state.Totals.Steps > MaxSteps {
		r.exceed(b, "would be past the run's limit of 100,000 steps")
		return
	}
	if r.state.Totals.Bytes > MaxBytes {
		r.exceed(b, "would be past the run's limit of 256 MB of data")
		return
	}
	if b.Shut != nil && !b.Shut.mayHandle(step) {
		r.skipBehindGate(b)
		return
	}
	// A step that its own `if` turns off needs nothing, but it is blocked all the same, so that those that read it are too.
	if r.blocked(b, step.If.Relies) || r.blocked(b, step.Relies) || !r.passes(b, before) {
		return
	}

	switch action := step.Action.(type) {
	case *workflow.Set:
		r.set(b, action)
	case *workflow.End:
		r.end(b, action)
	case *workflow.Respond:
		r.respond(b, action)
	case *workflow.Wait:
		r.beginWait(b, action)
	case *workflow.Branch:
		r.beginBranch(b, action)
	case *workflow.Parallel:
		r.beginParallel(b, action, before)
	case *workflow.Loop:
		r.beginLoop(b, action, before)
	}
}

func (r *Run) set(b *Branch, set *workflow.Set) {
	s := r.scope(b)
	var use *KeyUse
	// A restart must send the same body again, and so needs the same values.
	if step := b.step(); step.Varies && len(step.Feeds) > 0 {
		use = &KeyUse{}
		s, *use = r.underKey(b)
	}
	output, err := set.Values.Value(s)
	if !r.failedOn(b, err) {
		b.Open.Key = use
		r.succeed(b, nil, output)
	}
}

// blocked skips the step if one that it relies on has failed.
func (r *Run) blocked(b *Branch, relies workflow.Reliance) bool {
	culprit := r.scope(b).unreliable(relies)
	if culprit == "" {
		return false
	}
	r.blockInside(b, b.step())
	if !b.step().Optional {
		r.blockLanes(b, culprit)
	}
	shut := r.shutBy(b)
	r.settle(b, verdict{status: Skipped, blockedBy: culprit, shut: shut != nil})
	if shut != nil {
		r.countFailure(b, shut.fault(), shut)
	}
	return true
}

// blockLanes marks the branch and those around it, as far out as the container that holds the culprit.
func (r *Run) blockLanes(b *Branch, culprit string) {
	for ; b.parent != nil && !r.env.Workflow.ByID[culprit].Within(b.parent.step()); b = b.parent {
		b.BlockedBy = cmp.Or(b.BlockedBy, culprit)
		r.touch(b)
	}
}

// blockInside marks the steps of a container that will not finish, so that those that rely on them are skipped in turn.
func (r *Run) blockInside(b *Branch, step *workflow.Step) {
	eachInside(step, func(inner *workflow.Step) {
		if result, _ := b.result(inner.ID); result.Status == "" || result.Status == Cancelled {
			r.note(b, inner, Result{Status: cmp.Or(result.Status, Skipped), Blocked: true})
		}
	})
}

// eachInside visits the steps of a container that those after it can see, which none in a loop are.
func eachInside(step *workflow.Step, visit func(*workflow.Step)) {
	container, ok := step.Action.(workflow.Container)
	if _, isLoop := step.Action.(*workflow.Loop); !ok || isLoop {
		return
	}
	for _, lane := range container.Lanes() {
		for _, inner := range lane {
			visit(inner)
			eachInside(inner, visit)
		}
	}
}

// passes evaluates the step's `if`, and ends the step unless it holds.
func (r *Run) passes(b *Branch, before EarlierStep) bool {
	condition := b.step().If
	if condition.Expression == nil || before.Status.Ended() && !condition.ReadsSteps && r.progressed(b, b.step()) {
		return true
	}
	holds, err := condition.Expression.Holds(r.deciding(b))
	switch {
	case r.failedOn(b, err):
	case holds:
		return true
	case before.Status == Succeeded:
		r.carryOverInside(b)
		r.moveOn(b, before.Result)
	default:
		r.settle(b, verdict{status: Skipped})
	}
	return false
}

func (r *Run) end(b *Branch, end *workflow.End) {
	reason, err := end.Reason.Get(r.scope(b), "")
	if r.failedOn(b, err) {
		return
	}
	step, status := b.step(), Status(end.Status)
	if fault := r.faultAtEnd(b, status); fault != nil {
		r.settle(b, verdict{status: Succeeded})
		r.finish(Failed, fault, b)
		return
	}
	status = cmp.Or(status, Succeeded)
	fault := &Fault{Step: step.ID, Code: "ended", Reason: fmt.Sprintf("Step %s ended the run as %s", step.ID, status)}
	logged := r.logged(step) && (r.env.Logs != workflow.LogsOnError || status != Succeeded)
	if _, written := end.Reason.Written(); reason != "" && (written || logged) {
		fault.Reason = r.sentence(reason)
	}
	if status == Failed {
		r.settle(b, verdict{status: Failed, failure: &Failure{Code: fault.Code, Message: cmp.Or(reason, "ended the run as failed")}})
	} else {
		r.settle(b, verdict{status: Succeeded})
	}
	if status == Succeeded && reason == "" {
		fault = nil
	}
	r.finish(status, fault, b)
}

// faultAtEnd returns what fails the run when the branch's end step asks for that status, or nil.
// Only a handler can call a run with a shut gate a success, and an end in a sibling branch is none.
func (r *Run) faultAtEnd(b *Branch, asked Status) *Fault {
	root := r.state.Branches[0]
	var shut *Shut
	switch asked {
	case "":
		shut = root.Shut.and(r.shutWithin(root, nil))
	case Succeeded:
		if shut = r.shutWithin(root, b); shut == nil {
			return nil
		}
	default:
		return nil
	}
	for _, open := range r.state.Branches {
		if fault := open.firstFault(); fault != nil && !open.excused() {
			return r.naming(shut, fault)
		}
	}
	if shut != nil {
		return &Fault{Step: shut.Gate, Code: "gate_shut", Reason: "Step " + shut.Gate + " did not succeed, so the run cannot either"}
	}
	return nil
}

func (b *Branch) firstFault() *Fault {
	if b.Fault == nil && b.Open != nil && b.Open.Lanes != nil && !forgives(b.step()) {
		return b.Open.Lanes.Fault
	}
	return b.Fault
}

// excused says whether a container around the branch keeps its failures from the run.
func (b *Branch) excused() bool {
	return b.parent != nil && (forgives(b.parent.step()) || b.parent.excused())
}

func forgives(container *workflow.Step) bool {
	return container.Optional || isRace(container)
}

func (r *Run) respond(b *Branch, respond *workflow.Respond) {
	s := r.scope(b)
	status, err := respond.Status.Get(s, 200)
	if r.failedOn(b, err) {
		return
	}
	reply, input := &Reply{Status: status}, map[string]any{"status": status}
	if respond.JSON != nil {
		if input["json"], err = respond.JSON.Value(s); err == nil {
			reply.Body, err = value.Encode(input["json"])
		}
		if r.failedOn(b, err) {
			return
		}
	}
	r.changes.Reply = cmp.Or(r.changes.Reply, reply)
	r.succeed(b, input, nil)
}

func (r *Run) succeed(b *Branch, input, output any) {
	r.settle(b, verdict{status: Succeeded, input: input, output: output})
}

// failedOn fails the step if its data could not be piped in.
func (r *Run) failedOn(b *Branch, err error) bool {
	if err == nil {
		return false
	}
	r.blockInside(b, b.step())
	r.fail(b, nil, expressionFailure(err))
	return true
}

func expressionFailure(err error) *Failure {
	if errors.Is(err, value.ErrTooLarge) || errors.Is(err, value.ErrTooDeep) {
		return &Failure{Code: "too_large", Message: "failed: " + err.Error()}
	}
	return &Failure{Code: "expression", Message: "failed: " + err.Error()}
}

func (r *Run) fail(b *Branch, input any, failure *Failure) {
	r.learnFrom(input, failure)
	r.failWith(b, r.fault(b.step(), failure), verdict{status: Failed, input: input, failure: failure})
}

// failWith ends the step as failed, and applies on_task_failure.
func (r *Run) failWith(b *Branch, fault *Fault, v verdict) {
	optional, shut := b.step().Optional, r.shutBy(b)
	v.shut = shut != nil
	r.settle(b, v)
	if !optional {
		r.countFailure(b, fault, shut)
	}
}

// countFailure holds a fault against the branch, and shuts its list unless shut is nil.
func (r *Run) countFailure(b *Branch, fault *Fault, shut *Shut) {
	b.Fault = cmp.Or(b.Fault, fault)
	b.Shut = cmp.Or(shut, b.Shut)
	if r.env.Workflow.Settings.StopOnFailure {
		r.halt(b)
	}
}

// exceed ends a run at one of its limits, which every further step would meet too.
func (r *Run) exceed(b *Branch, message string) {
	id := b.step().ID
	r.settle(b, verdict{status: Failed, failure: &Failure{Code: "limit", Message: message}})
	r.finish(Failed, &Fault{Step: id, Code: "limit", Reason: "Step " + id + " " + message}, b)
}

func (r *Run) cutOff(b *Branch) {
	b.Cut = true
	r.settle(b, verdict{status: Cancelled})
}

// innerFailure is the error of a container in which a step failed.
func innerFailure(fault *Fault) *Failure {
	return &Failure{Code: "step_failed", Message: "failed inside: " + fault.Reason}
}
