package control

import (
	"context"
	"strconv"
	"time"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/base/times"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/bulk"
	"bide/internal/service/catalog"
	"bide/internal/service/ids"
	"bide/internal/service/query"
	"bide/internal/service/txn"
)

// staleHead bounds the time from reading a workflow's head to storing a hold that counts its decisions.
const staleHead = time.Hour

// choices takes the choices for a workflow's held runs. A decision is stored in the head, where each held run
// looks before it starts, so it holds at once for all of them, however long it takes to wake them.
type choices struct {
	db        *txn.DB
	calendars *catalog.Calendars
	directory query.Directory
}

// decide notes a decision, and has a job wake the held runs.
func (c choices) decide(ctx context.Context, b *txn.Batch, d *catalog.Definition, decision ledger.Decision) error {
	bulk.WakeHeld(c.db, b, d.Name)
	return c.note(ctx, d, decision)
}

// note also forgets the decisions that were made well before every held run was triggered, since each trigger reads the head.
func (c choices) note(ctx context.Context, d *catalog.Definition, decision ledger.Decision) error {
	decision.At = c.db.Now()
	oldestHeld := ids.First(decision.At)
	for shard := range ledger.Shards {
		first, err := c.db.Store.Range(ctx, store.Range{Partition: ledger.HeldPartition(d.Name, shard), Limit: 1})
		if err != nil {
			return err
		}
		if len(first) > 0 {
			oldestHeld = min(oldestHeld, first[0].Sort)
		}
	}
	needless := 0
	for i, old := range d.Decisions {
		if !old.At.IsZero() && ids.First(old.At.Add(staleHead)) < oldestHeld {
			needless = i + 1
		}
	}
	d.Decisions = append(d.Decisions[needless:], decision)
	d.Forgotten += needless
	return nil
}

// require takes the choice for held runs, or refuses a change that needs one and has none.
func (c choices) require(ctx context.Context, b *txn.Batch, d *catalog.Definition, decision ledger.Decision, change string) error {
	switch decision.Choice {
	case apitypes.RunNow, apitypes.Never:
		return c.decide(ctx, b, d, decision)
	case apitypes.RunAtEnd:
		return nil
	case "":
		return c.checkNoneHeld(ctx, d, change)
	}
	return refuse.Errorf(refuse.ErrInvalid, "held is %.40q, but it must be run_now, run_at_end or never", decision.Choice)
}

// checkNoneHeld also refuses while the delayed start is active, since a run could be held at any moment.
func (c choices) checkNoneHeld(ctx context.Context, d *catalog.Definition, change string) error {
	count, err := c.directory.HeldCount(ctx, d.Name)
	if err != nil {
		return err
	}
	closed, err := c.calendars.Closure(ctx, d.Current.Settings.DelayedStart, c.db.Now())
	if err != nil || count == 0 && !closed.Holds() {
		return err
	}
	held := strconv.Itoa(count)
	if count == apitypes.MaxCount {
		held = "1,000+"
	}
	return refuse.Errorf(refuse.ErrRefused, "%s needs a choice for the held runs (%s now); set held to run_now, run_at_end or never", change, held)
}

// changeDelay holds a new version to the rules for editing a delayed start.
func (c choices) changeDelay(ctx context.Context, b *txn.Batch, d *catalog.Definition, next *workflow.DelayedStart, held apitypes.Choice) error {
	old := d.Current.Settings.DelayedStart
	if old != nil && next == nil {
		return c.require(ctx, b, d, ledger.Decision{Choice: held, On: ledger.DelayRemoved}, "removing the delayed start "+old.Name)
	}
	now := c.db.Now()
	until, active := old.HoldsUntil(now)
	if !active || old.Window == nil {
		return nil
	}
	if changed := old.ChangeBesidesEnd(next); changed != "" {
		return refuse.Errorf(refuse.ErrRefused, "the delayed start %s is active until %s, and until then only its end can change, not its %s; or remove it first",
			old.Name, times.FormatTimeFrom(until, now, d.Current.Zone), changed)
	}
	_, holdsNow := next.HoldsUntil(now)
	_, heldUntilNow := next.HoldsUntil(now.Add(-time.Nanosecond))
	if !holdsNow && !heldUntilNow {
		return refuse.Errorf(refuse.ErrRefused, "the delayed start %s is active, so its end cannot move into the past; to end it now, remove it", old.Name)
	}
	return nil
}
