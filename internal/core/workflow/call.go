package workflow

import (
	"net/http"

	"bide/internal/base/expression"
)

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

// HTTPCall is an attempt of an http or slack step.
type HTTPCall struct {
	Method string
	// URL is absolute, http or https, and includes the step's query.
	URL string
	// Trusted says that the author wrote the host, so that it may be a private address.
	Trusted bool
	// SecretURL says that a secret has gone into the URL.
	SecretURL bool
	// SeeOther is that of the Origin. If it is set, only that GET is sent.
	SeeOther string
	// Header holds the step's own headers, Content-Type and Idempotency-Key.
	Header http.Header
	// Body is nil if the step sends none.
	Body []byte
	// Idempotent says that a POST or PATCH may be sent again when no answer came.
	Idempotent bool
	// Accept lists the statuses that count as success besides 2xx.
	Accept []int
	// NoRedirects makes a redirect a failure like any other status.
	NoRedirects bool

	shown map[string]any
}

// Input implements Call.
func (c *HTTPCall) Input() any { return c.shown }
