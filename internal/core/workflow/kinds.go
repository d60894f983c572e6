package workflow

import (
	"slices"

	"bide/internal/base/document"
	"bide/internal/base/expression"
	"bide/internal/core/workflow/summary"
	"bide/internal/core/workflow/syntax"
)

// StepKind declares a kind of step. Each is written in the file that compiles it, and listed in StepKinds.
type StepKind struct {
	// Key is the key that makes a step one of this kind, with what may stand under it.
	Key  syntax.Key
	Card Card

	// One of these two is set. A task gets retries, a timeout, logs and masking from the engine.
	compileTask func(*scope, document.Node) Task
	compile     func(*scope, document.Node) Action
	// output gives the shape of a step's output, by which slips are found. A nil shape may hold anything.
	output func(*review, *Step) *expression.Shape
}

// TriggerKind declares a kind of trigger. Each is written in the file that compiles it, and listed in TriggerKinds.
type TriggerKind struct {
	Key  syntax.Key
	Card Card

	// data is what `trigger` holds in a run. Every kind has a body besides, since any workflow can be run by hand.
	data    []triggerField
	compile func(*compiler, document.Node) Trigger
	// is says whether a compiled trigger is of this kind.
	is func(Trigger) bool
}

type triggerField struct {
	name  string
	shape *expression.Shape
}

// Card is how the canvas shows a kind of step or trigger.
type Card struct {
	Title string
	// Purpose helps to choose the kind: "Call any API", "On a webhook".
	Purpose string
	Family  Family
	// Icon is an SVG path in a box of 24 by 24.
	Icon    string
	Summary summary.Func
}

// Family gives kinds that are alike one colour.
type Family string

// The families.
const (
	TaskFamily    Family = "task"
	AWSFamily     Family = "aws"
	DataFamily    Family = "data"
	FlowFamily    Family = "flow"
	TimeFamily    Family = "time"
	TriggerFamily Family = "trigger"
)

// Icons, or parts of one, that several kinds have.
const (
	circleIcon = "M3 12a9 9 0 1 0 18 0 9 9 0 0 0-18 0"
	recordIcon = "M5 6c0-4 14-4 14 0s-14 4-14 0v12c0 4 14 4 14 0V6M5 12c0 4 14 4 14 0"
	boltIcon   = "M13 3 5 14h6l-1 7 8-11h-6z"
)

// These are set by init, since Go allows no variable to refer to itself: a container compiles steps of every kind.
var (
	// StepKinds lists the kinds of step, in the order of the canvas's palette.
	StepKinds []*StepKind
	// TriggerKinds lists the kinds of trigger. The last is the default.
	TriggerKinds []*TriggerKind

	// StepKeys declares all that a step may hold.
	StepKeys syntax.Keys
	// DocumentKeys declares a workflow's document.
	DocumentKeys syntax.Keys

	stepKindKeys, triggerKindKeys syntax.Keys
)

func init() {
	StepKinds = []*StepKind{
		httpStep, emailStep, slackStep,
		branchStep, loopStep, parallelStep, waitStep, callStep, endStep,
		setStep, recordStep, signalStep, respondStep,
		lambdaStep, sqsStep, snsStep, emitStep,
	}
	TriggerKinds = []*TriggerKind{webhookTrigger, scheduleTrigger, eventTrigger, recordTrigger, manualTrigger}

	for _, kind := range StepKinds {
		stepKindKeys = append(stepKindKeys, kind.Key)
	}
	for _, kind := range TriggerKinds {
		triggerKindKeys = append(triggerKindKeys, kind.Key)
	}
	StepKeys = slices.Concat(syntax.Keys{IDKey}, CommonStepKeys, TaskStepKeys, stepKindKeys)
	DocumentKeys = documentKeys(triggerKindKeys)
}

// StepKindNamed returns the kind with that key, or nil.
func StepKindNamed(name string) *StepKind {
	for _, kind := range StepKinds {
		if kind.Key.Name == name {
			return kind
		}
	}
	return nil
}

// IsTask says whether steps of the kind are tasks, and so take TaskStepKeys.
func (k *StepKind) IsTask() bool { return k.compileTask != nil }

func (k *StepKind) action(s *scope, n document.Node) Action {
	if k.IsTask() {
		return k.compileTask(s, n)
	}
	return k.compile(s, n)
}

// fixedOutput is for a kind whose output does not depend on the step's keys.
func fixedOutput(shape *expression.Shape) func(*review, *Step) *expression.Shape {
	return func(*review, *Step) *expression.Shape { return shape }
}
