//go:build aws

package e2e

import (
	"flag"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"bide/infra/emulator"
	"bide/internal/seam/store/dynamo"
)

// testsAtOnce keeps the queue for moto, which takes one call at a time, well within the functions' timeouts.
const testsAtOnce = 16

// stack is the emulated AWS stack.
type stack struct {
	installation
	*emulator.Stack
}

var faultSeed = flag.Uint64("faults", 0, "unless 0, test a REST API whose AWS calls go wrong, with this seed")

// own returns the stack that most tests share. Without faults it never sweeps, so each run there goes on by its own wakes or not at all.
var own = sharedStack(func() emulator.Options {
	if *faultSeed != 0 {
		return faulty(quickToRecover())
	}
	return emulator.Options{SweepEvery: 24 * time.Hour}
})

// swept returns a stack that soon makes up for a lost wake or a dead worker, and only by its sweep.
var swept = sharedStack(func() emulator.Options {
	options := faulty(quickToRecover())
	options.Faults.Kill = 0 // Its tests lose and kill for themselves, and count what comes of it.
	return options
})

// spared returns a stack that suffers every fault but kills.
var spared = sharedStack(func() emulator.Options {
	options := faulty(quickToRecover())
	options.Faults.Kill = 0
	return options
})

// targetOfManyWrites is target for a run that writes hundreds of times. Each kill costs it a lease, and one write in 33 would bring one.
func targetOfManyWrites(t *testing.T) installation {
	if *faultSeed != 0 {
		return spared(t).installation
	}
	return target(t)
}

func quickToRecover() emulator.Options {
	return emulator.Options{
		Parameters:        map[string]string{"LeaseSeconds": "20", "SweepAfterSeconds": "5"},
		SweepEvery:        10 * time.Second,
		AsyncRetryAfter:   24 * time.Hour,
		PunctualSchedules: true,
	}
}

// faulty adds what -faults asks for.
func faulty(options emulator.Options) emulator.Options {
	if *faultSeed != 0 {
		options.Parameters["ApiType"] = "rest"
		options.Faults = emulator.Faults{Seed: *faultSeed, Throttle: 0.02, Conflict: 0.05, LostAnswer: 0.05, Kill: 0.03, IndexLag: 2 * time.Second}
	}
	return options
}

func sharedStack(options func() emulator.Options) func(*testing.T) stack {
	return shared(func() (stack, func(), error) {
		if err := dependOn("../functions", "../internal", "../statemachines", "../template.yaml"); err != nil {
			return stack{}, nil, err
		}
		s, err := emulator.StartStack(options())
		if err != nil {
			return stack{}, nil, err
		}
		auditLater(s)
		kills := func(prefix string) (times []time.Time) {
			for _, kill := range s.Kills() {
				// The wake of a notification names no workflow, so it may be any test's.
				if strings.HasPrefix(kill.Wake.Workflow, prefix) || strings.HasPrefix(kill.Wake.Key.Partition, "notice/") {
					times = append(times, kill.At)
				}
			}
			return times
		}
		return stack{installation{url: s.URL, token: s.Token, pace: awsPace, losesAnswers: *faultSeed != 0, kills: kills}, s}, s.Close, nil
	})
}

// store is a way to the stack's data that passes by its functions.
func (s stack) store() *dynamo.Store {
	backing := s.Store()
	return dynamo.New(dynamo.Config{DynamoDB: dynamodb.NewFromConfig(s.AWS), S3: s3.NewFromConfig(s.AWS), Table: backing.Table, Bucket: backing.Bucket})
}

func (s stack) executions(t *testing.T, run string) []emulator.Execution {
	t.Helper()
	executions, err := s.Executions(t.Context(), run)
	check(t, err)
	return executions
}

func (s stack) schedules(t *testing.T, run string) []emulator.Schedule {
	t.Helper()
	schedules, err := s.Schedules(t.Context(), run)
	check(t, err)
	return schedules
}
