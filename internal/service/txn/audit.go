package txn

import (
	"context"
	"time"

	"bide/internal/ledger"
	"bide/internal/service/caller"
)

// AuditRetention is how long the audit trail is kept.
const AuditRetention = 400 * 24 * time.Hour

// Audit adds an entry to the audit trail, in the commit of what it tells of. What Bide does by itself is not audited.
func (db *DB) Audit(ctx context.Context, b *Batch, action, subject, detail string) {
	actor := caller.Name(ctx)
	if actor == "" {
		return
	}
	now := db.Now()
	entry := &ledger.Audit{At: now, Actor: actor, Action: action, Subject: subject, Detail: detail}
	write := ledger.Put(ledger.AuditKey(db.IDs.New(now)), entry)
	write.Groups[ledger.All] = ledger.AuditGroup
	b.AddExpiring(write, now.Add(AuditRetention))
}
