//go:build linux

package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"time"

	"github.com/jedib0t/go-pretty/v6/table"

	"bide/bench/rig"
	"bide/internal/base/times"
)

var chainRuns = flag.Int("chain", 5000, "runs of the chain in each measure of its rate")

// seeders is how many clients fill a store.
const seeders = 4 * rig.BusyClients

// lab is where one trial is made.
type lab struct {
	program, scratch string
	figures          table.Writer
	limits           rig.Limits
}

func (l *lab) note(measure, format string, args ...any) {
	l.figures.AppendRow(table.Row{measure, fmt.Sprintf(format, args...)})
}

// station is a server on a fresh store, and the service that its workflows call.
type station struct {
	*rig.Server
	// routes is that service. The chain has /step/, and the tally /tally.
	routes *http.ServeMux
	tally  *tally
	sink   *rig.Sink
	chain  *rig.Load
}

// with lends use a station, and removes it afterwards.
func (l *lab) with(ctx context.Context, use func(*station) error) error {
	dir, err := os.MkdirTemp(l.scratch, "data-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	s := &station{routes: http.NewServeMux(), tally: newTally(), sink: rig.NewSink(2 * paceRounds * *chainRuns)}
	s.routes.Handle("/step/", s.sink)
	s.routes.Handle("/tally", s.tally)
	outside := httptest.NewServer(s.routes)
	defer outside.Close()

	s.Server = &rig.Server{Program: l.program, Dir: dir, Sink: outside.URL, Limits: l.limits}
	if err := s.Start(ctx); err != nil {
		return errors.Join(err, s.LastWords())
	}
	webhook, err := s.ApplyChain(ctx)
	s.chain = rig.NewLoad(webhook, s.sink)
	if err == nil {
		err = errors.Join(use(s), s.sink.Faults())
	}
	s.Kill()
	if err != nil {
		return errors.Join(err, s.LastWords())
	}
	return nil
}

// pace is how fast the chain went.
type pace struct {
	rate     float64
	cpu, p99 time.Duration
}

func (p pace) String() string {
	return fmt.Sprintf("%.0f runs/s, %s of CPU a run, p99 %s", p.rate, ms(p.cpu), ms(p.p99))
}

// paceRounds is how often chainPace may be called on a station.
const paceRounds = 5

func (s *station) chainPace(ctx context.Context) (pace, error) {
	if _, _, err := s.chain.Drive(ctx, *chainRuns/5, rig.BusyClients); err != nil {
		return pace{}, err
	}
	before, err := s.Usage()
	if err != nil {
		return pace{}, err
	}
	elapsed, latencies, err := s.chain.Drive(ctx, *chainRuns, rig.BusyClients)
	if err != nil {
		return pace{}, err
	}
	after, err := s.Usage()
	return pace{float64(*chainRuns) / elapsed.Seconds(), (after.CPU - before.CPU) / time.Duration(*chainRuns), rig.Percentile(latencies, 99)}, err
}

// seed makes runs whose bodies have the ids 0 to count-1, and returns the runs' ids.
func (s *station) seed(ctx context.Context, hook string, count int) ([]string, error) {
	runs := make([]string, count)
	return runs, rig.Each(ctx, count, seeders, func(ctx context.Context, i int) (err error) {
		runs[i], err = s.Post(ctx, hook, order(i))
		return err
	})
}

func order(id int) string {
	return fmt.Sprintf(`{"id":%d,"email":"customer%d@example.com","total":%d.%02d,"currency":"EUR"}`, id, id*7919%1000003, id%977, id%100)
}

// afterSeeding returns a whole second by which that many runs of a document can be made, to judge by a sample of them.
func (l *lab) afterSeeding(ctx context.Context, count int, document func(end time.Time) string) (end time.Time, err error) {
	err = l.with(ctx, func(s *station) error {
		hook, err := s.Apply(ctx, "w", document(time.Now().Add(time.Hour)))
		if err != nil {
			return err
		}
		start, sample := time.Now(), count/20+1
		_, err = s.seed(ctx, hook, sample)
		end = time.Now().Add(time.Duration(*slack*float64(time.Since(start))*float64(count/sample)) + 3*time.Second).Truncate(time.Second)
		return err
	})
	return end, err
}

var slack = flag.Float64("slack", 1.6, "how many times longer than a sample suggests it may take to make the runs that share a time")

func checkAhead(end time.Time) error {
	if late := time.Since(end); late > 0 {
		return fmt.Errorf("the runs were made %s after the time that they were to share, so nothing can be judged; raise -slack", ms(late))
	}
	return nil
}

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }

func ms(d time.Duration) string { return fmt.Sprintf("%.2f ms", 1000*d.Seconds()) }

func spread(durations []time.Duration) string {
	return fmt.Sprintf("p50 %s, p99 %s, most %s", ms(rig.Percentile(durations, 50)), ms(rig.Percentile(durations, 99)), ms(rig.Percentile(durations, 100)))
}

// sleep has no error, since whatever the caller does next fails if ctx has ended.
func sleep(ctx context.Context, d time.Duration) { _ = times.Sleep(ctx, d) }
