// Package query reads what the API, the CLI and the console show of runs, workflows and calendars.
//
// It writes nothing. All that it returns of a run's data is masked, and left out where the run's log level does not keep it.
package query

import (
	"cmp"
	"context"
	"strconv"

	lru "github.com/hashicorp/golang-lru/v2"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/base/mask"
	"bide/internal/base/value"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/catalog"
	"bide/internal/service/history"
	"bide/internal/service/ids"
	"bide/internal/service/runstate"
	"bide/internal/service/search"
	"bide/internal/service/txn"
)

const (
	// journalPart is about how many bytes of a journal are read at once.
	journalPart = 8 << 20
	// cachedIndexes is how many large runs can be paged through at once without their journals being read again.
	cachedIndexes = 8
)

// History shows runs.
type History struct {
	db      *txn.DB
	catalog catalog.Catalog
	finder  *search.Finder
	indexes *lru.Cache[string, *history.Index]
}

// NewHistory returns a history with an empty cache.
func NewHistory(db *txn.DB, c catalog.Catalog, finder *search.Finder) *History {
	indexes, _ := lru.New[string, *history.Index](cachedIndexes) // fails only for a size below 1
	return &History{db: db, catalog: c, finder: finder, indexes: indexes}
}

func summary(run *ledger.Run, w *workflow.Workflow) apitypes.Run {
	return apitypes.Run{
		ID:          run.ID,
		Workflow:    run.Workflow,
		Version:     run.Version,
		Status:      run.Status,
		Source:      run.Source,
		Parent:      run.Parent,
		Successor:   run.Successor,
		Reason:      runstate.ShownReason(run),
		TriggeredAt: apitypes.Shown(run.TriggeredAt),
		StartedAt:   apitypes.Shown(run.StartedAt),
		WakeAt:      apitypes.Shown(run.WakeAt),
		EndedAt:     apitypes.Shown(run.EndedAt),
		RestartAt:   apitypes.Shown(run.RestartAt),
		Logs:        run.Logs,
		Timezone:    w.Zone.String(),
	}
}

// Runs lists runs, newest first. A part may be short, or even empty, and still have a Next.
func (h *History) Runs(ctx context.Context, filter apitypes.RunFilter, after string, limit int) (apitypes.List[apitypes.Run], error) {
	list := apitypes.EmptyList[apitypes.Run]()
	if _, valid := ids.Parse(after); after != "" && !valid {
		return list, refuse.ErrBadAfter
	}
	if err := filter.Check(); err != nil {
		return list, err
	}
	found, err := h.finder.FindSoon(ctx, filter, after, limit)
	if err != nil {
		return list, err
	}
	for _, run := range found.Runs {
		w, err := h.catalog.Workflows.CompiledOrStandIn(ctx, run.Workflow, run.Version)
		if err != nil {
			return list, err
		}
		list.Items = append(list.Items, summary(run, w))
	}
	list.Next = found.Next
	return list, nil
}

// Run returns a run with its trigger and steps.
func (h *History) Run(ctx context.Context, id string) (apitypes.Run, error) {
	run, past, err := h.open(ctx, id)
	if err != nil {
		return apitypes.Run{}, err
	}
	shown := summary(run, past.Workflow)
	if !past.Hidden {
		if shown.Trigger, err = h.maskTrigger(ctx, run.ID, past.Masker); err != nil {
			return shown, err
		}
	}
	if len(shown.Trigger) > history.MaxInline {
		shown.Trigger = nil
		shown.Links = map[string]string{"trigger": past.Link + "/trigger"}
	}
	shown.Steps, err = history.Steps(past)
	return shown, err
}

// Trigger returns a run's logged trigger data as JSON, whatever its size.
func (h *History) Trigger(ctx context.Context, id string) ([]byte, error) {
	run, past, err := h.open(ctx, id)
	if err != nil {
		return nil, err
	}
	if !past.Hidden {
		if data, err := h.MaskedTrigger(ctx, run.ID); err != nil || data != nil {
			return data, err
		}
	}
	return nil, refuse.Errorf(refuse.ErrNotFound, "the trigger data of run %s is not logged", run.ID)
}

