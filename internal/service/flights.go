package service

import (
	"context"
	"log/slog"
	"runtime/debug"
	"slices"

	"bide/internal/base/budget"
	"bide/internal/base/value"
	"bide/internal/core/engine"
)

// flights are a run's attempts in flight.
type flights struct {
	ctx   context.Context
	tasks Tasks
	log   *slog.Logger
	// next passes an attempt to a goroutine whose last one has landed, so that a stack need not grow again.
	next   chan flight
	landed chan Result
	over   chan struct{}
	flying map[*engine.Attempt]flight
	// unstored has the seats of the results that were collected, and are still in memory.
	unstored []seat
}

type flight struct {
	ctx     *attemptContext
	attempt *engine.Attempt
	seat    seat
}

func newFlights(ctx context.Context, tasks Tasks, log *slog.Logger) *flights {
	return &flights{
		ctx: ctx, tasks: tasks, log: log, next: make(chan flight), landed: make(chan Result, 1), over: make(chan struct{}),
		flying: map[*engine.Attempt]flight{},
	}
}

func (f *flights) follow(plan Plan, room *room) {
	for _, attempt := range plan.Abort {
		if aborted, wanted := f.forget(attempt); wanted {
			aborted.release()
		}
	}
	for _, attempt := range plan.Start {
		seat := room.takeSeat(attempt)
		started := flight{newAttemptContext(budget.WithClaim(f.ctx, seat.transfer), attempt.Timeout), attempt, seat}
		if seat.transfer != nil {
			seat.transfer.OnWait = started.ctx.pause
		}
		f.flying[attempt] = started
		select {
		case f.next <- started:
		default:
			go f.fly(started)
		}
	}
	room.releaseAdmitted()
}

func (f *flights) fly(current flight) {
	for more := true; more; current, more = <-f.next {
		select {
		case f.landed <- f.perform(current):
		case <-f.over:
		}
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
	if current.seat.transfer != nil {
		result.bytes = current.seat.transfer.Held()
	}
	return result
}

// collect adds the results that are there already, so that they share a commit.
// It leaves the rest once they are large, since a commit is copied several times on its way to the store.
func (f *flights) collect(results []Result) []Result {
	for room := value.MaxSize; room > 0 && len(f.landed) > 0; {
		result := <-f.landed
		results = append(results, result)
		size, err := value.Size(result.Outcome.Output)
		if err != nil {
			break
		}
		room -= size
	}
	return slices.DeleteFunc(results, func(r Result) bool {
		seat, wanted := f.forget(r.Attempt)
		f.unstored = append(f.unstored, seat)
		return !wanted
	})
}

// forget ends an attempt, and returns its seat if it was still wanted.
func (f *flights) forget(attempt *engine.Attempt) (seat, bool) {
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
		seat.release()
	}
	clear(f.unstored)
	f.unstored = f.unstored[:0]
}

func (f *flights) abortAll() {
	close(f.over)
	close(f.next)
	f.stored()
	for _, aborted := range f.flying {
		aborted.ctx.abort()
		aborted.seat.release()
	}
}
