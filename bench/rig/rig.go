//go:build linux

// Package rig is what the benchmarks share: a real server, a client, the chain's load, and tables.
package rig

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"bide/internal/base/times"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
	"golang.org/x/sync/errgroup"
)

// Patience is how long one request or run may take before it counts as lost.
const Patience = time.Minute

// Main runs a benchmark with a scratch folder under parent, and exits with 1 if it fails.
func Main(parent string, benchmark func(ctx context.Context, scratch string) error) {
	if err := inScratch(parent, benchmark); err != nil {
		fmt.Fprintln(os.Stderr, "failed:", err)
		os.Exit(1)
	}
}

func inScratch(parent string, benchmark func(context.Context, string) error) error {
	if _, err := os.Stat(chainFile); err != nil {
		return fmt.Errorf("run this from the repository's root: %w", err)
	}
	parent, err := filepath.Abs(parent)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(parent, "bide-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	// Postgres may run as another user, in a folder below this one.
	if err := os.Chmod(scratch, 0o711); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	return benchmark(ctx, scratch)
}

// Build compiles the main package in a folder.
func Build(ctx context.Context, source, program string) error {
	if output, err := exec.CommandContext(ctx, "go", "build", "-C", source, "-o", program).CombinedOutput(); err != nil {
		return fmt.Errorf("building %s: %w\n%s", source, err, output)
	}
	return nil
}

// Each calls do with 0 to count-1 from that many goroutines, until the first error.
func Each(ctx context.Context, count, atOnce int, do func(ctx context.Context, i int) error) error {
	var taken atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range atOnce {
		group.Go(func() error {
			for n := int(taken.Add(1)); n <= count; n = int(taken.Add(1)) {
				if err := do(ctx, n-1); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// Poll returns once done says so or fails. It pauses for a twentieth of the time so far, so that asking costs little.
func Poll(ctx context.Context, what string, done func() (bool, error)) error {
	start := time.Now()
	for {
		if finished, err := done(); finished || err != nil {
			return err
		}
		pause := min(time.Millisecond+time.Since(start)/20, time.Second)
		if err := times.Sleep(ctx, pause); err != nil {
			return fmt.Errorf("waiting for %s: %w", what, err)
		}
	}
}

// Percentile sorts the durations, of which there must be one, and returns the one at that percentage.
func Percentile(durations []time.Duration, percent int) time.Duration {
	slices.Sort(durations)
	return durations[(len(durations)-1)*percent/100]
}

// NewTable returns a table with those headings.
func NewTable(headings ...any) table.Writer {
	t := table.NewWriter()
	t.Style().Format.Header = text.FormatDefault
	t.AppendHeader(headings)
	return t
}
