//go:build linux

// Command width times every feature through the CLI, the API, the Lambda handler and the console, on a usual input and
// on one ten times the size. It fails on a wrong result, never on a time. Run it from the repository's root.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/jedib0t/go-pretty/v6/table"

	"bide/bench/rig"
)

var (
	dir      = flag.String("dir", os.TempDir(), "folder for the throwaway stores; it should be on a real disk")
	only     = flag.String("only", "", "a regular expression for the features to time")
	through  = flag.String("via", strings.Join(allInterfaces, ","), "interfaces to time")
	size     = flag.Float64("size", 1, "what to multiply each input's size by, up to 1")
	deadline = flag.Duration("deadline", 2*time.Minute, "when one measure counts as stuck")
)

// feature is something that users do, on an input of size n.
type feature struct {
	name string
	// usual is the smaller n, and unit what it counts.
	usual int
	unit  string
	// only lists its interfaces, unless it has all but the console.
	only []string
	// use prepares what it needs, and calls s.timed once.
	use func(s *session, n int)
}

var features = slices.Concat(dataFeatures, runFeatures, crowdFeatures, documentFeatures, consoleFeatures)

func main() {
	flag.Parse()
	rig.Main(*dir, func(ctx context.Context, scratch string) error {
		chosen, err := regexp.Compile(*only)
		if err != nil {
			return err
		}
		interfaces := strings.Split(*through, ",")
		if *size <= 0 || *size > 1 || slices.ContainsFunc(interfaces, func(via string) bool { return !slices.Contains(allInterfaces, via) }) {
			return errors.New("-size must be above 0 and at most 1, and -via among api, cli, lambda and console")
		}
		program := filepath.Join(scratch, "bide")
		if err := rig.Build(ctx, "cmd/bide", program); err != nil {
			return err
		}
		headings := []any{"CPU ms: usual → ten times that", "usual"}
		for _, via := range interfaces {
			headings = append(headings, via)
		}
		figures := rig.NewTable(append(headings, "longest wall time, ms")...)
		for _, f := range features {
			if chosen.MatchString(f.name) && ctx.Err() == nil {
				fmt.Fprintln(os.Stderr, "timing", f.name)
				row, failure := f.row(ctx, program, interfaces)
				figures.AppendRow(row)
				err = errors.Join(err, failure)
			}
		}
		fmt.Println(figures.RenderMarkdown())
		return errors.Join(err, ctx.Err())
	})
}

// has says whether the feature can be used through an interface.
func (f feature) has(via string) bool {
	if f.only == nil {
		return via != viaConsole
	}
	return slices.Contains(f.only, via)
}

func (f feature) row(ctx context.Context, program string, interfaces []string) (row table.Row, err error) {
	n, longest := max(int(float64(f.usual)**size), 1), time.Duration(0)
	row = table.Row{f.name, fmt.Sprint(n, " ", f.unit)}
	for _, via := range interfaces {
		if !f.has(via) {
			row = append(row, "")
			continue
		}
		usual, first := measure(ctx, program, via, f, n)
		large, second := measure(ctx, program, via, f, 10*n)
		if failure := errors.Join(first, second); failure != nil {
			row = append(row, "failed")
			err = errors.Join(err, fmt.Errorf("%s, by %s: %w", f.name, via, failure))
			continue
		}
		longest = max(longest, large.wall)
		row = append(row, fmt.Sprintf("%.1f → %.0f (%.1f×)", 1000*usual.cpu.Seconds(), 1000*large.cpu.Seconds(), large.cpu.Seconds()/usual.cpu.Seconds()))
	}
	return append(row, longest.Milliseconds()), err
}
