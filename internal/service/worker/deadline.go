package worker

import (
	"context"
	"errors"
	"time"
)

// attemptContext ends after an attempt's timeout, as context.WithTimeout does, but its clock can be stopped.
type attemptContext struct {
	context.Context
	cancel context.CancelCauseFunc
	timer  *time.Timer
	// end belongs to the attempt's goroutine.
	end time.Time
}

func newAttemptContext(parent context.Context, timeout time.Duration) *attemptContext {
	c := &attemptContext{end: time.Now().Add(timeout)}
	c.Context, c.cancel = context.WithCancelCause(parent)
	c.timer = time.AfterFunc(timeout, func() { c.cancel(context.DeadlineExceeded) })
	return c
}

func (c *attemptContext) Err() error {
	err := c.Context.Err()
	if err != nil && errors.Is(context.Cause(c.Context), context.DeadlineExceeded) {
		return context.DeadlineExceeded
	}
	return err
}

// pause stops the clock while the attempt waits for room for its reply.
func (c *attemptContext) pause() (resume func()) {
	if !c.timer.Stop() {
		return func() {}
	}
	left := time.Until(c.end)
	return func() {
		c.end = time.Now().Add(left)
		if c.Err() == nil {
			c.timer.Reset(left)
		}
	}
}

func (c *attemptContext) abort() {
	c.timer.Stop()
	c.cancel(context.Canceled)
}
