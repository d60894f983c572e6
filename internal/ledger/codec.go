// Package ledger is what Bide keeps in a store: the keys, and the types whose
// field numbers are the stored format. A number is never reused or given a new meaning.
package ledger

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/fxamacker/cbor/v2"

	"bide/internal/seam/store"
)

// format is the first byte of every value.
const format = 1

// ErrNewerFormat means that a later version of Bide wrote the item.
var ErrNewerFormat = errors.New("the data was written by a newer version of Bide; upgrade to read it")

var (
	encoder, _ = cbor.EncOptions{Time: cbor.TimeRFC3339Nano}.UserBufferEncMode()
	// Text is read back as it was written, even where a header's bytes were not UTF-8.
	decoder, _ = cbor.DecOptions{MaxArrayElements: math.MaxInt32, MaxMapPairs: math.MaxInt32, UTF8: cbor.UTF8DecodeInvalid}.DecMode()
)

// Encode returns the stored form of one of this package's types.
func Encode[T any](v *T) []byte {
	encoded := bytes.NewBuffer(append(make([]byte, 0, 512), format))
	if err := encoder.MarshalToBuffer(v, encoded); err != nil {
		panic(fmt.Sprintf("%T cannot be stored: %v", v, err)) // a fault of the type, whatever the value
	}
	return encoded.Bytes()
}

// Decode reads an item's value.
func Decode[T any](item store.Item) (*T, error) {
	if len(item.Value) > 0 && item.Value[0] > format {
		return nil, ErrNewerFormat
	}
	v := new(T)
	if err := decoder.Unmarshal(item.Value[min(1, len(item.Value)):], v); err != nil {
		return nil, fmt.Errorf("reading %s %s: %w", item.Partition, item.Sort, err)
	}
	return v, nil
}

// Get reads an item. One that does not exist gives the zero T at version store.Absent.
func Get[T any](ctx context.Context, s store.Store, key store.Key) (*T, store.Version, error) {
	item, err := s.Get(ctx, key)
	if errors.Is(err, store.ErrNotFound) {
		return new(T), store.Absent, nil
	}
	if err != nil {
		return nil, store.Absent, err
	}
	v, err := Decode[T](item)
	return v, item.Version, err
}

// Require reads an item whose absence is a fault.
func Require[T any](ctx context.Context, s store.Store, key store.Key) (*T, error) {
	item, err := s.Get(ctx, key)
	if err != nil {
		return nil, fmt.Errorf("reading %s %s: %w", key.Partition, key.Sort, err)
	}
	return Decode[T](item)
}

// Put returns the write that stores v.
func Put[T any](key store.Key, v *T) store.Write {
	return store.Put(store.Item{Key: key, Value: Encode(v)})
}

// Each visits all the items of a range, reading Limit at a time.
func Each(ctx context.Context, s store.Store, r store.Range, visit func(store.Item) error) error {
	for {
		items, err := s.Range(ctx, r)
		if err != nil {
			return err
		}
		for _, item := range items {
			if err := visit(item); err != nil {
				return err
			}
		}
		if len(items) < r.Limit {
			return nil
		}
		r.After = items[len(items)-1].Sort
	}
}
