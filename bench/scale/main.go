//go:build linux

// Command scale puts the real server, with default settings, under very many runs. It fails
// on a wrong result, never on a time. Run it from the repository's root, with the trials to make or none for all.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"bide/bench/rig"
)

var (
	dir      = flag.String("dir", os.TempDir(), "folder for the throwaway stores; it should be on a real disk")
	deadline = flag.Duration("deadline", 15*time.Minute, "when a trial counts as stuck")
)

// trial adds its figures to the lab's table.
type trial struct {
	name string
	run  func(context.Context, *lab) error
}

var trials = []trial{
	{"parked", parked}, {"due", due}, {"timers", timers}, {"hanging", hanging}, {"overload", overload}, {"held", held},
	{"replies", replies}, {"expressions", expressions}, {"loops", loops},
}

func main() {
	flag.Parse()
	rig.Main(*dir, func(ctx context.Context, scratch string) (err error) {
		chosen, err := choose(flag.Args())
		if err != nil {
			return err
		}
		program := filepath.Join(scratch, "bide")
		if err := rig.Build(ctx, "cmd/bide", program); err != nil {
			return err
		}
		for _, t := range chosen {
			fmt.Fprintln(os.Stderr, "trying", t.name)
			l := &lab{program: program, scratch: scratch, figures: rig.NewTable(t.name, "")}
			ctx, cancel := context.WithTimeout(ctx, *deadline)
			if failure := t.run(ctx, l); failure != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", t.name, failure))
			}
			cancel()
			fmt.Printf("%s\n\n", l.figures.RenderMarkdown())
		}
		return err
	})
}

func choose(names []string) (chosen []trial, err error) {
	if len(names) == 0 {
		return trials, nil
	}
	for _, name := range names {
		i := slices.IndexFunc(trials, func(t trial) bool { return t.name == name })
		if i < 0 {
			return nil, fmt.Errorf("unknown trial %q; after the flags, name any of parked, due, timers, hanging, overload, held, replies, expressions and loops", name)
		}
		chosen = append(chosen, trials[i])
	}
	return chosen, nil
}
