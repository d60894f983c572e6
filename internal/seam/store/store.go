// Package store is the contract between Bide and its databases. It keeps to
// what DynamoDB can do; storetest holds the suite that every store must pass.
package store

import (
	"context"
	"errors"
	"time"
)

// MaxAtomicWrites is how many writes of one commit may lack Ahead.
const MaxAtomicWrites = 32

var (
	// ErrNotFound means that no item has the key.
	ErrNotFound = errors.New("item not found")
	// ErrConflict means that a condition did not hold, so nothing atomic was written.
	ErrConflict = errors.New("the item changed meanwhile")
	// ErrFull means that a commit was refused, with nothing written, for lack of room.
	ErrFull = errors.New("the disk is nearly full")
)

// Key names an item. Both parts are non-empty UTF-8 of at most 1,000 bytes, without NUL.
type Key struct {
	Partition string `json:"partition"`
	Sort      string `json:"sort"`
}

// Version is the nonce of the commit that last wrote an item. Versions have no order.
type Version uint64

// Absent is the version of an item that does not exist.
const Absent Version = 0

// Index numbers the listing indexes, from 0 to Indexes-1.
type Index int

// Indexes is how many listing indexes there are.
const Indexes = 4

// Item is what a store holds. Its times are kept rounded up to the millisecond, and come back in UTC.
type Item struct {
	Key
	// Version is set by the store, and ignored in a write.
	Version Version
	// Value may be empty, or many megabytes long.
	Value []byte
	// Due, unless zero, enters the item in the due index.
	Due time.Time
	// Sweeps counts how often in a row the sweep has pushed Due back.
	Sweeps int
	// Groups enters the item in each listing index for which it names a group.
	// A group holds at most one item of a partition.
	Groups [Indexes]string
	// Expires, unless zero, lets the store delete the item at any time after it.
	// Until then the item stays readable, so callers check the time themselves.
	Expires time.Time
}

// Op is what a write does to its item.
type Op int

// The ops. A Check changes nothing, and only holds its condition.
const (
	OpPut Op = iota
	OpDelete
	OpCheck
)

// Write is one part of a commit.
type Write struct {
	Item
	Op Op
	// Conditional makes the commit fail unless the item is at version Expect.
	Conditional bool
	Expect      Version
	// Ahead lets a store apply this write on its own, before the atomic ones,
	// which costs half as much on DynamoDB. If it fails, the atomic writes are
	// not made; if they fail, it may stay.
	Ahead bool
	// Reserved lets a small put use the room that a nearly full disk keeps for deletes, as part of a removal.
	Reserved bool
}

// Put writes the item, whatever is there.
func Put(item Item) Write { return Write{Item: item} }

// Delete removes the item, if there is one.
func Delete(key Key) Write { return Write{Item: Item{Key: key}, Op: OpDelete} }

// Check holds a commit to the item being at that version.
func Check(key Key, version Version) Write {
	return Write{Item: Item{Key: key}, Op: OpCheck}.If(version)
}

// If makes the write depend on the item's version, which may be Absent.
func (w Write) If(version Version) Write {
	w.Conditional = true
	w.Expect = version
	return w
}

// WrittenAhead returns the write with Ahead set.
func (w Write) WrittenAhead() Write {
	w.Ahead = true
	return w
}

// Range selects the items of one partition whose sort key starts with Prefix
// and is greater than After, in byte order.
type Range struct {
	Partition, Prefix, After string
	// Limit must be positive. Fewer items than Limit means that there are no more.
	Limit int
}

// Listing selects the items of one group, by partition key in descending order.
type Listing struct {
	Index Index
	Group string
	// Below and From bound the partition key, exclusively and inclusively. Empty means no bound.
	Below, From string
	// Limit must be positive.
	Limit int
}

// Page is a part of a listing.
type Page struct {
	// Items are read consistently. One that has left the group is left out, so a page may be short.
	Items []Item
	// Next is the Below of the next page, or empty at the end.
	Next string
}

// DueEntry is a place in the due index, which is ordered by time and then by key.
type DueEntry struct {
	At  time.Time
	Key Key
}

// Store is safe for concurrent use. Get and Range see every commit that has
// returned, and none that a crash could still undo. The indexes may lag.
type Store interface {
	// Get returns the item, or ErrNotFound.
	Get(ctx context.Context, key Key) (Item, error)
	Range(ctx context.Context, r Range) ([]Item, error)
	// Commit applies the writes, which name distinct keys, atomically and
	// durably, and returns the version of every item that it put. After an
	// error other than ErrConflict they may or may not have been applied.
	Commit(ctx context.Context, writes ...Write) (Version, error)
	List(ctx context.Context, l Listing) (Page, error)
	// Due returns up to limit entries, earliest first, that come after the given
	// one and are due at or before until. An entry without a key stands just
	// before all entries of its time.
	Due(ctx context.Context, after DueEntry, until time.Time, limit int) ([]DueEntry, error)
}
