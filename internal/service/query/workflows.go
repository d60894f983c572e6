package query

import (
	"context"
	"errors"
	"strconv"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/catalog"
	"bide/internal/service/search"
	"bide/internal/service/trigger"
	"bide/internal/service/txn"
)

// Directory shows workflows and calendars.
type Directory struct {
	DB       *txn.DB
	Catalog  catalog.Catalog
	Finder   *search.Finder
	Triggers trigger.Kind
}

// Show returns a workflow that has been read.
func (dir Directory) Show(ctx context.Context, d *catalog.Definition) (apitypes.Workflow, error) {
	shown := apitypes.Workflow{
		Name:        d.Name,
		Description: d.Current.Description,
		Version:     d.Version,
		Enabled:     !d.Disabled,
		Paused:      d.Paused,
		Trigger:     d.Current.Trigger.Kind(),
		Timezone:    d.Current.Zone.String(),
		Problem:     d.Current.Flaw,
		Document:    d.Current.Source,
		Compiled:    d.Current,
	}
	delay := d.Current.Settings.DelayedStart
	closed, err := dir.Catalog.Calendars.Closure(ctx, delay, dir.DB.Now())
	switch {
	case err != nil:
		return shown, err
	case delay == nil:
		shown.DelayedStartStatus = "none"
	case !closed.Holds():
		shown.DelayedStartStatus = "inactive"
	default:
		shown.DelayedStartStatus = "active"
		if delay.Always == 0 && closed.Trouble == "" {
			shown.DelayedStartUntil = closed.Until
		}
	}
	err = dir.Triggers.Describe(ctx, d, &shown)
	return shown, err
}

// Workflow returns a workflow at its current version.
func (dir Directory) Workflow(ctx context.Context, name string) (apitypes.Workflow, error) {
	d, err := dir.Catalog.Workflows.Existing(ctx, name)
	if err != nil {
		return apitypes.Workflow{}, err
	}
	return dir.Show(ctx, d)
}

// Workflows lists workflows by name, without their documents.
func (dir Directory) Workflows(ctx context.Context, after string, limit int) (apitypes.List[apitypes.Workflow], error) {
	list := apitypes.EmptyList[apitypes.Workflow]()
	names, next, err := dir.names(ctx, ledger.Directory, after, limit)
	if err != nil {
		return list, err
	}
	for _, name := range names {
		shown, err := dir.Workflow(ctx, name.Sort)
		if errors.Is(err, refuse.ErrNotFound) {
			continue // its apply has failed, or it has just been deleted
		}
		if err != nil {
			return list, err
		}
		shown.Document = ""
		list.Items = append(list.Items, shown)
	}
	list.Next = next
	return list, nil
}

// names returns a part of a partition whose sort keys are names.
func (dir Directory) names(ctx context.Context, partition, after string, limit int) (items []store.Item, next string, err error) {
	if after != "" && !workflow.ValidName(after) {
		return nil, "", refuse.ErrBadAfter
	}
	items, err = dir.DB.Store.Range(ctx, store.Range{Partition: partition, After: after, Limit: limit + 1})
	if err != nil || len(items) <= limit {
		return items, "", err
	}
	return items[:limit], items[limit-1].Sort, nil
}

// HeldCount counts a workflow's held runs, up to apitypes.MaxCount.
func (dir Directory) HeldCount(ctx context.Context, name string) (int, error) {
	count := 0
	for shard := 0; shard < ledger.Shards && count < apitypes.MaxCount; shard++ {
		items, err := dir.DB.Store.Range(ctx, store.Range{Partition: ledger.HeldPartition(name, shard), Limit: apitypes.MaxCount - count})
		if err != nil {
			return 0, err
		}
		count += len(items)
	}
	return count, nil
}

// Version returns one version with its document, also of a deleted workflow.
func (dir Directory) Version(ctx context.Context, name string, number int) (apitypes.Version, error) {
	d, err := dir.Catalog.Workflows.LookUp(ctx, name)
	if err != nil {
		return apitypes.Version{}, err
	}
	if number < 1 || number > d.Version {
		return apitypes.Version{}, refuse.Errorf(refuse.ErrNotFound, "workflow %.80q has no version %d", name, number)
	}
	return dir.version(ctx, name, number)
}

func (dir Directory) version(ctx context.Context, name string, number int) (apitypes.Version, error) {
	stored, err := dir.Catalog.Workflows.Version(ctx, name, number)
	if err != nil {
		return apitypes.Version{}, err
	}
	return apitypes.Version{Version: number, CreatedAt: apitypes.Shown(stored.At), By: stored.By, Document: stored.Source}, nil
}

// Versions lists a workflow's versions below a number, or with 0 all, newest first and without their documents.
func (dir Directory) Versions(ctx context.Context, name string, below, limit int) (apitypes.List[apitypes.Version], error) {
	list := apitypes.EmptyList[apitypes.Version]()
	d, err := dir.Catalog.Workflows.LookUp(ctx, name)
	if err != nil {
		return list, err
	}
	if d.Version == 0 {
		return list, refuse.Errorf(refuse.ErrNotFound, "there is no workflow %.80q", name)
	}
	number := d.Version
	if below > 0 {
		number = min(number, below-1)
	}
	for ; number > 0 && len(list.Items) < limit; number-- {
		version, err := dir.version(ctx, name, number)
		if err != nil {
			return list, err
		}
		version.Document = ""
		list.Items = append(list.Items, version)
	}
	if number > 0 {
		list.Next = strconv.Itoa(number + 1)
	}
	return list, nil
}
