//go:build linux

package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"bide/bench/rig"
)

var (
	memoryLimit = flag.Int("memory", 400, "the megabytes that the server may use in replies, expressions and loops")
	fileLimit   = flag.Int("files", 4096, "the file descriptors that it may use in them")
)

const (
	paymentTakes    = 5 * time.Second
	paymentWorkflow = `{name: payment, trigger: {webhook: {}}, steps: [{id: pay, http: {method: POST, url: "${{ vars.SINK }}/pay"}}]}`
	probeWorkflow   = `{name: probe, trigger: {webhook: {}}, steps: [{id: note, set: 1}]}`
	probeEvery      = 50 * time.Millisecond
)

// hog is a workflow whose runs together want far more than the server has.
type hog struct {
	runs int
	// step is its only one, and ends how its runs must end.
	step, ends string
	// endpoint answers at /hog.
	endpoint http.HandlerFunc
}

const hundredCalls = `{id: all, loop: {over: "${{ 1..100 }}", concurrency: 100, steps: [
  {id: call, timeout: %s, retry: never, http: {url: "${{ vars.SINK }}/hog"}}]}}`

func replies(ctx context.Context, l *lab) error {
	reply := "[" + strings.Repeat(`{"sku":"A-1","name":"The quick brown fox","n":2},`, 10_450) + "{}]"
	return l.beside(ctx, hog{runs: 10, step: fmt.Sprintf(hundredCalls, "30s"), ends: "succeeded", endpoint: func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, reply)
	}})
}

// expressions builds 126 of the 128 MB that one may, and keeps all of it alive until it ends.
func expressions(ctx context.Context, l *lab) error {
	const step = `{id: build, set: "${{ len(map(1..33, repeat('x', 4000000))) }}"}`
	return l.beside(ctx, hog{runs: 40, step: step, ends: "succeeded", endpoint: http.NotFound})
}

func loops(ctx context.Context, l *lab) error {
	return l.beside(ctx, hog{runs: 45, step: fmt.Sprintf(hundredCalls, "3s"), ends: "failed", endpoint: func(_ http.ResponseWriter, r *http.Request) {
		<-r.Context().Done()
	}})
}

// beside runs a hog under the limits, while other workflows make a slow payment and take webhooks.
func (l *lab) beside(ctx context.Context, h hog) error {
	l.limits = rig.Limits{Memory: *memoryLimit, Files: *fileLimit}
	return l.with(ctx, func(s *station) error {
		var calls, payments atomic.Int64
		paidAt := make(chan time.Time, 1)
		s.routes.HandleFunc("/hog", func(w http.ResponseWriter, r *http.Request) {
			calls.Add(1)
			h.endpoint(w, r)
		})
		s.routes.HandleFunc("/pay", func(_ http.ResponseWriter, r *http.Request) {
			if payments.Add(1) == 1 {
				paidAt <- time.Now()
			}
			sleep(r.Context(), paymentTakes)
		})
		hogHook, hogErr := s.Apply(ctx, "w", "{name: w, trigger: {webhook: {}}, steps: ["+h.step+"]}")
		paymentHook, paymentErr := s.Apply(ctx, "payment", paymentWorkflow)
		probeHook, probeErr := s.Apply(ctx, "probe", probeWorkflow)
		if err := errors.Join(hogErr, paymentErr, probeErr); err != nil {
			return err
		}

		start := time.Now()
		if _, err := s.seed(ctx, hogHook, h.runs); err != nil {
			return err
		}
		stopProbing := s.probe(ctx, probeHook)
		sleep(ctx, 500*time.Millisecond) // so that the payment finds the server full
		orderedAt := time.Now()
		_, orderErr := s.Post(ctx, paymentHook, "{}")
		hogErr = s.AwaitAll(ctx, "w", h.ends, h.runs)
		took := time.Since(start)
		answers, probeErr := stopProbing()
		if err := errors.Join(orderErr, hogErr, probeErr); err != nil {
			return err
		}
		if err := errors.Join(s.AwaitAll(ctx, "payment", "succeeded", 1), s.AwaitAll(ctx, "probe", "succeeded", len(answers))); err != nil {
			return err
		}
		usage, err := s.Usage()
		if err != nil {
			return err
		}

		l.note("runs", "%d %s in %.1f s, after %d calls and %.1f s of CPU", h.runs, h.ends, took.Seconds(), calls.Load(), usage.CPU.Seconds())
		l.note("peak memory", "%d MB of %d", usage.Peak, *memoryLimit)
		l.note("the payment", "sent %d time, %s after its webhook", payments.Load(), ms((<-paidAt).Sub(orderedAt)))
		l.note("webhooks", "%d answered: %s", len(answers), spread(answers))
		switch {
		case payments.Load() != 1:
			return fmt.Errorf("the payment was sent %d times", payments.Load())
		case strings.Contains(h.step, "/hog") && calls.Load() != int64(100*h.runs):
			return fmt.Errorf("%d calls arrived, not %d", calls.Load(), 100*h.runs)
		case usage.Peak > uint64(*memoryLimit):
			return fmt.Errorf("the server took %d MB", usage.Peak)
		}
		return nil
	})
}

// probe posts to a webhook until it is stopped, and then returns how long each answer took.
func (s *station) probe(ctx context.Context, hook string) (stop func() ([]time.Duration, error)) {
	var answers []time.Duration
	var stopped atomic.Bool
	failure := make(chan error, 1)
	go func() {
		for !stopped.Load() {
			began := time.Now()
			_, err := s.Post(ctx, hook, "{}")
			answers = append(answers, time.Since(began))
			if err != nil {
				failure <- err
				return
			}
			sleep(ctx, probeEvery)
		}
		failure <- nil
	}()
	return func() ([]time.Duration, error) {
		stopped.Store(true)
		err := <-failure
		return answers, err
	}
}
