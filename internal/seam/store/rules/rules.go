// Package rules holds the parts of the store contract that no database decides,
// so that every store refuses the same calls and rounds times alike.
package rules

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
	"unicode/utf8"

	"bide/internal/seam/store"
)

// MaxNameBytes bounds each part of a key, and the name of a group.
const MaxNameBytes = 1000

// NewVersion returns the nonce for a commit.
func NewVersion() store.Version {
	return max(store.Version(rand.Uint64()), store.Absent+1)
}

// RoundUp returns the time as a store keeps it.
func RoundUp(t time.Time) time.Time {
	return t.Add(time.Millisecond - 1).Truncate(time.Millisecond).UTC()
}

// DueStart returns the same place in the due index, at a whole millisecond.
func DueStart(after store.DueEntry) store.DueEntry {
	at := RoundUp(after.At)
	if !at.Equal(after.At) {
		return store.DueEntry{At: at}
	}
	return store.DueEntry{At: at, Key: after.Key}
}

// CheckKey says why no item can have the key, if none can.
func CheckKey(key store.Key) error {
	if err := checkName("partition key", key.Partition); err != nil {
		return err
	}
	return checkName("sort key", key.Sort)
}

// CheckCommit says why the writes cannot be one commit, if they cannot.
func CheckCommit(writes []store.Write) error {
	seen := make(map[store.Key]bool, len(writes))
	atomic := 0
	for i := range writes {
		w := &writes[i]
		if err := checkWrite(w); err != nil {
			return err
		}
		if seen[w.Key] {
			return fmt.Errorf("the commit names the item %q twice", w.Key)
		}
		seen[w.Key] = true
		if !w.Ahead {
			atomic++
		}
	}
	if atomic > store.MaxAtomicWrites {
		return fmt.Errorf("the commit has %d atomic writes, but at most %d fit", atomic, store.MaxAtomicWrites)
	}
	return nil
}

// CheckRange says why the range cannot be read, if it cannot.
func CheckRange(r store.Range) error {
	if err := checkName("partition key", r.Partition); err != nil {
		return err
	}
	if err := checkTexts("bound of the range", r.Prefix, r.After); err != nil {
		return err
	}
	return CheckLimit(r.Limit)
}

// CheckListing says why the listing cannot be read, if it cannot.
func CheckListing(l store.Listing) error {
	if l.Index < 0 || l.Index >= store.Indexes {
		return fmt.Errorf("the index is %d, but must be from 0 to %d", l.Index, store.Indexes-1)
	}
	if err := checkName("group", l.Group); err != nil {
		return err
	}
	if err := checkTexts("bound of the listing", l.Below, l.From); err != nil {
		return err
	}
	return CheckLimit(l.Limit)
}

// CheckLimit refuses a limit that is not positive.
func CheckLimit(limit int) error {
	if limit <= 0 {
		return fmt.Errorf("the limit is %d, but must be positive", limit)
	}
	return nil
}

func checkWrite(w *store.Write) error {
	if w.Op < store.OpPut || w.Op > store.OpCheck {
		return fmt.Errorf("the write of %q has the unknown op %d", w.Key, w.Op)
	}
	if err := CheckKey(w.Key); err != nil {
		return err
	}
	return checkTexts("group", w.Groups[:]...)
}

func checkName(what, name string) error {
	if name == "" {
		return fmt.Errorf("the %s is empty", what)
	}
	return checkTexts(what, name)
}

func checkTexts(what string, texts ...string) error {
	for _, text := range texts {
		if len(text) > MaxNameBytes {
			return fmt.Errorf("the %s has %d bytes, but at most %d fit", what, len(text), MaxNameBytes)
		}
		if !utf8.ValidString(text) || strings.IndexByte(text, 0) >= 0 {
			return fmt.Errorf("the %s is %q, but must be UTF-8 without NUL", what, text)
		}
	}
	return nil
}
