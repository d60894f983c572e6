package service

import (
	"context"
	"time"

	"bide/internal/base/value"
	"bide/internal/ledger"
	"bide/internal/seam/store"
)

// Idempotency makes a request that is repeated within 7 days get the first answer, and create nothing more.
type Idempotency struct {
	// Key is the caller's name for the request. An empty one asks for nothing.
	Key string
	// Credential is the caller's own secret. It lets a repeat learn a new token's secret, which is not stored.
	Credential string
}

type idempotencyKey struct{}

// WithIdempotency applies to a call of SendEvent, Bus, Rerun, Bulk, CreateToken or RotateToken.
func WithIdempotency(ctx context.Context, i Idempotency) context.Context {
	return context.WithValue(ctx, idempotencyKey{}, i)
}

func idempotencyOf(ctx context.Context) Idempotency {
	i, _ := ctx.Value(idempotencyKey{}).(Idempotency)
	return i
}

// receipt is a request's ledger.Receipt, as it was found or as it is to be stored.
type receipt struct {
	ledger.Receipt
	// repeated says that the request has been carried out before.
	repeated bool
	// key is zero if the request has no idempotency key.
	key     store.Key
	version store.Version
}

// findReceipt looks for an earlier request with the idempotency key in ctx. A key holds within a scope, which names
// the operation and its target. The request is a JSON value, and must be the same as the earlier one's.
func (s *Service) findReceipt(ctx context.Context, scope string, request any) (*receipt, error) {
	now := s.now()
	r := &receipt{Receipt: ledger.Receipt{At: now}}
	key := idempotencyOf(ctx).Key
	if key == "" {
		return r, nil
	}
	text, err := value.Encode(request)
	if err != nil {
		return nil, err
	}
	r.Request = ledger.Digest(string(text))
	r.key = ledger.ReceiptKey(ledger.Digest(scope) + key)
	earlier, version, err := ledger.Get[ledger.Receipt](ctx, s.store, r.key)
	if err != nil {
		return nil, err
	}
	r.version = version
	if version == store.Absent || !now.Before(receiptExpiry(earlier)) {
		return r, nil
	}
	if earlier.Request != r.Request {
		return nil, errorf(ErrKeyReused, "that Idempotency-Key was used for another request in the last 7 days; give each request a key of its own")
	}
	r.Receipt = *earlier
	r.repeated = true
	return r, nil
}

func receiptExpiry(r *ledger.Receipt) time.Time { return r.At.Add(dedupeWindow) }

func (r *receipt) keyed() bool { return r.key != store.Key{} }

// addReceipt notes what the batch makes. Of two requests with one key, the second's commit fails on it.
func (b *batch) addReceipt(r *receipt, made ...string) {
	if !r.keyed() {
		return
	}
	r.Made = made
	write := ledger.Put(r.key, &r.Receipt).If(r.version)
	write.Expires = receiptExpiry(&r.Receipt)
	b.add(write)
}
