// Package trigger has the behaviour of each kind of trigger: what it stores when a workflow changes,
// what it shows, and how it turns what has happened into a request for a run. Package workflow declares their keys.
//
// What a kind stores shares the commit of the workflow's head, so it is never missing for an active workflow.
// It may be left over from a commit that failed, so whoever finds a workflow by it reads the head again.
package trigger

import (
	"context"
	"slices"

	"bide/internal/apitypes"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/admission"
	"bide/internal/service/catalog"
	"bide/internal/service/txn"
)

// Kind is one kind of trigger. Its methods are called for every workflow, also one with another kind of trigger.
type Kind interface {
	// Follow adds to the batch whatever must change together with a workflow's head.
	Follow(ctx context.Context, b *txn.Batch, change Change) error
	// Describe adds what the API shows of the trigger.
	Describe(ctx context.Context, d *catalog.Definition, shown *apitypes.Workflow) error
}

// Change is a workflow before and after it is applied, switched on or off, or deleted.
type Change struct{ Before, After *catalog.Definition }

// Register moves the workflow between the sets in which it is found, given those of a version. It joins
// them ahead of the commit, which needs no transaction.
func (c Change) Register(b *txn.Batch, setsOf func(*workflow.Workflow) []store.Key) {
	var before, after []store.Key
	if c.Before.Exists() {
		before = setsOf(c.Before.Current)
	}
	if c.After.Exists() {
		after = setsOf(c.After.Current)
	}
	for _, key := range before {
		if !slices.Contains(after, key) {
			b.Add(store.Delete(key))
		}
	}
	for _, key := range after {
		if !slices.Contains(before, key) {
			b.Add(ledger.Put(key, &ledger.Nothing{}).WrittenAhead())
		}
	}
}

// Kinds is itself a Kind, which stands for all of them.
type Kinds []Kind

// Follow implements Kind.
func (ks Kinds) Follow(ctx context.Context, b *txn.Batch, change Change) error {
	for _, kind := range ks {
		if err := kind.Follow(ctx, b, change); err != nil {
			return err
		}
	}
	return nil
}

// Describe implements Kind.
func (ks Kinds) Describe(ctx context.Context, d *catalog.Definition, shown *apitypes.Workflow) error {
	for _, kind := range ks {
		if err := kind.Describe(ctx, d, shown); err != nil {
			return err
		}
	}
	return nil
}

// Parts is what every kind is built from.
type Parts struct {
	DB       *txn.DB
	Catalog  catalog.Catalog
	Admitter *admission.Admitter
}
