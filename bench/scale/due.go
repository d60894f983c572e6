//go:build linux

package main

import (
	"context"
	"flag"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"bide/bench/rig"
)

var (
	dueRuns   = flag.Int("due", 100_000, "runs that are due in the same second")
	timerRuns = flag.Int("timers", 2000, "timers, of which 200 fire a second")
)

func dueWorkflow(at time.Time) string {
	return fmt.Sprintf(`{name: w, trigger: {webhook: {}}, steps: [{id: pause, wait: {until: %q}}, %s]}`, stamp(at), tallyStep)
}

// due lets a great many waits end at once, while another workflow's webhook is in use.
func due(ctx context.Context, l *lab) error {
	at, err := l.afterSeeding(ctx, *dueRuns, dueWorkflow)
	if err != nil {
		return err
	}
	return l.with(ctx, func(s *station) error {
		hook, err := s.Apply(ctx, "w", dueWorkflow(at))
		if err != nil {
			return err
		}
		if _, err := s.seed(ctx, hook, *dueRuns); err != nil {
			return err
		}
		if err := checkAhead(at); err != nil {
			return err
		}
		sleep(ctx, time.Until(at))
		before, err := s.Usage()
		if err != nil {
			return err
		}
		answered, ended, err := probeWhile(ctx, s, func(ctx context.Context) error { return s.tally.await(ctx, *dueRuns) })
		if err != nil {
			return err
		}
		after, err := s.Usage()
		if err != nil {
			return err
		}
		if err := s.AwaitAll(ctx, "w", "succeeded", *dueRuns); err != nil {
			return err
		}
		late, err := s.tally.lateness(*dueRuns, func(int) time.Time { return at })
		if err != nil {
			return err
		}
		l.note("runs due at once", "%d, all run in %.1f s, with %s of CPU each", *dueRuns, rig.Percentile(late, 100).Seconds(), ms((after.CPU-before.CPU)/time.Duration(*dueRuns)))
		l.note("peak memory", "%d MB, and %d MB before they were due", after.Peak, before.Peak)
		l.note("another webhook meanwhile, to its answer", "%s", spread(answered))
		l.note("and to its first call", "%s", spread(ended))
		return nil
	})
}

// probeWhile starts one run after another, and returns how long each took to be acknowledged and to make its call.
func probeWhile(ctx context.Context, s *station, busy func(context.Context) error) (answered, called []time.Duration, err error) {
	probes := newTally()
	s.routes.Handle("/probe", probes)
	hook, err := s.Apply(ctx, "probe", `{name: probe, trigger: {webhook: {}}, steps: [{id: a, http: {url: "${{ vars.SINK }}/probe", json: "${{ trigger.body.id }}"}}]}`)
	if err != nil {
		return nil, nil, err
	}
	var posted []time.Time
	over := make(chan struct{})
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(over)
		return busy(groupCtx)
	})
	group.Go(func() error {
		for {
			start := time.Now()
			if _, err := s.Post(groupCtx, hook, order(len(posted))); err != nil {
				return err
			}
			posted = append(posted, start)
			answered = append(answered, time.Since(start))
			select {
			case <-over:
				return probes.await(groupCtx, len(posted))
			case <-time.After(20 * time.Millisecond):
			}
		}
	})
	if err := group.Wait(); err != nil {
		return nil, nil, err
	}
	called, err = probes.lateness(len(posted), func(id int) time.Time { return posted[id] })
	return answered, called, err
}

// timers measures from the end of a wait to the arrival of the next step's call, which includes a synced commit.
func timers(ctx context.Context, l *lab) error {
	const apart, lead = 5 * time.Millisecond, 2 * time.Second
	return l.with(ctx, func(s *station) error {
		hook, err := s.Apply(ctx, "w", `{name: w, trigger: {webhook: {}}, steps: [{id: pause, wait: {until: "${{ trigger.body.at }}"}}, `+tallyStep+`]}`)
		if err != nil {
			return err
		}
		start, times := time.Now(), make([]time.Time, *timerRuns)
		err = rig.Each(ctx, *timerRuns, rig.BusyClients, func(ctx context.Context, i int) error {
			sleep(ctx, time.Until(start.Add(time.Duration(i)*apart)))
			times[i] = time.Now().Add(lead).Truncate(time.Millisecond)
			_, err := s.Post(ctx, hook, fmt.Sprintf(`{"id":%d,"at":%q}`, i, stamp(times[i])))
			return err
		})
		if err != nil {
			return err
		}
		if err := s.AwaitAll(ctx, "w", "succeeded", *timerRuns); err != nil {
			return err
		}
		late, err := s.tally.lateness(*timerRuns, func(id int) time.Time { return times[id] })
		if err == nil {
			l.note(fmt.Sprint("lateness of ", *timerRuns, " timers"), "%s", spread(late))
		}
		return err
	})
}
