package workflow

import (
	"cmp"

	"bide/internal/base/document"
	"bide/internal/base/expression"
	"bide/internal/base/value"
)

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

func compileLambda(s *scope, n document.Node) Action {
	f := n.Fields("function", "payload", "async", "idempotent")
	return &lambdaTask{
		function:   s.target(f.Require("function"), "lambda"),
		payload:    cmp.Or(s.piped(f.Get("payload")), &Piped{literal: map[string]any{}}),
		async:      f.Get("async").Bool(false),
		idempotent: f.Get("idempotent").Bool(false),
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
	if call.Payload, err = value.Encode(payload); err == nil && t.async {
		call.shown["async"] = true
		err = within("the payload of an async invoke", len(call.Payload), maxAWSMessage, "bytes")
	}
	return call, err
}
