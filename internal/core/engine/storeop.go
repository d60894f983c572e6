package engine

import "bide/internal/core/workflow"

// storeOps runs the steps that work on Bide's own data: record, signal and call.
type storeOps struct {
	totals      *Totals
	past        *past
	evaluator   *evaluator
	keyring     *keyring
	logs        *logPolicy
	settler     *settler
	watches     *watches
	recordSteps *recordSteps
}

// prepare pipes the data into the branch's step. If that fails, so does the step, and it returns nil.
func (o *storeOps) prepare(b *Branch) *StoreOp {
	op := &StoreOp{Path: b.path(), Depth: o.totals.Depth + 1, branch: b, step: b.Open}
	var err error
	switch action := b.step().Action.(type) {
	case *workflow.Record:
		err = o.recordSteps.prepare(op, action)
	case *workflow.Signal:
		err = o.prepareSignal(op, action)
	case *workflow.Child:
		err = o.prepareCall(op, action)
	}
	if err != nil {
		o.settler.failOnExpression(b, err)
		return nil
	}
	return op
}

func (o *storeOps) prepareSignal(op *StoreOp, signal *workflow.Signal) error {
	s := o.evaluator.scope(op.branch)
	name, err := signal.Name.Get(s, "")
	if err != nil {
		return err
	}
	key, err := signal.Key.Get(s, "")
	if err != nil {
		return err
	}
	data, err := signal.Data.Value(s)
	if err != nil {
		return err
	}
	op.Signal = &SignalOp{Name: name, Key: key, Data: data}
	op.input = map[string]any{"name": name, "key": key, "data": data}
	return nil
}

func (o *storeOps) prepareCall(op *StoreOp, call *workflow.Child) error {
	b := op.branch
	s := o.evaluator.scope(b)
	if b.step().Varies {
		// The child's requests keep their keys through a restart, so its input must stay the same too.
		var use KeyUse
		s, use = o.keyring.scope(b)
		op.key = &use
	}
	name, err := call.Workflow.Get(s, "")
	if err != nil {
		return err
	}
	input, err := call.Input.Value(s)
	if err != nil {
		return err
	}
	op.Child = &ChildOp{
		Workflow: name,
		Input:    input,
		Await:    call.Wait,
		Keys:     o.keyring.childKeys(op.Path),
		Resume:   o.past.of(b).Child,
	}
	op.input = map[string]any{"workflow": name, "input": input}
	return nil
}

func (o *storeOps) resolve(op *StoreOp, result OpResult) {
	b := op.branch
	if op.step == nil || op.step != b.Open {
		return
	}
	op.step = nil
	if result.Oversized && !o.logs.needed(b.step()) {
		result.Failure = nil
	}
	if result.Child != "" || op.Record != nil && result.Failure == nil {
		b.Open.Key = op.key
	}
	switch {
	case op.Look != nil:
		o.watches.takeNews(b, op.Look, result)
	case op.Record != nil && result.Failure != nil:
		o.settler.failWith(b, verdict{input: op.input, failure: result.Failure, staleRead: op.Record.staleRead})
	case result.Failure != nil:
		o.settler.fail(b, op.input, result.Failure)
	case op.Child != nil:
		o.childStarted(op, result)
	default:
		o.settler.succeed(b, op.input, result.Output)
	}
}

func (o *storeOps) childStarted(op *StoreOp, result OpResult) {
	b := op.branch
	child := result.Child
	switch {
	case !op.Child.Await:
		o.settler.settle(b, verdict{status: Succeeded, input: op.input, output: map[string]any{"run": child}, child: child})
	case result.Arrived:
		// It is a child from before a resume, and has succeeded already.
		o.settler.settle(b, verdict{status: Succeeded, input: op.input, output: result.Output, child: child})
	default:
		b.Open.Watch = &Watch{Subject: Subject{Kind: ChildSubject, Name: op.Child.Workflow, Key: child}}
		called := Called{Workflow: op.Child.Workflow, Version: result.ChildVersion}
		o.settler.park(b, verdict{input: op.input, child: child, called: called})
	}
}
