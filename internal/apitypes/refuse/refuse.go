// Package refuse has the errors that are the caller's to mend. Each has a kind for programs and a sentence
// for people. An invalid document is a document.Problems instead. Any other error is Bide's own, and its text is not for callers.
package refuse

import (
	"errors"
	"fmt"

	"bide/internal/base/value"
)

// The kinds of refusal.
var (
	ErrInvalid      = errors.New("invalid")
	ErrUnauthorized = errors.New("unauthorized")
	ErrNotFound     = errors.New("not found")
	// ErrRefused means that the state of things does not allow the request.
	ErrRefused = errors.New("refused")
	// ErrGone means that a callback's URL no longer works.
	ErrGone = errors.New("gone")
	// ErrStale means that the caller's copy of a workflow is out of date.
	ErrStale    = errors.New("stale")
	ErrTooLarge = errors.New("too large")
	// ErrKeyReused means that an idempotency key has been used for another request.
	ErrKeyReused = errors.New("key reused")
)

var kinds = []error{ErrInvalid, ErrUnauthorized, ErrNotFound, ErrRefused, ErrGone, ErrStale, ErrTooLarge, ErrKeyReused}

// KindOf returns the kind that an error wraps, or nil. Unlike Is, it also knows the errors that have types of their own.
func KindOf(err error) error {
	for _, kind := range kinds {
		if errors.Is(err, kind) {
			return kind
		}
	}
	return nil
}

// ErrBadAfter refuses the place from which a list is to go on.
var ErrBadAfter = Errorf(ErrInvalid, "after must be the next of an earlier answer")

type refusal struct {
	kind    error
	message string
}

func (e refusal) Error() string { return e.message }
func (e refusal) Unwrap() error { return e.kind }

// Errorf returns a refusal of one of the kinds.
func Errorf(kind error, format string, args ...any) error {
	return refusal{kind, fmt.Sprintf(format, args...)}
}

// Is says whether the error is a refusal.
func Is(err error) bool { return errors.As(err, &refusal{}) }

// Ignore drops a refusal, for work that has no caller to be told.
func Ignore(err error) error {
	if Is(err) {
		return nil
	}
	return err
}

// IgnoreNotFound drops an ErrNotFound.
func IgnoreNotFound(err error) error {
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}

// IfTooLarge refuses a JSON value that is past the limits of size or depth.
func IfTooLarge(name string, v any) error {
	if err := value.Check(v); err != nil {
		return Errorf(ErrTooLarge, "%s: %v", name, err)
	}
	return nil
}
