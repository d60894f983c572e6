package worker

import (
	"context"
	"log/slog"
	"runtime/debug"
	"slices"

	"bide/internal/base/budget"
	"bide/internal/base/value"
	"bide/internal/core/engine"
	"bide/internal/service/room"
)

// flights are a run's attempts in flight. Only the driver's goroutine calls its methods, but for fly.
type flights struct {
	ctx   context.Context
	tasks Tasks
	log   *slog.Logger

	landed chan Result
	// over is closed once nobody takes results any more.
	over   chan struct{}
	flying map[*engine.Attempt]flight
	// unstored has the seats of the results that were collected, and are still in memory.
	unstored []room.Seat
}

type flight struct {
	ctx     *attemptContext
	attempt *engine.Attempt
	seat    room.Seat
}

func newFlights(ctx context.Context, tasks Tasks, log *slog.Logger) *flights {
	return &flights{
		ctx:    ctx,
		tasks:  tasks,
		log:    log,
		landed: make(chan Result, 1),
		over:   make(chan struct{}),
		flying: map[*engine.Attempt]flight{},
	}
}

// follow aborts and starts the attempts that the plan lists.
func (f *flights) follow(plan Plan, seats *room.Seats) {
	for _, attempt := range plan.Abort {
		seat, _ := f.forget(attempt)
		seat.Release()
	}
	for _, attempt := range plan.Start {
		seat := seats.Take(attempt)
		ctx := newAttemptContext(budget.WithClaim(f.ctx, seat.Transfer), attempt.Timeout)
		if seat.Transfer != nil {
			seat.Transfer.OnWait = ctx.pause
		}
		started := flight{ctx: ctx, attempt: attempt, seat: seat}
		f.flying[attempt] = started
		go f.fly(started)
	}
	seats.ReleaseUnused()
}

func (f *flights) fly(current flight) {
	select {
	case f.landed <- f.perform(current):
	case <-f.over:
	}
}

func (f *flights) perform(current flight) (result Result) {
	result.Attempt = current.attempt
	defer func() {
		if cause := recover(); cause != nil {
			f.log.ErrorContext(f.ctx, "a task panicked, so its step fails", "step", current.attempt.Path, "panic", cause, "stack", string(debug.Stack()))
			result.Outcome = engine.Outcome{Failure: engine.PanicFailure()}
		}
	}()
	result.Outcome = f.tasks.Perform(current.ctx, current.attempt.Call)
	if current.seat.Transfer != nil {
		result.bytes = current.seat.Transfer.Held()
	}
	return result
}

// collect adds the results that are there already, so that they share a commit, and drops those of attempts that were aborted.
// It leaves the rest once they are large, since a commit is copied several times on its way to the store.
func (f *flights) collect(results []Result) []Result {
	for bytes := 0; bytes < value.MaxSize && len(f.landed) > 0; {
		result := <-f.landed
		results = append(results, result)
		size, err := value.Size(result.Outcome.Output)
		if err != nil {
			break
		}
		bytes += size
	}
	return slices.DeleteFunc(results, func(r Result) bool {
		seat, wanted := f.forget(r.Attempt)
		f.unstored = append(f.unstored, seat)
		return !wanted
	})
}

// forget ends an attempt, and returns its seat if it was still wanted.
func (f *flights) forget(attempt *engine.Attempt) (seat room.Seat, wanted bool) {
	ended, wanted := f.flying[attempt]
	if wanted {
		ended.ctx.abort()
		delete(f.flying, attempt)
	}
	return ended.seat, wanted
}

// stored frees the seats of the results that were collected.
func (f *flights) stored() {
	for _, seat := range f.unstored {
		seat.Release()
	}
	clear(f.unstored)
	f.unstored = f.unstored[:0]
}

func (f *flights) abortAll() {
	close(f.over)
	f.stored()
	for _, aborted := range f.flying {
		aborted.ctx.abort()
		aborted.seat.Release()
	}
}
