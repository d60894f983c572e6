package service

import (
	"context"
	"time"

	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/store"
)

// addVersion appends to a subject's log, and makes the version's delivery due. It returns the version's id.
func (s *Service) addVersion(b *batch, subject engine.Subject, last string, data []byte, pending *ledger.Pending, now time.Time) string {
	id := s.chance.idAfter(last, now)
	version := ledger.Put(ledger.InSubject(subject, ledger.VersionPrefix+id), &ledger.SubjectVersion{At: now, Data: data, Hidden: pending.Hidden})
	// A record's version gets its expiry once it is delivered, however late that is.
	if subject.Kind == engine.EventSubject {
		version.Expires = now.Add(versionRetention)
	}
	b.add(version)
	b.addDue(ledger.Put(ledger.InSubject(subject, ledger.PendingPrefix+id), pending), now)
	return id
}

type subjectVersion struct {
	id string
	*ledger.SubjectVersion
}

func (s *Service) versionsAfter(ctx context.Context, subject engine.Subject, after string, limit int) ([]subjectVersion, error) {
	items, err := s.store.Range(ctx, store.Range{
		Partition: ledger.SubjectPartition(subject), Prefix: ledger.VersionPrefix, After: ledger.VersionPrefix + after, Limit: limit,
	})
	versions := make([]subjectVersion, len(items))
	for i := 0; err == nil && i < len(items); i++ {
		versions[i].id = items[i].Sort[len(ledger.VersionPrefix):]
		versions[i].SubjectVersion, err = ledger.Decode[ledger.SubjectVersion](items[i])
	}
	if err != nil {
		return nil, err
	}
	return versions, nil
}
