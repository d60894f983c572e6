package engine

import (
	"cmp"
	"fmt"

	"bide/internal/base/value"
	"bide/internal/core/workflow"
)

// defaultReplyStatus is that of a respond step which gives none.
const defaultReplyStatus = 200

// instants runs the steps that end as they begin: set, respond and end.
type instants struct {
	draft     *draft
	evaluator *evaluator
	keyring   *keyring
	gates     *gates
	logs      *logPolicy
	wording   *wording
	settler   *settler
}

func (i *instants) set(b *Branch, set *workflow.Set) {
	s := i.evaluator.scope(b)
	use := i.keyring.pin(s)
	output, err := set.Values.Value(s)
	if err != nil {
		i.settler.failOnExpression(b, err)
		return
	}
	b.Open.Key = use
	i.settler.succeed(b, nil, output)
}

func (i *instants) respond(b *Branch, respond *workflow.Respond) {
	reply, input, err := evaluateReply(i.evaluator.scope(b), respond)
	if err != nil {
		i.settler.failOnExpression(b, err)
		return
	}
	i.draft.answer(reply)
	i.settler.succeed(b, input, nil)
}

func evaluateReply(s *scope, respond *workflow.Respond) (reply *Reply, input map[string]any, err error) {
	status, err := respond.Status.Get(s, defaultReplyStatus)
	if err != nil {
		return nil, nil, err
	}
	if respond.JSON == nil {
		return &Reply{Status: status}, map[string]any{"status": status}, nil
	}
	data, err := respond.JSON.Value(s)
	if err != nil {
		return nil, nil, err
	}
	body, err := value.Encode(data)
	if err != nil {
		return nil, nil, err
	}
	return &Reply{Status: status, Body: body}, map[string]any{"status": status, "json": data}, nil
}

func (i *instants) end(b *Branch, end *workflow.End) {
	reason, err := end.Reason.Get(i.evaluator.scope(b), "")
	if err != nil {
		i.settler.failOnExpression(b, err)
		return
	}
	if fault, shut := i.gates.faultAtEnd(b, Status(end.Status)); fault != nil {
		fault = i.wording.namingGate(fault, shut)
		i.settler.succeed(b, nil, nil)
		i.settler.finishFrom(b, Failed, fault)
		return
	}

	status := cmp.Or(Status(end.Status), Succeeded)
	fault := i.explainEnd(b.step(), end, status, reason)
	if status == Failed {
		failure := &Failure{Code: fault.Code, Message: cmp.Or(reason, "ended the run as failed")}
		i.settler.settle(b, verdict{status: Failed, failure: failure})
	} else {
		i.settler.succeed(b, nil, nil)
	}
	i.settler.finishFrom(b, status, fault)
}

// explainEnd returns the fault of a run that an end step ends, or nil if there is nothing to explain.
// A reason that was piped in is data, and is shown only where the step's data is kept.
func (i *instants) explainEnd(step *workflow.Step, end *workflow.End, status Status, reason string) *Fault {
	if status == Succeeded && reason == "" {
		return nil
	}
	fault := &Fault{Step: step.ID, Code: "ended", Reason: fmt.Sprintf("Step %s ended the run as %s", step.ID, status)}
	_, writtenOut := end.Reason.Written()
	if reason != "" && (writtenOut || i.logs.outlasts(step, status)) {
		fault.Reason = i.wording.sentence(reason)
	}
	return fault
}
