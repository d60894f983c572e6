package service

import (
	"errors"
	"fmt"

	"bide/internal/base/value"
	"bide/internal/seam/store"
)

// The kinds of error that are the caller's to mend. An invalid document is a
// document.Problems. Any other error is Bide's own, and its text is not for callers.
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

// callerError has a kind for programs and a sentence for people.
type callerError struct {
	kind    error
	message string
}

func (e callerError) Error() string { return e.message }
func (e callerError) Unwrap() error { return e.kind }

func errorf(kind error, format string, args ...any) error {
	return callerError{kind, fmt.Sprintf(format, args...)}
}

func isCallers(err error) bool { return errors.As(err, &callerError{}) }

// ignoreCallers is for a trigger that has no caller to be refused.
func ignoreCallers(err error) error {
	if isCallers(err) {
		return nil
	}
	return err
}

func ignoreNotFound(err error) error {
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}

func checkValue(name string, v any) error {
	if err := value.Check(v); err != nil {
		return errorf(ErrTooLarge, "%s: %v", name, err)
	}
	return nil
}

func ignoreConflict(err error) error {
	if errors.Is(err, store.ErrConflict) {
		return nil
	}
	return err
}
