package service

import (
	"context"
	"fmt"
	"time"

	"bide/internal/base/times"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
)

// queueOf returns the partition of the queue that a run is in at a stage, or "".
func queueOf(run *ledger.Run, stage ledger.Stage) string {
	switch {
	case stage == ledger.InPaceQueue && run.Flow.Throttle != "":
		return ledger.QueuePartition(run.Workflow, "pace", run.Flow.Throttle)
	case stage == ledger.InSlotQueue && run.Flow.Concurrency != "":
		return ledger.QueuePartition(run.Workflow, "concurrency", run.Flow.Concurrency)
	case stage == ledger.InThrottleQueue && run.Flow.Throttle != "":
		return ledger.QueuePartition(run.Workflow, "throttle", run.Flow.Throttle)
	}
	return ""
}

// kick has a queue's dispatcher look again. It has no condition, so those who join and leave never conflict.
func (b *batch) kick(queue string, now time.Time) {
	b.addDue(ledger.Put(store.Key{Partition: queue, Sort: ledger.KickSort}, &ledger.Nothing{}), now)
}

// joinQueue puts the run in the queue of the stage that it has come to, if that control applies to it.
func (g gate) joinQueue(ctx context.Context) (bool, error) {
	run, flow := g.run, g.version.Settings.Flow
	queue := queueOf(run, run.Stage)
	var place ledger.Place
	var reason string
	switch {
	case queue != "" && run.Stage == ledger.InSlotQueue && flow.Concurrency != nil:
		place = ledger.Place{Limit: flow.Concurrency.Limit, OnLimit: flow.Concurrency.OnLimit}
		if !run.StartedAt.IsZero() || run.Source == ledger.FromRestart || run.AwaitedAt != "" {
			place.OnLimit = workflow.Queue // a resume, restart or awaited call neither is skipped nor replaces a newer run
		}
		reason = fmt.Sprintf("Queued for its turn under the concurrency limit of %d", place.Limit)
	case queue != "" && flow.Throttle != nil && (run.Stage == ledger.InThrottleQueue || run.Stage == ledger.InPaceQueue && g.needsPace()):
		place = ledger.Place{Interval: flow.Throttle.Interval()}
		reason = fmt.Sprintf("Queued for its turn under the throttle of %d in %s", flow.Throttle.Limit, times.FormatDuration(flow.Throttle.Per))
	default:
		run.Stage++
		return true, nil
	}
	if !run.AnswerBy.IsZero() {
		waits, err := g.service.mustWait(ctx, queue, place, g.now)
		if err != nil {
			return false, err
		}
		if waits {
			run.AnswerBy = time.Time{}
		}
	}
	if run.Flow.QueuedAt.IsZero() {
		closed, err := g.binding(ctx)
		if err != nil {
			return false, err
		}
		run.Flow.QueuedAt, run.Flow.ExcusedUntil = g.now, closed.until
	}
	run.Flow.InFront = place.OnLimit == workflow.Skip || place.OnLimit == workflow.Replace
	g.batch.add(ledger.Put(ledger.PlaceKey(queue, run), &place))
	g.batch.kick(queue, g.now)
	return g.park(engine.Queued, reason, run.Flow.GiveUpAt, wake.Timeout), nil
}

// needsPace says whether a slot that the run held while it waited for the throttle would be missed by another run.
func (g gate) needsPace() bool {
	keys, concurrency := g.run.Flow, g.version.Settings.Flow.Concurrency
	return keys.Concurrency != "" && (concurrency.OnLimit != workflow.Queue || keys.Throttle != sharedKey && keys.Throttle != keys.Concurrency)
}

// mustWait says whether a run that joins the queue now will not be let through at once, so that its caller is not kept waiting.
func (s *Service) mustWait(ctx context.Context, queue string, place ledger.Place, now time.Time) (bool, error) {
	ahead, err := s.store.Range(ctx, store.Range{Partition: queue, After: ledger.KickSort, Limit: max(place.Limit, 1)})
	if err != nil || place.Limit > 0 {
		return len(ahead) == place.Limit && place.OnLimit == workflow.Queue, err
	}
	head, _, err := ledger.Get[ledger.Queue](ctx, s.store, store.Key{Partition: queue, Sort: ledger.Head})
	return err == nil && (len(ahead) > 0 || head.LastAt.Add(place.Interval).After(now)), err
}

// leaveQueues gives up the run's place and its slot, in the commit that ends or holds it, so that none can leak.
func (b *batch) leaveQueues(run *ledger.Run, now time.Time) {
	if queue := queueOf(run, run.Stage); queue != "" {
		b.add(store.Delete(ledger.PlaceKey(queue, run)))
		b.kick(queue, now)
	}
	if run.Flow.HasSlot {
		queue := queueOf(run, ledger.InSlotQueue)
		b.add(store.Delete(store.Key{Partition: queue, Sort: ledger.SlotPrefix + run.ID}))
		b.kick(queue, now)
	}
	run.Stage, run.Flow.HasSlot = ledger.Cleared, false
}