// Step returns one step of a run, and if it is a loop its items from the given one on.
func (h *History) Step(ctx context.Context, id, path string, from int) (apitypes.Step, error) {
	run, past, err := h.open(ctx, id)
	if err != nil {
		return apitypes.Step{}, err
	}
	step, found, err := history.StepAt(past, path, max(from, 0))
	if err == nil && !found {
		err = refuse.Errorf(refuse.ErrNotFound, "run %s has no step %.80q; inside a loop, add the item's index: send.3", run.ID, path)
	}
	return step, err
}

// Value returns a step's logged input, output or error as JSON, whatever its size.
func (h *History) Value(ctx context.Context, id, path, field string) ([]byte, error) {
	run, past, err := h.open(ctx, id)
	if err != nil {
		return nil, err
	}
	if field == "input" || field == "output" || field == "error" {
		if data, err := history.Value(past, path, field); err != nil || data != nil {
			return data, err
		}
	}
	return nil, refuse.Errorf(refuse.ErrNotFound, "step %.80q of run %s has no logged %.20s", path, run.ID, field)
}

func (h *History) open(ctx context.Context, id string) (*ledger.Run, history.Run, error) {
	run, err := h.current(ctx, id)
	if err != nil {
		return nil, history.Run{}, err
	}
	w, err := h.catalog.Workflows.VersionOf(ctx, run)
	if err != nil {
		return nil, history.Run{}, err
	}
	return run, history.Run{
		Workflow:      w,
		State:         &run.State,
		Link:          "/api/runs/" + run.ID,
		Hidden:        run.Logs == workflow.LogsNever || run.Logs == workflow.LogsOnError && run.Status == engine.Succeeded,
		LoopsUnlogged: run.Logs == workflow.LogsTopLevel,
		Masker:        mask.Following(),
		Index:         h.indexOf(run),
		Scan: func(from, to int, visit func(int, *engine.Entry) error) error {
			return ledger.EntriesInParts(ctx, h.db.Store, run, from, to, journalPart, run.State.Renamings.Before(visit))
		},
	}, nil
}

// current returns a run's header, with the steps that its worker has stored since.
func (h *History) current(ctx context.Context, id string) (*ledger.Run, error) {
	run, err := runstate.Find(ctx, h.db, id)
	if err != nil || !run.Leased() {
		return run, err
	}
	current, err := ledger.CurrentRun(ctx, h.db.Store, run.ID)
	return cmp.Or(current, run), err
}

// indexOf returns nil for a run that one answer shows whole, which would only push a large one's index out.
func (h *History) indexOf(run *ledger.Run) *history.Index {
	if totals := run.State.Totals; totals.Steps <= 100 && totals.Bytes <= 1<<20 {
		return nil
	}
	// A renaming changes how the whole journal reads.
	key := run.ID + "/" + strconv.Itoa(len(run.State.Renamings))
	index, cached := h.indexes.Get(key)
	if !cached {
		index = &history.Index{}
		h.indexes.Add(key, index)
	}
	return index
}

// MaskedTrigger returns a run's trigger data as JSON, masked, or nil if it is no longer kept.
func (h *History) MaskedTrigger(ctx context.Context, id string) ([]byte, error) {
	return h.maskTrigger(ctx, id, mask.Following())
}

// maskTrigger also tells the masker of the run's steps those credentials that an earlier release did not mask in them.
func (h *History) maskTrigger(ctx context.Context, id string, steps *mask.Masker) ([]byte, error) {
	trigger, version, err := ledger.Get[ledger.Trigger](ctx, h.db.Store, ledger.InRun(id, ledger.TriggerSort))
	if err != nil || version == store.Absent {
		return nil, err
	}
	installed, err := h.catalog.Installation.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	data, err := value.Load(trigger.Data)
	if err != nil {
		return nil, err
	}
	if !trigger.HiddenByName {
		steps.Add(mask.Named(data)...)
	}
	if masked, changed := installed.Masker(trigger.Hidden...).Value(data); changed {
		return value.Encode(masked)
	}
	return trigger.Data, nil
}
