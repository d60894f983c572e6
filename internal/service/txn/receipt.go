package txn

import (
	"context"
	"time"

	"bide/internal/apitypes/refuse"
	"bide/internal/base/value"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/caller"
)

// DedupeWindow is how long a request's idempotency key, or a delivery's key, is remembered.
const DedupeWindow = 7 * 24 * time.Hour

// Receipt is a request's ledger.Receipt, as it was found or as it is to be stored.
type Receipt struct {
	ledger.Receipt
	// Repeated says that the request has been carried out before.
	Repeated bool

	// key is zero if the request has no idempotency key.
	key     store.Key
	version store.Version
}

// FindReceipt looks for an earlier request with the idempotency key in ctx. A key holds within a scope, which names
// the operation and its target. The request is a JSON value, and must be the same as the earlier one's.
func (db *DB) FindReceipt(ctx context.Context, scope string, request any) (*Receipt, error) {
	now := db.Now()
	r := &Receipt{Receipt: ledger.Receipt{At: now}}
	key := caller.IdempotencyOf(ctx).Key
	if key == "" {
		return r, nil
	}
	text, err := value.Encode(request)
	if err != nil {
		return nil, err
	}
	r.Request = ledger.Digest(string(text))
	r.key = ledger.ReceiptKey(ledger.Digest(scope) + key)

	earlier, version, err := ledger.Get[ledger.Receipt](ctx, db.Store, r.key)
	if err != nil {
		return nil, err
	}
	r.version = version
	if version == store.Absent || !now.Before(earlier.At.Add(DedupeWindow)) {
		return r, nil
	}
	if earlier.Request != r.Request {
		return nil, refuse.Errorf(refuse.ErrKeyReused, "that Idempotency-Key was used for another request in the last 7 days; give each request a key of its own")
	}
	r.Receipt = *earlier
	r.Repeated = true
	return r, nil
}

// ID is the same for every repeat of the request, and empty if that has no idempotency key.
func (r *Receipt) ID() string {
	if r.key == (store.Key{}) {
		return ""
	}
	return ledger.Digest(r.key.Partition + r.Request)
}

// AddReceipt notes the ids of what the batch makes. Of two requests with one key, the second's commit fails on it.
func (b *Batch) AddReceipt(r *Receipt, made ...string) {
	if r.key == (store.Key{}) {
		return
	}
	r.Made = made
	b.AddExpiring(ledger.Put(r.key, &r.Receipt).If(r.version), r.At.Add(DedupeWindow))
}
