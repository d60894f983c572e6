package admission

import (
	"context"

	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/txn"
)

// deliveryKey is the item on which deliveries with one key race, as it was read. It is zero for a delivery without a key.
type deliveryKey struct {
	item    store.Key
	version store.Version
	// earlierRun, unless empty, is the run of a delivery that came first.
	earlierRun string
}

func (a *Admitter) findKey(ctx context.Context, workflow, text string) (deliveryKey, error) {
	if text == "" {
		return deliveryKey{}, nil
	}
	item := ledger.DedupeKey(workflow, text)
	earlier, version, err := ledger.Get[ledger.Dedupe](ctx, a.DB.Store, item)
	if err != nil {
		return deliveryKey{}, err
	}
	key := deliveryKey{item: item, version: version}
	if earlier.Until.After(a.DB.Now()) {
		key.earlierRun = earlier.Run
	}
	return key, nil
}

// take makes the run the key's. The commit fails if another delivery has taken it since it was read.
func (k deliveryKey) take(b *txn.Batch, run *ledger.Run) {
	if k.item == (store.Key{}) {
		return
	}
	until := run.TriggeredAt.Add(txn.DedupeWindow)
	b.AddExpiring(ledger.Put(k.item, &ledger.Dedupe{Run: run.ID, Until: until}).If(k.version), until)
}

// EarlierRun returns the run that a delivery with that id has started, or "".
func (a *Admitter) EarlierRun(ctx context.Context, workflow, deliveryID string) (string, error) {
	key, err := a.findKey(ctx, workflow, deliveryID)
	return key.earlierRun, err
}
