package chaos

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
)

var (
	seeds     = flag.Int("seeds", 150, "how many seeds to play stepped; each other host plays half as many")
	firstSeed = flag.Uint64("first", 1, "the first seed")
	trace     = flag.Bool("moves", false, "print each move")
)

// tally counts what the seeds came to.
type tally map[string]int

// happenings are what the seeds of every host must come to, since a simulation in which nothing happens would pass too.
var happenings = []string{
	"run succeeded", "run failed", "run cancelled", "run timed_out", "run held", "run resumed",
	"event heard", "record heard", "callback heard", "wait timed out", "child", "limit reached", "attempt repeated",
	"payment in progress", "payment declined", "answer replayed", "gate shut", "gate handled",
	"run by restart", "run by rerun", "run by schedule", "run by record",
	"rerun by hand", "bulk rerun", "bulk resume", "bulk cancel",
	"held by a pause", "released by an unpause", "cancelled by an unpause", "ticks missed", "record change ignored",
	"worker stalled", "power cut", "commit failed", "answer lost", "commit raced", "conflict",
}

// badWakes are the happenings of the hosts that have an unreliableWaker.
var badWakes = []string{"worker crashed", "wake lost", "wake doubled", "wake early", "wake late", "wake swept"}

func TestNoFaultLosesARunRepeatsAStepOrMissesAWakeUp(t *testing.T) {
	half := (*seeds + 1) / 2
	t.Run("stepped", func(t *testing.T) {
		playSeeds(t, playStepped, *seeds, badWakes)
	})
	t.Run("server", func(t *testing.T) {
		playSeeds(t, playServer, half, []string{"server stopped", "attempt cut off", "run on trial"})
	})
	t.Run("functions", func(t *testing.T) {
		playSeeds(t, playFunctions, half, append([]string{"attempt cut off", "killed at the deadline"}, badWakes...))
	})
}

// playSeeds plays so many seeds on one host, and expects that host's own happenings beside the common ones.
func playSeeds(t *testing.T, play func(*testing.T, *world), count int, own []string) {
	tallies := []tally{{}, {}, {}, {}}
	// One failed seed is enough to read, so it stops the other groups.
	whole := t
	for group, seen := range tallies {
		t.Run(fmt.Sprint("group ", group), func(t *testing.T) {
			t.Parallel()
			for i := group; i < count && !whole.Failed(); i += len(tallies) {
				w := newWorld(t.Context(), *firstSeed+uint64(i), seen)
				play(t, w)
				w.report(t)
			}
		})
	}
	t.Cleanup(func() {
		total := tally{}
		for _, seen := range tallies {
			for happening, times := range seen {
				total[happening] += times
			}
		}
		t.Log(total)
		if t.Failed() || *seeds < 150 {
			return
		}
		for _, happening := range slices.Concat(happenings, own) {
			if total[happening] == 0 {
				t.Errorf("no seed came to %q", happening)
			}
		}
	})
}

// report ends the test if the seed has failed. It shows the last moves, since a replay may not make the same ones.
func (w *world) report(t *testing.T) {
	if w.err == nil {
		return
	}
	last := w.history[max(len(w.history)-300, 0):]
	test, _, _ := strings.Cut(t.Name(), "/group")
	t.Fatalf("seed %d: %v\nreplay it: go test ./internal/tests/chaos -run %s -seeds 1 -first %[1]d -moves -v\n%[4]s\n%s",
		w.seed, w.err, test, strings.Join(w.sources, ""), strings.Join(last, "\n"))
}

func TestASteppedSeedReplaysExactly(t *testing.T) {
	for seed := range uint64(5) {
		first, second := newWorld(t.Context(), seed, tally{}), newWorld(t.Context(), seed, tally{})
		playStepped(t, first)
		playStepped(t, second)
		if len(first.history) == 0 || !slices.Equal(first.history, second.history) {
			t.Errorf("two plays of seed %d differ: they have %d and %d moves", seed, len(first.history), len(second.history))
		}
	}
}
