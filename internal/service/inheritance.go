package service

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"strings"

	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/store"
)

// errChildAtWork means that an awaited child has not ended, so that what it will have done is not known yet.
var errChildAtWork = errors.New("a child is still at work")

// bequest gathers what an ended run hands on to the run that repeats it.
type bequest struct {
	service *Service
	run     *ledger.Run
	*ledger.Inheritance
}

// inheritanceFrom returns what a run and its children hand on. It adds to what the run was given
// itself, since it may have failed before some steps that an earlier one had done. That may be nil.
func (s *Service) inheritanceFrom(ctx context.Context, run *ledger.Run, given *ledger.Inheritance) (*ledger.Inheritance, error) {
	b := bequest{service: s, run: run, Inheritance: &ledger.Inheritance{
		FirstRun: cmp.Or(run.FirstRun, run.ID), Seed: run.Seed, FirstIDs: run.State.FirstIDs, Steps: map[string]ledger.Handover{},
	}}
	if given != nil {
		maps.Copy(b.Steps, given.Steps)
	}
	if err := ledger.ReadInherited(ctx, s.store, run, b.Steps); err != nil {
		return nil, err
	}
	if err := b.addKeysAndChildren(ctx); err != nil {
		return nil, err
	}
	if err := b.addEvents(ctx); err != nil {
		return nil, err
	}
	return b.Inheritance, b.addCallbacks(ctx)
}

func (b bequest) change(name string, change func(*ledger.Handover)) {
	handover := b.Steps[name]
	change(&handover)
	b.Steps[name] = handover
}

func (b bequest) addKeysAndChildren(ctx context.Context) error {
	version, err := b.service.compiled(ctx, b.run.Workflow, b.run.Version)
	if err != nil {
		return err
	}
	done, err := b.service.doneBy(ctx, b.run)
	if err != nil {
		return err
	}
	for path, use := range done.KeysToHandOn(version) {
		b.change(b.run.State.FirstPath(path), func(h *ledger.Handover) { h.Key = use })
	}
	for _, path := range done.Calls() {
		if err := b.addChild(ctx, b.run.State.FirstPath(path), done.Steps[path].Child); err != nil {
			return err
		}
	}
	return nil
}

func (b bequest) addChild(ctx context.Context, name, id string) error {
	b.change(name, func(h *ledger.Handover) { h.Started = id })
	child, err := ledger.GetRun(ctx, b.service.store, id)
	switch {
	case err != nil || child == nil || child.AwaitedAt == "":
		return err
	case !child.Status.Ended():
		return errChildAtWork
	}
	inheritance, err := b.service.inheritanceFrom(ctx, child, b.Steps[name].Child)
	b.change(name, func(h *ledger.Handover) { h.Child = inheritance })
	return err
}

func (b bequest) addEvents(ctx context.Context) error {
	state := &b.run.State
	return ledger.Entries(ctx, b.service.store, b.run.ID, 0, -1, state.Renamings.Before(func(_ int, e *engine.Entry) error {
		for _, record := range e.Lines {
			heard := record.Heard
			if heard == (engine.Heard{}) {
				continue
			}
			b.Steps[state.FirstPath(record.Path)] = ledger.Handover{Heard: heard, Answer: record.Data(), Hidden: record.Hidden}
			b.change(heard.Subject, func(h *ledger.Handover) { h.Heard.Event = max(h.Heard.Event, heard.Event) })
		}
		return nil
	}))
}

// addCallbacks also hands on the answers that came before their waits began.
func (b bequest) addCallbacks(ctx context.Context) error {
	callbacks := store.Range{Partition: b.run.Stored.Partition, Prefix: ledger.CallbackPrefix, Limit: pageSize}
	return ledger.Each(ctx, b.service.store, callbacks, func(item store.Item) error {
		callback, err := ledger.Decode[ledger.Callback](item)
		if err != nil {
			return err
		}
		name := strings.TrimPrefix(item.Sort, ledger.CallbackPrefix)
		if callback.Output != nil || callback.State == ledger.CallbackLost {
			b.Steps[name] = ledger.Handover{Answer: callback.Output, Lost: callback.State == ledger.CallbackLost}
		}
		return nil
	})
}

// doneBy digests the whole journal of an ended run.
func (s *Service) doneBy(ctx context.Context, run *ledger.Run) (*engine.Earlier, error) {
	return engine.ReadEarlier(&archive{ctx: ctx, service: s, run: run.ID}, run.State.Entries, run.State.Renamings)
}

// inherited returns one handover of a run, which is zero if there is none.
func (s *Service) inherited(ctx context.Context, run *ledger.Run, name string) (ledger.Handover, error) {
	if run.InheritedPages == 0 {
		return ledger.Handover{}, nil
	}
	page, _, err := ledger.Get[ledger.InheritedPage](ctx, s.store, run.InheritedKey(name))
	if err != nil {
		return ledger.Handover{}, err
	}
	return page.Steps[name], nil
}

// inherited returns what the step at path was handed.
func (w *Work) inherited(ctx context.Context, path string) (ledger.Handover, error) {
	return w.service.inherited(ctx, w.run, w.run.State.FirstPath(path))
}
