//go:build linux

package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/jedib0t/go-pretty/v6/table"

	"bide/bench/rig"
)

// result is an engine's samples, one for each round.
type result struct {
	engine  string
	samples []sample
}

// report tabulates each engine's medians, and Bide's ratio to whichever peer is
// better in that column.
func report(results []result) string {
	t := rig.NewTable("engine", fmt.Sprintf("runs/s, %d clients", rig.BusyClients), "CPU ms a run", "end to end, 1 client, p50 ms")
	var bide, best *sample
	for _, r := range results {
		s := r.median()
		t.AppendRow(table.Row{r.engine, fmt.Sprintf("%.0f", s.rate), fmt.Sprintf("%.2f", s.cpu), fmt.Sprintf("%.2f", s.latency)})
		switch {
		case r.engine == bideName:
			bide = &s
		case best == nil:
			best = &s
		default:
			best = &sample{rate: max(best.rate, s.rate), cpu: min(best.cpu, s.cpu), latency: min(best.latency, s.latency)}
		}
	}
	if bide != nil && best != nil {
		t.AppendSeparator()
		t.AppendRow(table.Row{
			"bide to the better peer",
			fmt.Sprintf("%.2f×", bide.rate/best.rate),
			fmt.Sprintf("%.2f×", bide.cpu/best.cpu),
			fmt.Sprintf("%.2f×", bide.latency/best.latency),
		})
	}
	return t.Render()
}

func (r result) median() sample {
	var rates, cpus, latencies []float64
	for _, s := range r.samples {
		rates = append(rates, s.rate)
		cpus = append(cpus, s.cpu)
		latencies = append(latencies, s.latency)
	}
	return sample{rate: median(rates), cpu: median(cpus), latency: median(latencies)}
}

// median sorts values and returns the middle one, or the lower of two.
func median[T cmp.Ordered](values []T) T {
	slices.Sort(values)
	return values[(len(values)-1)/2]
}
