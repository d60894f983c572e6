//go:build linux

package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"time"

	"bide/bench/rig"
)

var heldRuns = flag.Int("held", 100_000, "runs to hold for each choice; a tenth as many are tried first")

func heldWorkflow(end time.Time) string {
	return fmt.Sprintf(`{name: w, trigger: {webhook: {}}, steps: [%s], settings: {delayed_start: {name: Freeze, buffer: none, window: {start: %q, end: %q}}}}`,
		tallyStep, stamp(end.Add(-24*time.Hour).Truncate(time.Second)), stamp(end.Truncate(time.Second)))
}

// held removes a delayed start under each choice, kills the server half-way, and wants the choice to reach every run.
func held(ctx context.Context, l *lab) (err error) {
	for _, choice := range []string{"run_now", "run_at_end", "never"} {
		for _, count := range []int{max(*heldRuns/10, 1), *heldRuns} {
			r := &release{choice: choice, end: time.Now().Add(time.Hour)}
			if choice == "run_at_end" {
				if r.end, err = l.afterSeeding(ctx, count, heldWorkflow); err != nil {
					return err
				}
			}
			if err := l.with(ctx, func(s *station) error { return r.try(ctx, l, s, count) }); err != nil {
				return fmt.Errorf("%s of %d: %w", choice, count, err)
			}
		}
	}
	return nil
}

// release is one choice for one backlog.
type release struct {
	choice string
	// end is the window's.
	end time.Time
	// asked and answered bound the request that made the choice.
	asked, answered time.Time
	// usage is that of the server since the choice, in both its lives.
	usage rig.Usage
}

func (r *release) try(ctx context.Context, l *lab, s *station, count int) error {
	hook, err := s.Apply(ctx, "w", heldWorkflow(r.end))
	if err != nil {
		return err
	}
	backlog, err := s.seed(ctx, hook, count)
	if err != nil {
		return err
	}
	// A new process has a new peak of memory.
	s.Kill()
	if err := s.Start(ctx); err != nil {
		return err
	}
	stop := keepTriggering(ctx, s, hook, count)
	err = r.carryOut(ctx, s, backlog)
	took := time.Since(r.began())
	arrivals := stop()
	if err != nil {
		return err
	}
	l.note(fmt.Sprintf("%s, %d runs", r.choice, count), "%.1f s, %s of CPU a run, peak memory %d MB; %d triggers meanwhile",
		took.Seconds(), ms(r.usage.CPU/time.Duration(count)), r.usage.Peak, len(arrivals))
	return r.judge(ctx, s, backlog, arrivals)
}

// began is when the held runs could first move.
func (r *release) began() time.Time {
	if r.choice == "run_at_end" {
		return r.end
	}
	return r.asked
}

func (r *release) carryOut(ctx context.Context, s *station, backlog []string) error {
	r.asked = time.Now()
	if err := s.Call(ctx, http.MethodDelete, "/api/workflows/w/settings?keys=delayed_start&held="+r.choice, "", nil); err != nil {
		return err
	}
	r.answered = time.Now()
	if err := checkAhead(r.end); err != nil {
		return err
	}
	sleep(ctx, time.Until(r.began()))
	if err := errors.Join(awaitHalf(ctx, s, backlog), r.addUsage(s)); err != nil {
		return err
	}
	s.Kill()
	if err := s.Start(ctx); err != nil {
		return err
	}
	return errors.Join(s.AwaitNone(ctx, "w", "held"), s.AwaitNone(ctx, "w", "queued,running"), r.addUsage(s))
}

func (r *release) addUsage(s *station) error {
	usage, err := s.Usage()
	r.usage.CPU += usage.CPU
	r.usage.Peak = max(r.usage.Peak, usage.Peak)
	return err
}

// awaitHalf returns once half of a sample of the runs have ended.
func awaitHalf(ctx context.Context, s *station, runs []string) error {
	const sample = 16
	return rig.Poll(ctx, "half of the runs to end", func() (bool, error) {
		ended := make(chan bool, sample)
		err := rig.Each(ctx, sample, sample, func(ctx context.Context, i int) error {
			var run rig.Run
			err := s.Call(ctx, http.MethodGet, "/api/runs/"+runs[i*len(runs)/sample], "", &run)
			if run.Ended() {
				ended <- true
			}
			return err
		})
		return len(ended) >= sample/2, err
	})
}
