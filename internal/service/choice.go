package service

import (
	"context"
	"strconv"
	"time"

	"bide/internal/base/times"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
)

// MaxCount is where counting stops, since no counter is shared by all of a workflow's runs.
const MaxCount = 1000

var occasions = map[ledger.Occasion]string{
	ledger.DelayRemoved: "its delayed start was removed",
	ledger.Disabled:     "its workflow was disabled",
	ledger.Deleted:      "its workflow was deleted",
	ledger.Unpaused:     "its workflow was unpaused",
}

// decisionFor returns the first decision since a run was held that concerns such a hold, or the zero one.
func (d *definition) decisionFor(hold *ledger.Hold) ledger.Decision {
	notMeant := ledger.Unpaused
	if hold.Until.IsZero() {
		notMeant = ledger.DelayRemoved
	}
	for _, decision := range d.Decisions[min(max(hold.Decisions-d.Forgotten, 0), len(d.Decisions)):] {
		if decision.On != notMeant {
			return decision
		}
	}
	return ledger.Decision{}
}

// decide stores a decision in the head, where each held run looks before it starts, and has a job wake them.
func (s *Service) decide(ctx context.Context, b *batch, d *definition, decision ledger.Decision) error {
	s.addJob(b, &ledger.Job{Action: ledger.WakeHeld, Status: ledger.JobRunning, Filter: ledger.Filter{Workflow: d.name}}, 0)
	return s.addDecision(ctx, d, decision)
}

// staleHead bounds the time from reading a workflow's head to storing a hold that counts its decisions.
const staleHead = time.Hour

// addDecision also forgets the decisions that were made well before every held run was triggered, since each trigger reads the head.
func (s *Service) addDecision(ctx context.Context, d *definition, decision ledger.Decision) error {
	decision.At = s.now()
	oldest := firstID(decision.At)
	for shard := range ledger.Shards {
		first, err := s.store.Range(ctx, store.Range{Partition: ledger.HeldPartition(d.name, shard), Limit: 1})
		if err != nil {
			return err
		}
		if len(first) > 0 {
			oldest = min(oldest, first[0].Sort)
		}
	}
	needless := 0
	for i, old := range d.Decisions {
		if !old.At.IsZero() && firstID(old.At.Add(staleHead)) < oldest {
			needless = i + 1
		}
	}
	d.Decisions, d.Forgotten = append(d.Decisions[needless:], decision), d.Forgotten+needless
	return nil
}

// HeldCount counts a workflow's held runs, up to MaxCount.
func (s *Service) HeldCount(ctx context.Context, name string) (int, error) {
	count := 0
	for shard := 0; shard < ledger.Shards && count < MaxCount; shard++ {
		items, err := s.store.Range(ctx, store.Range{Partition: ledger.HeldPartition(name, shard), Limit: MaxCount - count})
		if err != nil {
			return 0, err
		}
		count += len(items)
	}
	return count, nil
}

// changeDelay holds a new version to the rules for editing a delayed start.
func (s *Service) changeDelay(ctx context.Context, b *batch, d *definition, next *workflow.DelayedStart, held ledger.Choice) error {
	old, now := d.current.Settings.DelayedStart, s.now()
	if old != nil && next == nil {
		return s.chooseForHeld(ctx, b, d, ledger.Decision{Choice: held, On: ledger.DelayRemoved}, "removing the delayed start "+old.Name)
	}
	until, active := old.HoldsUntil(now)
	if !active || old.Window == nil {
		return nil
	}
	if changed := old.ChangeBesidesEnd(next); changed != "" {
		return errorf(ErrRefused, "the delayed start %s is active until %s, and until then only its end can change, not its %s; or remove it first",
			old.Name, times.FormatTimeFrom(until, now, d.current.Zone), changed)
	}
	_, holdsNow := next.HoldsUntil(now)
	if _, heldUntilNow := next.HoldsUntil(now.Add(-time.Nanosecond)); !holdsNow && !heldUntilNow {
		return errorf(ErrRefused, "the delayed start %s is active, so its end cannot move into the past; to end it now, remove it", old.Name)
	}
	return nil
}

// chooseForHeld takes the choice for held runs, or refuses a change that needs one and has none.
func (s *Service) chooseForHeld(ctx context.Context, b *batch, d *definition, decision ledger.Decision, change string) error {
	switch decision.Choice {
	case ledger.RunNow, ledger.Never:
		return s.decide(ctx, b, d, decision)
	case ledger.RunAtEnd:
		return nil
	case "":
	default:
		return errorf(ErrInvalid, "held is %.40q, but it must be run_now, run_at_end or never", decision.Choice)
	}
	count, err := s.HeldCount(ctx, d.name)
	if err != nil {
		return err
	}
	if closed, err := s.closure(ctx, d.current.Settings.DelayedStart, s.now()); err != nil || count == 0 && closed.until.IsZero() {
		return err
	}
	held := strconv.Itoa(count)
	if count == MaxCount {
		held = "1,000+"
	}
	return errorf(ErrRefused, "%s needs a choice for the held runs (%s now); set held to run_now, run_at_end or never", change, held)
}

// Pause holds every newly triggered run of a workflow until Unpause.
func (s *Service) Pause(ctx context.Context, name string) (Workflow, error) {
	return s.changeHead(ctx, name, "workflow.pause", "", func(_ *batch, d *definition) error {
		d.Paused = true
		return nil
	})
}

// Unpause ends a pause. The runs that it held go on to the delayed start, or are cancelled.
func (s *Service) Unpause(ctx context.Context, name string, held ledger.Choice) (Workflow, error) {
	return s.changeHead(ctx, name, "workflow.unpause", string(held), func(b *batch, d *definition) error {
		switch {
		case held != "" && held != ledger.RunNow && held != ledger.Never:
			return errorf(ErrInvalid, "held is %.40q, but it must be run_now or never", held)
		case d.Paused && held == "":
			return errorf(ErrRefused, "unpausing workflow %s needs a choice for the runs that the pause has held; set held to run_now or never", name)
		case d.Paused:
			d.Paused = false
			return s.decide(ctx, b, d, ledger.Decision{Choice: held, On: ledger.Unpaused})
		}
		return nil
	})
}
