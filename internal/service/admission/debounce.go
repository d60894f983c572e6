package admission

import (
	"context"
	"fmt"
	"time"

	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/wake"
	"bide/internal/service/runstate"
)

func (p *passage) checkDebounce(context.Context) (bool, error) {
	if p.run.Flow.Debounce == "" {
		return true, nil
	}
	until := p.run.TriggeredAt.Add(p.version.Settings.Flow.Debounce.For)
	if !until.After(p.now) {
		return true, nil
	}
	p.run.Stage = ledger.Debouncing
	reason := fmt.Sprintf("Queued until %s, unless a newer trigger with the same key takes its place", p.format(until))
	p.park(engine.Queued, reason, until, wake.Wait)
	return false, nil
}

// supersede makes a new run the newest of its debounce key. It cancels the one before if that is still debouncing, which a pause does not end.
func (p *passage) supersede(ctx context.Context) error {
	db := p.admitter.DB
	key := ledger.DebounceKey(p.run.Workflow, p.run.Flow.Debounce)
	newest, version, err := ledger.Get[ledger.Dedupe](ctx, db.Store, key)
	if err != nil {
		return err
	}
	until := p.now.Add(p.version.Settings.Flow.Debounce.For)
	p.batch.AddExpiring(ledger.Put(key, &ledger.Dedupe{Run: p.run.ID, Until: until}).If(version), until.Add(time.Hour))
	if !newest.Until.After(p.now) {
		return nil
	}
	older, err := ledger.GetRun(ctx, db.Store, newest.Run)
	if err != nil {
		return err
	}
	if older != nil && older.Stage == ledger.Debouncing && !older.Status.Ended() {
		older.Cancel = "Cancelled by debounce: run " + p.run.ID + " took its place"
		runstate.Wake(p.batch, older, p.now)
	}
	return nil
}
