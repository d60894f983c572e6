package engine

import (
	"errors"
	"time"

	"bide/internal/base/value"
	"bide/internal/core/engine/idempotency"
)

// Outcome is how one attempt of a step ended.
type Outcome struct {
	// Output is a JSON value. It counts only if Failure is nil.
	Output  any
	Failure *Failure
	// Redirected must be set if the step's own URL answered with a redirect. It may then have acted,
	// and a 4xx from the next URL must not renew the key.
	Redirected bool
	// SeeOther, unless empty, is the URL whose GET has taken the request's place.
	SeeOther string
}

// Failure says why an attempt failed.
type Failure struct {
	// Code must be stable and hold no data, since it is kept at every log level.
	Code string
	// Message goes after "Step charge " in the run's reason: "got 503".
	Message string
	// Transient failures are retried.
	Transient bool
	// Unsent says that nothing was sent, where the code does not. The caller must be sure of that.
	Unsent bool
	// Status and Body are those of the reply, if there was one. Body is a JSON value.
	Status int
	Body   any
	// RetryAfter, if positive, is how long the server asked to be left alone.
	RetryAfter time.Duration
}

// reach returns how far the attempt got.
func (o Outcome) reach() idempotency.Reach {
	switch {
	case o.Failure == nil, o.Redirected:
		return idempotency.MayHaveActed
	case o.Failure.Unsent:
		return idempotency.NotSent
	}
	return idempotency.ReachOf(o.Failure.Code, o.Failure.Status)
}

// data returns the output or the error.
func (o Outcome) data() any {
	if o.Failure != nil {
		return o.Failure.value()
	}
	return o.Output
}

// value is the failure as later steps and the history see it.
func (f *Failure) value() map[string]any {
	fields := map[string]any{"code": f.Code, "message": f.Message, "transient": f.Transient}
	if f.Status != 0 {
		fields["status"] = f.Status
	}
	if f.Body != nil {
		fields["body"] = f.Body
	}
	return fields
}

func (f *Failure) cause() *Cause {
	return &Cause{Code: f.Code, Transient: f.Transient, Status: f.Status}
}

// expressionFailure is the failure of a step whose data could not be piped in.
func expressionFailure(err error) *Failure {
	code := "expression"
	if errors.Is(err, value.ErrTooLarge) || errors.Is(err, value.ErrTooDeep) {
		code = "too_large"
	}
	return &Failure{Code: code, Message: "failed: " + err.Error()}
}

// innerFailure is the failure of a container in which a step failed.
func innerFailure(fault *Fault) *Failure {
	return &Failure{Code: innerFailureCode, Message: "failed inside: " + fault.Reason}
}

const innerFailureCode = "step_failed"
