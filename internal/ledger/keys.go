package ledger

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"

	"bide/internal/core/engine"
	"bide/internal/seam/store"
)

// A partition's name starts with its kind, which says who handles its due items.
const (
	RunKind    = "run"
	RecordKind = string(engine.RecordSubject)
	EventKind  = string(engine.EventSubject)
	JobKind    = "job"
	NoticeKind = "notice"
	DigestKind = "digest"
	MarkerKind = "markers"
)

// Kind returns a partition's kind and the rest of its name.
func Kind(key store.Key) (kind, name string) {
	kind, name, _ = strings.Cut(key.Partition, "/")
	return kind, name
}

// Head is the sort key of a partition's main item.
const Head = "head"

// The sort keys, and their prefixes, within a run's partition.
const (
	TriggerSort    = "trigger"
	ReplySort      = "reply"
	EntryPrefix    = "journal/"
	PagePrefix     = "page/"
	CallbackPrefix = "callback/"
	ChildPrefix    = "child/"
	CursorPrefix   = "cursor/"
)

// RunKey is that of a run's header.
func RunKey(id string) store.Key { return InRun(id, Head) }

// InRun is the key of another item of a run.
func InRun(id, sort string) store.Key { return store.Key{Partition: RunKind + "/" + id, Sort: sort} }

// EntrySort is the sort key of a journal's entry.
func EntrySort(number int) string { return EntryPrefix + padded(number) }

// CallbackKey is that of the callback of a run's step.
func CallbackKey(run, firstPath string) store.Key { return InRun(run, CallbackPrefix+firstPath) }

// ChildKey is where a child leaves its result for its parent's step.
func ChildKey(parent, path string) store.Key { return InRun(parent, ChildPrefix+path) }

// PageKey is that of a page of a loop's list.
func PageKey(run, list string, number int) store.Key {
	return InRun(run, PagePrefix+list+"/"+strconv.Itoa(number))
}

// CursorSort is where a run notes the last event of a subject that it consumed.
func CursorSort(subject engine.Subject) string {
	return CursorPrefix + Digest(SubjectPartition(subject))
}

// OwnWritesKey is where a run notes what it has written to a record.
func OwnWritesKey(run string, record engine.Subject) store.Key {
	return InRun(run, "wrote/"+Digest(SubjectPartition(record)))
}

// The prefixes within the partition of a record or of an event's name and key.
const (
	VersionPrefix = "version/"
	PendingPrefix = "pending/"
	WatcherPrefix = "watcher/"
)

// SubjectPartition holds a record or an event's name and key, with its versions and the runs that wait for it.
func SubjectPartition(s engine.Subject) string { return string(s.Kind) + "/" + s.Name + "/" + s.Key }

// InSubject is the key of one of a subject's items.
func InSubject(s engine.Subject, sort string) store.Key {
	return store.Key{Partition: SubjectPartition(s), Sort: sort}
}

// SubjectOf is the reverse of InSubject.
func SubjectOf(key store.Key) engine.Subject {
	kind, rest := Kind(key)
	name, subjectKey, _ := strings.Cut(rest, "/")
	return engine.Subject{Kind: engine.SubjectKind(kind), Name: name, Key: subjectKey}
}

// WatcherKey is that of a step's subscription.
func WatcherKey(s engine.Subject, run, path string) store.Key {
	return InSubject(s, WatcherPrefix+run+"/"+path)
}

// WorkflowKey is that of a workflow's head.
func WorkflowKey(name string) store.Key { return store.Key{Partition: "workflow/" + name, Sort: Head} }

// VersionKey is that of one version of a workflow.
func VersionKey(name string, version int) store.Key {
	return store.Key{Partition: WorkflowKey(name).Partition, Sort: VersionPrefix + padded(version)}
}

// Directory is the partition with an empty item for each workflow, under its name.
const Directory = "workflows"

// RecordTriggers is the partition with an empty item for each workflow that a type of record triggers.
func RecordTriggers(recordType string) string { return "triggers/record/" + recordType }

// EventTriggers is the same for the workflows whose patterns name an event's source.
func EventTriggers(source string) string { return "triggers/event/" + Digest(source) }

// AnyEventTriggers is the same for those whose patterns could match any source.
const AnyEventTriggers = "triggers/event"

// DedupeKey is where a delivery's first run is noted. The key is hashed, since it is the sender's data.
func DedupeKey(workflow, key string) store.Key {
	return store.Key{Partition: "dedupe/" + workflow + "/" + Digest(key), Sort: Head}
}

// Shards is how many partitions share a set that all of a workflow's runs write to.
const Shards = 16

// HeldPartition is one shard of the set of a workflow's held runs.
func HeldPartition(workflow string, shard int) string {
	return fmt.Sprintf("held/%s/%d", workflow, shard)
}

// HeldKey is a held run's place in that set.
func HeldKey(workflow, run string) store.Key {
	return store.Key{Partition: HeldPartition(workflow, ShardOf(run)), Sort: run}
}

// ShardOf spreads ids over the shards.
func ShardOf(id string) int { return int(crc32.ChecksumIEEE([]byte(id)) % Shards) }

// Digest is a short name for text that must not be stored as it is.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

// padded makes numbers sort as text.
func padded(number int) string {
	digits := strconv.Itoa(number)
	return "000000000"[min(len(digits), 9):] + digits
}
