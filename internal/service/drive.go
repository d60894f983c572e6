package service

import (
	"context"
	"errors"
	"time"

	"bide/internal/seam/store"
)

// driver makes a run's attempts, each in a goroutine, and waits in real time.
type driver struct {
	work    *Work
	flights *flights
	nudges  <-chan struct{}
	timer   *time.Timer
}

// drive moves a run on until the worker lets go of it.
func (s *Service) drive(ctx context.Context, work *Work, nudges <-chan struct{}) (err error) {
	work.turns, work.budget = &s.turns, s.config.Budget
	if s.config.Exclusive {
		if work.pass, err = s.trials.enter(ctx); err != nil {
			return err
		}
		defer work.pass.leave()
	}
	defer func() { work.room.close() }()
	d := driver{work, newFlights(ctx, s.config.Tasks, s.log), nudges, time.NewTimer(recheckEvery)}
	defer d.flights.abortAll()
	defer d.timer.Stop()

	var results []Result
	var failingSince time.Time
	for {
		plan, err := work.Step(ctx, results...)
		if err != nil {
			// While there is a result to lose, a store in trouble is waited for, as long as the lease might last.
			// On a full disk nobody else could take the run over either, so the result is kept until there is room.
			if failingSince.IsZero() {
				failingSince = s.now()
				s.log.WarnContext(ctx, "a run could not be stored; trying again", "run", work.id, "error", err)
			}
			patient := s.now().Sub(failingSince) <= s.config.Lease || errors.Is(err, store.ErrFull) && !s.draining.Load()
			if len(work.inFlight) == 0 || !patient {
				return err
			}
			plan = Plan{Next: s.now().Add(time.Second)}
		} else {
			failingSince = time.Time{}
			d.flights.stored()
		}
		if plan.Done {
			return nil
		}
		d.flights.follow(plan, work.room)

		clear(results)
		results = d.flights.collect(d.await(ctx, plan.Next, results[:0]))
		// Outcomes after this are those of attempts that we cut off ourselves.
		if err := ctx.Err(); err != nil {
			return err
		}
	}
}

// await returns at the given time, or sooner if there is something to do. It adds a result that has landed.
func (d *driver) await(ctx context.Context, until time.Time, results []Result) []Result {
	work := d.work
	for {
		now := work.service.now()
		pause := min(until.Sub(now), recheckEvery)
		if pause <= 0 {
			return results
		}
		dropAt := work.room.dropAt()
		dropping := !dropAt.IsZero() && dropAt.Sub(now) < pause
		if dropping {
			pause = dropAt.Sub(now)
		}
		d.timer.Reset(pause)
		select {
		case result := <-d.flights.landed:
			return append(results, result)
		case <-work.room.seatGranted():
		case <-work.pass.turnCame():
		case <-d.nudges:
			work.Recheck()
		case <-d.timer.C:
			if dropping {
				work.dropData()
				continue
			}
			work.Recheck()
		case <-ctx.Done():
		}
		return results
	}
}
