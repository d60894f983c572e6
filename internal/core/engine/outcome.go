package engine

import "time"

// Outcome is how one attempt of a step ended.
type Outcome struct {
	// Output is a JSON value. It counts only if Failure is nil.
	Output  any
	Failure *Failure
	// Redirected says that the step's own URL answered with a redirect, so that it may have acted whatever came after.
	Redirected bool
	// SeeOther, unless empty, is the URL whose GET has taken the request's place.
	SeeOther string
}

// Failure says why an attempt failed.
type Failure struct {
	// Code is stable and holds no data, so it is kept at every log level.
	Code string
	// Message goes after "Step charge " in the run's reason: "got 503".
	Message string
	// Transient failures are retried.
	Transient bool
	// Unsent says that nothing was sent, where the code does not.
	Unsent bool
	// Status and Body are those of the reply, if there was one. Body is a JSON value.
	Status int
	Body   any
	// RetryAfter, if positive, is how long the server asked to be left alone.
	RetryAfter time.Duration
}
