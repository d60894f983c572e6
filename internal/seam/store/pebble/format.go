package pebble

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"time"

	"bide/internal/seam/store"
	"bide/internal/seam/store/rules"
)

// format names the layout in this file. Any change to the layout needs a new one.
const format = "1"

// The first byte of a Pebble key. Names hold no NUL, so ending them with one keeps their order.
const (
	dueSpace    = 'd' // time, partition, NUL, sort
	expirySpace = 'e' // time, partition, NUL, sort
	formatSpace = 'f' // nothing more
	groupSpace  = 'g' // index, group, NUL, partition, NUL, sort
	itemSpace   = 'i' // partition, NUL, sort; the value is a record
	// A Bide that does not know this key passes over it.
	garbageSpace = 'w' // nothing more; the value is a timePrefix
)

const (
	timePrefixLen = 1 + 8
	signBit       = 1 << 63
)

func appendKey(b []byte, key store.Key) []byte {
	return append(append(append(b, key.Partition...), 0), key.Sort...)
}

func parseKey(b []byte) store.Key {
	partition, sort, _ := strings.Cut(string(b), "\x00")
	return store.Key{Partition: partition, Sort: sort}
}

func itemKey(key store.Key) []byte {
	b := make([]byte, 0, len(key.Partition)+len(key.Sort)+2)
	return appendKey(append(b, itemSpace), key)
}

// timePrefix starts the keys of the millisecond in which at lies.
func timePrefix(space byte, at time.Time) []byte {
	return binary.BigEndian.AppendUint64(append(make([]byte, 0, 64), space), uint64(at.UnixMilli())^signBit)
}

// timeKey is an item's key in the due or expiry index, or nil if it has none.
func timeKey(space byte, at time.Time, key store.Key) []byte {
	if at.IsZero() {
		return nil
	}
	return appendKey(timePrefix(space, at), key)
}

func parseTimeKey(b []byte) store.DueEntry {
	millis := int64(binary.BigEndian.Uint64(b[1:]) ^ signBit)
	return store.DueEntry{At: time.UnixMilli(millis).UTC(), Key: parseKey(b[timePrefixLen:])}
}

func groupPrefix(index store.Index, group string) []byte {
	return append(append(append(make([]byte, 0, 96), groupSpace, byte(index)), group...), 0)
}

// groupKey is an item's key in a listing index, or nil if it has none.
func groupKey(index store.Index, group string, key store.Key) []byte {
	if group == "" {
		return nil
	}
	return appendKey(groupPrefix(index, group), key)
}

// justAfter returns the least key that is greater than key.
func justAfter(key []byte) []byte { return append(key, 0) }

// endOf returns a key beyond all that continue prefix with UTF-8, which never holds 0xff.
func endOf(prefix []byte) []byte { return append(bytes.Clone(prefix), 0xff) }

// A record is four 64-bit numbers (version, due, expires, sweeps), each group ended by NUL, and the value.
const recordNumbersLen = 4 * 8

// appendRecordHead appends all of the item's record but the value.
func appendRecordHead(b []byte, item *store.Item) []byte {
	b = binary.BigEndian.AppendUint64(b, uint64(item.Version))
	b = binary.BigEndian.AppendUint64(b, uint64(item.Due.UnixMilli()))
	b = binary.BigEndian.AppendUint64(b, uint64(item.Expires.UnixMilli()))
	b = binary.BigEndian.AppendUint64(b, uint64(item.Sweeps))
	for _, group := range item.Groups {
		b = append(append(b, group...), 0)
	}
	return b
}

// parseRecord returns an item whose Value is still a part of record.
func parseRecord(key store.Key, record []byte) (store.Item, error) {
	if len(record) < recordNumbersLen+store.Indexes {
		return store.Item{}, fmt.Errorf("the record of %q is cut short", key)
	}
	number := func(i int) int64 { return int64(binary.BigEndian.Uint64(record[8*i:])) }
	item := store.Item{
		Key:     key,
		Version: store.Version(number(0)),
		Due:     time.UnixMilli(number(1)).UTC(),
		Expires: time.UnixMilli(number(2)).UTC(),
		Sweeps:  int(number(3)),
		Value:   record[recordNumbersLen:],
	}
	for i := range item.Groups {
		var group []byte
		group, item.Value, _ = bytes.Cut(item.Value, []byte{0})
		item.Groups[i] = string(group)
	}
	return item, nil
}

// stored returns the item as a commit leaves it.
func stored(item store.Item, version store.Version) store.Item {
	item.Version = version
	item.Due = rules.RoundUp(item.Due)
	item.Expires = rules.RoundUp(item.Expires)
	return item
}
