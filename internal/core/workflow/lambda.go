package workflow

import (
	"cmp"

	"bide/internal/base/document"
	"bide/internal/base/expression"
	"bide/internal/base/value"
	"bide/internal/core/workflow/summary"
	"bide/internal/core/workflow/syntax"
)

var lambdaKeys = syntax.Keys{
	{Name: "function", Type: syntax.Text{}, Required: true, Help: "A name or ARN, which may end in a version or alias.", Example: "A name or an ARN"},
	{Name: "payload", Type: syntax.JSON{}, Default: "{}", Help: "Any JSON.", Example: "id: ${{ trigger.body.id }}"},
	{
		Name: "async", Type: syntax.Flag{}, Default: "false",
		Help:  "Whether the step ends once Lambda has queued the payload.",
		Label: "Go on without its result",
	},
	idempotentKey,
}

var lambdaStep = &StepKind{
	Key: syntax.Key{Name: "lambda", Type: syntax.Mapping{Keys: lambdaKeys}, Help: "Invokes an AWS Lambda function. The output has status and payload."},
	Card: Card{
		Title: "Lambda", Purpose: "Invoke a function", Family: AWSFamily,
		Icon: "M6 4h4l8 16h2M12 10l-7 10", Summary: summary.Naming("Invoke", "function"),
	},
	compileTask: compileLambda,
	output: fixedOutput(expression.ObjectShape(shapeKeys{"status": expression.NumberShape, "payload": nil}).
		Advising("what the function returned is in payload, so try output.payload.%s")),
}

// LambdaCall is an attempt of a lambda step.
type LambdaCall struct {
	Function Target
	// Payload is JSON.
	Payload []byte
	// Async says that the step ends once Lambda has queued the payload.
	Async bool
	// Idempotent says that it may be sent again when no answer came.
	Idempotent bool

	shown map[string]any
}

// Input implements Call.
func (c *LambdaCall) Input() any { return c.shown }

// lambdaTask invokes a function.
type lambdaTask struct {
	function          *Field[Target]
	payload           *Piped
	async, idempotent bool
}

func (*lambdaTask) action() {}

func compileLambda(s *scope, n document.Node) Task {
	f := lambdaKeys.Read(n)
	return &lambdaTask{
		function:   s.target(f.Get("function"), "lambda"),
		payload:    cmp.Or(s.piped(f.Get("payload")), &Piped{literal: map[string]any{}}),
		async:      f.Flag("async"),
		idempotent: f.Flag("idempotent"),
	}
}

// Call implements Task.
func (t *lambdaTask) Call(s expression.Scope, _ Origin) (Call, error) {
	function, err := t.function.Get(s, Target{})
	if err != nil {
		return nil, err
	}
	payload, err := t.payload.Value(s)
	if err != nil {
		return nil, err
	}
	call := &LambdaCall{Function: function, Async: t.async, Idempotent: t.idempotent}
	call.shown = map[string]any{"function": function.shown, "payload": payload}
	call.Payload, err = value.Encode(payload)
	if err != nil || !t.async {
		return call, err
	}
	call.shown["async"] = true
	return call, within("the payload of an async invoke", len(call.Payload), maxAWSMessage, "bytes")
}
