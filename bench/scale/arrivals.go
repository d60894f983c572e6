//go:build linux

package main

import (
	"context"
	"fmt"
	"time"

	"bide/bench/rig"
)

// arrival is an acknowledged trigger.
type arrival struct {
	id             int
	run            string
	sent, answered time.Time
}

// keepTriggering posts orders from that id on, also while the server is down. stop returns those that were acknowledged.
func keepTriggering(ctx context.Context, s *station, hook string, id int) (stop func() []arrival) {
	triggering, end := context.WithCancel(ctx)
	result := make(chan []arrival)
	go func() {
		var arrivals []arrival
		for triggering.Err() == nil {
			sent := time.Now()
			if run, err := s.Post(ctx, hook, order(id)); err == nil {
				arrivals = append(arrivals, arrival{id, run, sent, time.Now()})
			}
			id++
			sleep(triggering, 10*time.Millisecond)
		}
		result <- arrivals
	}()
	// This lets some triggers arrive before the choice is made.
	sleep(ctx, 50*time.Millisecond)
	return func() []arrival {
		end()
		return <-result
	}
}

// judge wants the choice for every run from before it, and a plain run for every trigger after it.
func (r *release) judge(ctx context.Context, s *station, backlog []string, arrivals []arrival) error {
	if err := s.AwaitNone(ctx, "w", "queued,running"); err != nil {
		return err
	}
	statuses := map[string]string{}
	err := s.EachRun(ctx, "workflow=w", 1000, func(run rig.Run) bool {
		statuses[run.ID] = run.Status
		return true
	})
	if err != nil {
		return err
	}
	for id, run := range backlog {
		arrivals = append(arrivals, arrival{id: id, run: run})
	}
	for _, a := range arrivals {
		status, calls := statuses[a.run], s.tally.of(a.id)
		// The kill may make an attempt that was in flight happen twice.
		ran := status == "succeeded" && (len(calls) == 1 || len(calls) == 2)
		chosen := ran && !calls[0].Before(r.began())
		if r.choice == "never" {
			chosen = status == "cancelled" && len(calls) == 0
		}
		// A trigger that overlaps the request for the choice may go either way.
		before := a.answered.Before(r.asked)
		after := a.sent.After(r.answered)
		right := chosen && !after || ran && !before
		if !right {
			return fmt.Errorf("run %s is %q with calls at %v; triggered before the choice: %t, after it: %t", a.run, status, calls, before, after)
		}
	}
	return nil
}
