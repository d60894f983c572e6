package chaos

import (
	"flag"
	"fmt"
	"testing"
)

var (
	seeds     = flag.Int("seeds", 150, "how many seeds to play")
	firstSeed = flag.Uint64("first", 1, "the first seed")
	trace     = flag.Bool("moves", false, "print each move")
)

func TestNoFaultLosesARunRepeatsAStepOrMissesAWakeUp(t *testing.T) {
	const lanes = 4
	for lane := range lanes {
		t.Run(fmt.Sprint("lane ", lane), func(t *testing.T) {
			t.Parallel()
			seen := tally{}
			for i := lane; i < *seeds; i += lanes {
				seed := *firstSeed + uint64(i)
				if err := play(t.Context(), seed, seen, nil); err != nil {
					t.Fatalf("seed %d: %v\nreplay it: go test ./internal/tests/chaos -seeds 1 -first %[1]d -moves -v", seed, err)
				}
			}
			// A simulation in which nothing happens would pass too.
			for _, happening := range happenings {
				if *seeds >= 100 && seen[happening] == 0 {
					t.Errorf("no seed came to %q", happening)
				}
			}
			t.Log(seen)
		})
	}
}

// tally counts what the seeds came to.
type tally map[string]int

var happenings = []string{
	"run succeeded", "run failed", "run cancelled", "run timed_out", "run held", "run resumed",
	"event heard", "record heard", "callback heard", "wait timed out", "child", "limit reached", "attempt repeated",
	"payment in progress", "payment declined", "answer replayed", "gate shut", "gate handled", "run by restart", "run by rerun",
	"worker crashed", "worker stalled", "power cut", "commit failed", "answer lost", "commit raced", "conflict",
	"wake lost", "wake doubled", "wake early", "wake late", "wake swept",
}
