package trigger

import (
	"context"
	"sync"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/base/value"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/admission"
	"bide/internal/service/catalog"
	"bide/internal/service/txn"
)

// Records starts runs when records change.
type Records struct{ Parts }

// Follow implements Kind. A workflow is found by its type of record.
func (Records) Follow(_ context.Context, b *txn.Batch, change Change) error {
	change.Register(b, func(w *workflow.Workflow) []store.Key {
		if w.Trigger.Record == nil {
			return nil
		}
		return []store.Key{{Partition: ledger.RecordTriggers(w.Trigger.Record.Type), Sort: w.Name}}
	})
	return nil
}

// Describe implements Kind.
func (Records) Describe(context.Context, *catalog.Definition, *apitypes.Workflow) error { return nil }

// OnChange admits a run of each workflow that a record's version triggers. The version's id makes a repeat a duplicate.
func (rs Records) OnChange(ctx context.Context, record engine.Subject, version string, pending *ledger.Pending) error {
	// Most types of record trigger nothing, so the version is read only once a workflow is found.
	read := sync.OnceValues(func() (recordChange, error) { return rs.readChange(ctx, record, version, pending) })
	set := store.Range{Partition: ledger.RecordTriggers(record.Name), Limit: txn.PageSize}
	return ledger.Each(ctx, rs.DB.Store, set, func(item store.Item) error {
		change, err := read()
		if err != nil || change.fields == nil {
			return err
		}
		d, err := rs.Catalog.Workflows.LookUp(ctx, item.Sort)
		if err != nil || !d.Active() {
			return err
		}
		on := d.Current.Trigger.Record
		if on == nil || on.Type != record.Name || !change.touches(on.Fields) {
			return nil
		}
		key := record.Name + "/" + record.Key
		_, err = rs.Admitter.AdmitNow(ctx, admission.Request{
			Definition:  d,
			Source:      apitypes.FromRecord,
			Trigger:     change.trigger(key),
			Credentials: pending.Hidden,
			DeliveryID:  "record/" + key + "/" + version,
			Depth:       pending.Depth,
			Since:       version,
		})
		return refuse.Ignore(err)
	})
}

// recordChange has no old fields if it creates the record, and no new ones if it deletes it.
type recordChange struct{ old, fields map[string]any }

func (rs Records) readChange(ctx context.Context, record engine.Subject, version string, pending *ledger.Pending) (recordChange, error) {
	stored, _, err := ledger.Get[ledger.SubjectVersion](ctx, rs.DB.Store, ledger.InSubject(record, ledger.VersionPrefix+version))
	if err != nil {
		return recordChange{}, err
	}
	fields, err := value.LoadObject(stored.Data)
	if err != nil {
		return recordChange{}, err
	}
	old, err := value.LoadObject(pending.Old)
	return recordChange{old: old, fields: fields}, err
}

func (c recordChange) touches(names []string) bool {
	return c.old == nil || engine.Changed(c.old, c.fields, names)
}

func (c recordChange) trigger(key string) map[string]any {
	// A nil map is not the null of JSON values.
	if c.old == nil {
		return map[string]any{"key": key, "record": c.fields, "old": nil}
	}
	return map[string]any{"key": key, "record": c.fields, "old": c.old}
}
