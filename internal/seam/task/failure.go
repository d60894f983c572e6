package task

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"syscall"

	"bide/internal/base/value"
	"bide/internal/core/engine"
	"bide/internal/seam/task/outbound"
)

const mayHaveArrived = "; the request may have arrived, so it is retried only with `idempotent: true`"

// The codes of failures that only the operator can mend.
const (
	codeNotSetUp      = "not_set_up"
	codeTargetRefused = "target_refused"
)

func notSetUp(message string) *engine.Failure {
	return &engine.Failure{Code: codeNotSetUp, Message: message}
}

// refusalError is a final failure that Bide itself decides on.
type refusalError struct{ code, message string }

func (r *refusalError) Error() string { return r.message }

var (
	errInvalidURL       = &refusalError{"invalid_request", "has a URL that is not a valid http or https address"}
	errInvalidRequest   = &refusalError{"invalid_request", "has a method or a header that HTTP does not allow"}
	errInvalidRedirect  = &refusalError{"address_refused", "was redirected to something that is not an http or https address"}
	errLinkLocal        = &refusalError{"address_refused", "would reach a link-local address, which is never allowed"}
	errPrivate          = &refusalError{"address_refused", "would reach a private address that came from data or a redirect; write the host in the workflow, or add it to BIDE_ALLOW_HOSTS"}
	errTooManyRedirects = &refusalError{"too_many_redirects", fmt.Sprintf("was redirected more than %d times", maxRedirects)}
)

// repetition says whether a request may be made again after it may have arrived.
type repetition int

const (
	mayRepeat repetition = iota
	atMostOnce
)

func repetitionOf(idempotent bool) repetition {
	if idempotent {
		return mayRepeat
	}
	return atMostOnce
}

// failureOf describes err in words of its own, since err's text names the host.
func failureOf(ctx context.Context, err error, repeat repetition) *engine.Failure {
	if refusal, ok := refusalOf(err); ok {
		return &engine.Failure{Code: refusal.code, Message: refusal.message}
	}
	if errors.Is(err, value.ErrTooLarge) || errors.Is(err, value.ErrTooDeep) {
		return &engine.Failure{Code: "too_large", Message: "got a reply that it cannot keep: " + err.Error()}
	}
	timedOut := errors.Is(err, context.DeadlineExceeded) || errors.Is(ctx.Err(), context.DeadlineExceeded)
	if !wasSent(err) {
		return connectionFailure(err, timedOut)
	}
	failure := &engine.Failure{Code: "no_answer", Message: "lost the connection before it had a whole answer", Transient: repeat == mayRepeat}
	if timedOut {
		failure.Code = "timeout"
		failure.Message = "timed out waiting for an answer"
	}
	if repeat == atMostOnce {
		failure.Message += mayHaveArrived
	}
	return failure
}

// refusalOf returns the refusal that err is or stands for.
func refusalOf(err error) (*refusalError, bool) {
	switch {
	case errors.Is(err, outbound.ErrMalformed):
		return errInvalidRequest, true
	case errors.Is(err, outbound.ErrLinkLocal):
		return errLinkLocal, true
	case errors.Is(err, outbound.ErrPrivate):
		return errPrivate, true
	}
	return errors.AsType[*refusalError](err)
}

func wasSent(err error) bool {
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" {
		return false
	}
	return !errors.Is(err, outbound.ErrNotSent)
}

// connectionFailure describes a failure that came before anything was sent.
func connectionFailure(err error, timedOut bool) *engine.Failure {
	failure := &engine.Failure{Code: "no_connection", Message: "could not connect", Transient: true, Unsent: true}
	if certificate, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		// This is retried like any other lack of a connection. Nothing was sent, the
		// usual cause is a lapsed certificate that its owner renews within hours, and
		// meanwhile the run's reason names the fault.
		failure.Code = "bad_certificate"
		failure.Message += ": the server's TLS certificate " + certificateFault(certificate)
	} else if timedOut {
		failure.Code = "timeout"
		failure.Message = "timed out before it could connect"
	} else if _, ok := errors.AsType[*net.DNSError](err); ok {
		failure.Message += ": the host's name could not be resolved"
	} else if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		failure.Message += ": the server does not speak TLS"
	} else if errors.Is(err, syscall.ECONNREFUSED) {
		failure.Message += ": the connection was refused"
	}
	return failure
}

func certificateFault(err error) string {
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		return "has expired or is not valid yet"
	}
	if _, ok := errors.AsType[x509.HostnameError](err); ok {
		return "is for another host"
	}
	return "is not trusted"
}
