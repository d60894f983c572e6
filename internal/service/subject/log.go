// Package subject keeps what runs wait for: records, events and callbacks.
//
// A change to a record, or an event, is appended to its subject's log, in the commit that makes its delivery due.
// Delivery only notes in the header of each watching run that there is news; the run then reads the log itself.
// A run subscribes before it first looks, so whatever the look misses is delivered to it.
package subject

import (
	"context"
	"strings"
	"time"

	"bide/internal/base/mask"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/txn"
)

const (
	// eventLife is how long an event counts for a run that has not reached its wait.
	eventLife = 30 * 24 * time.Hour
	// versionRetention is how long an event, or a version of a record that had watchers, is kept.
	versionRetention = eventLife + 24*time.Hour
)

// Step is the run for one of whose steps a subject is read or written.
type Step struct {
	Run     *ledger.Run
	Version *workflow.Workflow
	Machine *engine.Run
	// Batch is committed together with the step's result, so that what is added to it happens exactly once.
	Batch *txn.Batch
	Now   time.Time
}

// Recall tells the run's masker the credentials in data that the run has read.
func (s Step) Recall(data any, hidden []string) {
	s.Machine.Masker().Add(hidden...)
	s.Machine.Masker().Add(mask.Named(data)...)
}

// Subscribe stores, at once, that the step watches a record or an event.
func Subscribe(ctx context.Context, db *txn.DB, step Step, op *engine.StoreOp) error {
	_, err := db.Store.Commit(ctx, ledger.Put(ledger.WatcherKey(op.Look.Subject, step.Run.ID, op.Path), &ledger.Nothing{}))
	return err
}

// appendVersion adds a version after the subject's last, makes its delivery due, and returns its id. The caller
// writes the subject's head in the same commit. That makes ids rise in the order of their commits, so a run's cursor passes over none.
func appendVersion(db *txn.DB, b *txn.Batch, subject engine.Subject, last string, version *ledger.SubjectVersion, pending *ledger.Pending) string {
	id := db.IDs.NewAfter(last, version.At)
	write := ledger.Put(ledger.InSubject(subject, ledger.VersionPrefix+id), version)
	// A record's version gets its expiry once it is delivered, however late that is.
	if subject.Kind == engine.EventSubject {
		write.Expires = version.At.Add(versionRetention)
	}
	b.Add(write)
	b.AddDue(ledger.Put(ledger.InSubject(subject, ledger.PendingPrefix+id), pending), version.At)
	return id
}

type loggedVersion struct {
	id string
	*ledger.SubjectVersion
}

func versionsAfter(ctx context.Context, s store.Store, subject engine.Subject, after string, limit int) ([]loggedVersion, error) {
	items, err := s.Range(ctx, store.Range{
		Partition: ledger.SubjectPartition(subject), Prefix: ledger.VersionPrefix, After: ledger.VersionPrefix + after, Limit: limit,
	})
	if err != nil {
		return nil, err
	}
	versions := make([]loggedVersion, len(items))
	for i, item := range items {
		version, err := ledger.Decode[ledger.SubjectVersion](item)
		if err != nil {
			return nil, err
		}
		versions[i] = loggedVersion{id: strings.TrimPrefix(item.Sort, ledger.VersionPrefix), SubjectVersion: version}
	}
	return versions, nil
}
