package ledger

import (
	"math/rand/v2"
	"strconv"

	"bide/internal/seam/store"
)

// copies is how many partitions hold an item that every run reads, since one
// partition of DynamoDB serves only 3,000 reads a second. It is part of the stored format.
const copies = 8

// WithCopies returns the write, and those that keep its item's copies the same.
// They are one commit, so every copy has the item's version.
func WithCopies(w store.Write) []store.Write {
	writes := []store.Write{w}
	for n := 1; n < copies; n++ {
		item := w.Item
		item.Key = copyKey(w.Key, n)
		writes = append(writes, store.Put(item))
	}
	return writes
}

// AnyCopy returns a key at which to read or check an item that is written WithCopies.
func AnyCopy(key store.Key) store.Key { return copyKey(key, rand.IntN(copies)) }

func copyKey(key store.Key, n int) store.Key {
	if n > 0 {
		key.Partition += "/" + strconv.Itoa(n)
	}
	return key
}
