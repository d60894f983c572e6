package ledger

import (
	"time"

	"bide/internal/seam/store"
)

// ReceiptKey is that of a Receipt. The name is hashed, since it holds the caller's data.
func ReceiptKey(name string) store.Key {
	return store.Key{Partition: "receipt/" + Digest(name), Sort: Head}
}

// Receipt is what a request with an idempotency key has made.
type Receipt struct {
	// Request is a digest of what was asked for.
	Request string    `cbor:"1,keyasint"`
	At      time.Time `cbor:"2,keyasint"`
	// Made lists the ids of the runs or the job.
	Made []string `cbor:"3,keyasint,omitempty"`
	// Salt is one of the things that a new token's secret is made from. The others are not stored.
	Salt []byte `cbor:"4,keyasint,omitempty"`
}
