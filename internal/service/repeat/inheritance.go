package repeat

import (
	"cmp"
	"context"
	"maps"
	"strings"

	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/txn"
)

// heritage gathers what one ended run hands on to the run that repeats it.
type heritage struct {
	preparer Preparer
	run      *ledger.Run
	steps    map[string]ledger.Handover
}

// inheritanceFrom returns what a run and its children hand on. It adds to what the run was given
// itself, since it may have failed before some steps that an earlier one had done. That may be nil.
func (p Preparer) inheritanceFrom(ctx context.Context, run *ledger.Run, given *ledger.Inheritance) (*ledger.Inheritance, error) {
	h := heritage{preparer: p, run: run, steps: map[string]ledger.Handover{}}
	if given != nil {
		maps.Copy(h.steps, given.Steps)
	}
	if err := ledger.ReadInherited(ctx, p.DB.Store, run, h.steps); err != nil {
		return nil, err
	}
	if err := h.addKeysAndChildren(ctx); err != nil {
		return nil, err
	}
	if err := h.addEvents(ctx); err != nil {
		return nil, err
	}
	if err := h.addCallbacks(ctx); err != nil {
		return nil, err
	}
	return &ledger.Inheritance{FirstRun: cmp.Or(run.FirstRun, run.ID), Seed: run.Seed, FirstIDs: run.State.FirstIDs, Steps: h.steps}, nil
}

func (h heritage) change(name string, change func(*ledger.Handover)) {
	handover := h.steps[name]
	change(&handover)
	h.steps[name] = handover
}

func (h heritage) addKeysAndChildren(ctx context.Context) error {
	version, err := h.preparer.Workflows.Compiled(ctx, h.run.Workflow, h.run.Version)
	if err != nil {
		return err
	}
	done, err := h.preparer.Archives.Open(ctx, h.run).Done()
	if err != nil {
		return err
	}
	for path, use := range done.KeysToHandOn(version) {
		h.change(h.run.State.FirstPath(path), func(step *ledger.Handover) { step.Key = use })
	}
	for _, path := range done.Calls() {
		if err := h.addChild(ctx, h.run.State.FirstPath(path), done.Steps[path].Child); err != nil {
			return err
		}
	}
	return nil
}

func (h heritage) addChild(ctx context.Context, name, id string) error {
	h.change(name, func(step *ledger.Handover) { step.Started = id })
	child, err := ledger.GetRun(ctx, h.preparer.DB.Store, id)
	switch {
	case err != nil || child == nil || child.AwaitedAt == "":
		return err
	case !child.Status.Ended():
		return ErrChildAtWork
	}
	inheritance, err := h.preparer.inheritanceFrom(ctx, child, h.steps[name].Child)
	h.change(name, func(step *ledger.Handover) { step.Child = inheritance })
	return err
}

func (h heritage) addEvents(ctx context.Context) error {
	state := &h.run.State
	return ledger.Entries(ctx, h.preparer.DB.Store, h.run.ID, 0, -1, state.Renamings.Before(func(_ int, e *engine.Entry) error {
		for _, line := range e.Lines {
			heard := line.Heard
			if heard == (engine.Heard{}) {
				continue
			}
			h.steps[state.FirstPath(line.Path)] = ledger.Handover{Heard: heard, Answer: line.Data(), Hidden: line.Hidden}
			h.change(heard.Subject, func(cursor *ledger.Handover) { cursor.Heard.Event = max(cursor.Heard.Event, heard.Event) })
		}
		return nil
	}))
}

// addCallbacks also hands on the answers that came before their waits began.
func (h heritage) addCallbacks(ctx context.Context) error {
	callbacks := store.Range{Partition: h.run.Stored.Partition, Prefix: ledger.CallbackPrefix, Limit: txn.PageSize}
	return ledger.Each(ctx, h.preparer.DB.Store, callbacks, func(item store.Item) error {
		callback, err := ledger.Decode[ledger.Callback](item)
		if err != nil {
			return err
		}
		lost := callback.State == ledger.CallbackLost
		if callback.Output != nil || lost {
			h.steps[strings.TrimPrefix(item.Sort, ledger.CallbackPrefix)] = ledger.Handover{Answer: callback.Output, Lost: lost}
		}
		return nil
	})
}
