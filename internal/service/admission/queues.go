package admission

import (
	"context"
	"fmt"
	"time"

	"bide/internal/apitypes"
	"bide/internal/base/times"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
	"bide/internal/service/runstate"
)

// checkPace has a run wait for its throttle before it takes a concurrency slot. Otherwise it would hold the slot while
// it waits, and another run could be delayed, skipped or replaced for lack of it. That cannot happen if the
// runs that want the slot only queue for it, and are all behind this one under the same throttle.
func (p *passage) checkPace(ctx context.Context) (bool, error) {
	keys, flow := p.run.Flow, p.version.Settings.Flow
	if keys.Throttle == "" || keys.Concurrency == "" || flow.Throttle == nil || flow.Concurrency == nil {
		return true, nil
	}
	sameQueue := keys.Throttle == sharedKey || keys.Throttle == keys.Concurrency
	if flow.Concurrency.OnLimit == workflow.Queue && sameQueue {
		return true, nil
	}
	return false, p.joinThrottle(ctx, ledger.InPaceQueue)
}

func (p *passage) checkSlot(ctx context.Context) (bool, error) {
	// The wait for the pace may have run into a closed period. The run is then held first, so that
	// it is neither skipped nor replaces another while it could not start anyway.
	if open, err := p.checkStillOpen(ctx); !open {
		return false, err
	}
	run, concurrency := p.run, p.version.Settings.Flow.Concurrency
	if run.Flow.Concurrency == "" || concurrency == nil {
		return true, nil
	}
	place := ledger.Place{Limit: concurrency.Limit, OnLimit: concurrency.OnLimit}
	// A resume, restart or awaited call neither is skipped nor replaces a newer run.
	if !run.StartedAt.IsZero() || run.Source == apitypes.FromRestart || run.AwaitedAt != "" {
		place.OnLimit = workflow.Queue
	}
	reason := fmt.Sprintf("Queued for its turn under the concurrency limit of %d", place.Limit)
	return false, p.join(ctx, ledger.InSlotQueue, place, reason)
}

func (p *passage) checkThrottle(ctx context.Context) (bool, error) {
	if p.run.Flow.Throttle == "" || p.version.Settings.Flow.Throttle == nil {
		return true, nil
	}
	return false, p.joinThrottle(ctx, ledger.InThrottleQueue)
}

func (p *passage) joinThrottle(ctx context.Context, stage ledger.Stage) error {
	throttle := p.version.Settings.Flow.Throttle
	reason := fmt.Sprintf("Queued for its turn under the throttle of %d in %s", throttle.Limit, times.FormatDuration(throttle.Per))
	return p.join(ctx, stage, ledger.Place{Interval: throttle.Interval()}, reason)
}

// join parks the run in the queue of a stage, from which only the queue's dispatcher moves it on.
func (p *passage) join(ctx context.Context, stage ledger.Stage, place ledger.Place, reason string) error {
	run := p.run
	run.Stage = stage
	queue := runstate.QueueAt(run, stage)
	if !run.AnswerBy.IsZero() {
		waits, err := mustWait(ctx, p.admitter.DB.Store, queue, place, p.now)
		if err != nil {
			return err
		}
		if waits {
			run.AnswerBy = time.Time{}
		}
	}
	if run.Flow.QueuedAt.IsZero() {
		closed, err := p.closedPeriod(ctx)
		if err != nil {
			return err
		}
		run.Flow.QueuedAt = p.now
		run.Flow.ExcusedUntil = closed.Until
	}
	run.Flow.InFront = place.OnLimit == workflow.Skip || place.OnLimit == workflow.Replace
	p.batch.Add(ledger.Put(ledger.PlaceKey(queue, run), &place))
	runstate.RequestDispatch(p.batch, queue, p.now)
	p.park(engine.Queued, reason, run.Flow.GiveUpAt, wake.Timeout)
	return nil
}

// mustWait says whether a run that joins the queue now will not be let through at once, so that its caller is not kept waiting.
func mustWait(ctx context.Context, s store.Store, queue string, place ledger.Place, now time.Time) (bool, error) {
	if place.Limit > 0 && place.OnLimit != workflow.Queue {
		return false, nil
	}
	room := max(place.Limit, 1)
	ahead, err := s.Range(ctx, store.Range{Partition: queue, Prefix: ledger.PlacePrefix, Limit: room})
	if err != nil {
		return false, err
	}
	room -= len(ahead)
	if room == 0 {
		return true, nil
	}
	if place.Limit > 0 {
		slots, err := s.Range(ctx, store.Range{Partition: queue, Prefix: ledger.SlotPrefix, Limit: room})
		return len(slots) == room, err
	}
	head, _, err := ledger.Get[ledger.Queue](ctx, s, store.Key{Partition: queue, Sort: ledger.Head})
	if err != nil {
		return false, err
	}
	return head.LastAt.Add(place.Interval).After(now), nil
}
