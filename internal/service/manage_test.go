package service_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/seam/store"
	"bide/internal/service"
)

// lateIndexes shows nothing in an index until a time.
type lateIndexes struct {
	store.Store
	until time.Time
}

func (s lateIndexes) List(ctx context.Context, l store.Listing) (store.Page, error) {
	if time.Now().Before(s.until) {
		return store.Page{}, nil
	}
	return s.Store.List(ctx, l)
}

func (s lateIndexes) Due(ctx context.Context, after store.DueEntry, until time.Time, limit int) ([]store.DueEntry, error) {
	if time.Now().Before(s.until) {
		return nil, nil
	}
	return s.Store.Due(ctx, after, until, limit)
}

func TestADeleteIsRefusedForALiveRunThatTheIndexesShowLate(t *testing.T) {
	withRig(t, func(r *rig) {
		r.apply(hooked + "steps: [{id: a, wait: {for: 1h}}]")
		id := r.post("w", nil)
		config := r.config
		config.Store, config.IndexLag = lateIndexes{config.Store, time.Now().Add(time.Second)}, 2*time.Second
		late := service.New(config)
		if err := late.Workflows.Delete(r.ctx, "w", apitypes.DeleteOptions{}); !errors.Is(err, refuse.ErrRefused) {
			r.Errorf("the delete got %v", err)
		}
		r.must(r.Runs.Cancel(r.ctx, id))
		r.must(late.Workflows.Delete(r.ctx, "w", apitypes.DeleteOptions{}))
	})
}
