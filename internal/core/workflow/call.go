package workflow

import (
	"bide/internal/base/expression"
	"bide/internal/core/workflow/syntax"
)

// idempotentKey is the last key of every task.
var idempotentKey = syntax.Key{
	Name: "idempotent", Type: syntax.Flag{}, Default: "false",
	Help:  "Whether it may be sent again when it was sent, but no answer came.",
	Label: "Safe to send twice", Hint: "If so, a request that was sent but not answered is retried.",
}

// Call is one attempt of a task, with all its data piped in.
type Call interface {
	// Input is the call as the run's history shows it, before secrets are masked.
	Input() any
}

// Origin is what a call takes from the run that makes it.
type Origin struct {
	// Key is the idempotency key: the same for every attempt that means the same request.
	Key string
	// Depth is that of any run that the call causes.
	Depth int
	// SeeOther, unless empty, is the URL whose GET has taken the place of this request in an earlier attempt.
	SeeOther string
	// Live, unless nil, returns a copy of the call's scope in which now() does not stand still.
	Live func() expression.Scope
}
