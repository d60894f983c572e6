package service

import (
	"context"
	"encoding/json"
	"strconv"
	"time"

	"bide/internal/base/mask"
	"bide/internal/base/value"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/history"
)

// Run is a run as the API shows it. In a list it has no trigger and no steps.
type Run struct {
	ID          string        `json:"id"`
	Workflow    string        `json:"workflow"`
	Version     int           `json:"version"`
	Status      engine.Status `json:"status"`
	Source      ledger.Source `json:"source"`
	Parent      string        `json:"parent,omitempty"`
	Successor   string        `json:"successor,omitempty"`
	Reason      string        `json:"reason,omitempty"`
	TriggeredAt time.Time     `json:"triggered_at"`
	StartedAt   time.Time     `json:"started_at,omitzero"`
	WakeAt      time.Time     `json:"wake_at,omitzero"`
	EndedAt     time.Time     `json:"ended_at,omitzero"`
	RestartAt   time.Time     `json:"restart_at,omitzero"`
	// Logs is the level in force for this run, and Timezone its workflow's zone.
	Logs     workflow.Logs `json:"logs"`
	Timezone string        `json:"timezone"`

	Trigger json.RawMessage `json:"trigger,omitempty"`
	Steps   []history.Step  `json:"steps,omitempty"`
	// Links gives, by field, where to fetch what is too large to be shown here.
	Links map[string]string `json:"links,omitempty"`
}

func summary(run *ledger.Run, w *workflow.Workflow) Run {
	return Run{
		ID: run.ID, Workflow: run.Workflow, Version: run.Version, Status: run.Status, Source: run.Source, Parent: run.Parent, Reason: shownReason(run),
		TriggeredAt: history.Shown(run.TriggeredAt), StartedAt: history.Shown(run.StartedAt), WakeAt: history.Shown(run.WakeAt),
		EndedAt: history.Shown(run.EndedAt), RestartAt: history.Shown(run.RestartAt), Logs: run.Logs, Timezone: w.Zone.String(),
		Successor: run.Successor,
	}
}

// shownReason masks what an earlier release left in a reason. Newer ones are stored masked.
func shownReason(run *ledger.Run) string { return mask.Following().Text(run.Reason) }

// Runs lists runs, newest first. A part may be short, or even empty, and still have a Next.
func (s *Service) Runs(ctx context.Context, f ledger.Filter, after string, limit int) (List[Run], error) {
	list := List[Run]{Items: []Run{}}
	if _, valid := parseID(after); after != "" && !valid {
		return list, errBadAfter
	}
	if err := checkFilter(f); err != nil {
		return list, err
	}
	runs, next, err := s.scanRuns(ctx, f, after, limit, min(max(listBudget, 5*limit), scanBudget))
	list.Next = next
	for i := 0; err == nil && i < len(runs); i++ {
		var w *workflow.Workflow
		if w, err = s.compiledOrStandIn(ctx, runs[i].Workflow, runs[i].Version); err == nil {
			list.Items = append(list.Items, summary(runs[i], w))
		}
	}
	return list, err
}

// past opens a run's history.
func (s *Service) past(ctx context.Context, id string) (*ledger.Run, history.Run, error) {
	run, err := s.findRun(ctx, id)
	if err == nil && run.Lease != (ledger.Lease{}) {
		var current *ledger.Run
		if current, err = ledger.CurrentRun(ctx, s.store, run.ID); current != nil {
			run = current
		}
	}
	if err != nil {
		return nil, history.Run{}, err
	}
	w, err := s.versionOf(ctx, run)
	return run, history.Run{
		Workflow: w, State: &run.State, Link: "/api/runs/" + run.ID,
		Hidden:        run.Logs == workflow.LogsNever || run.Logs == workflow.LogsOnError && run.Status == engine.Succeeded,
		LoopsUnlogged: run.Logs == workflow.LogsTopLevel,
		Masker:        mask.Following(),
		Index:         s.indexOf(run),
		Scan: func(from, to int, visit func(int, *engine.Entry) error) (err error) {
			// A part is in memory whole, so it is the shorter the larger the run's entries are.
			part := max(1, journalPart/max(1, run.State.Totals.Bytes/max(1, run.State.Entries)))
			for ; err == nil && from < to; from += part {
				err = ledger.Entries(ctx, s.store, run.ID, from, min(from+part, to), run.State.Renamings.Before(visit))
			}
			return err
		},
	}, err
}

// journalPart is about how many bytes of a journal are read at once.
const journalPart = 8 << 20

// indexOf returns nil for a run that one answer shows whole, which would only push a large one's index out.
func (s *Service) indexOf(run *ledger.Run) *history.Index {
	if totals := run.State.Totals; totals.Steps <= 100 && totals.Bytes <= 1<<20 {
		return nil
	}
	// A renaming changes how the whole journal reads.
	key := run.ID + "/" + strconv.Itoa(len(run.State.Renamings))
	index, cached := s.large.indexes.Get(key)
	if !cached {
		index = &history.Index{}
		s.large.indexes.Add(key, index)
	}
	return index
}

// Run returns a run with its trigger and steps.
func (s *Service) Run(ctx context.Context, id string) (Run, error) {
	run, past, err := s.past(ctx, id)
	if err != nil {
		return Run{}, err
	}
	shown := summary(run, past.Workflow)
	if !past.Hidden {
		if shown.Trigger, err = s.maskTrigger(ctx, run.ID, past.Masker); err != nil {
			return shown, err
		}
	}
	if len(shown.Trigger) > history.MaxInline {
		shown.Trigger, shown.Links = nil, map[string]string{"trigger": past.Link + "/trigger"}
	}
	shown.Steps, err = history.Steps(past)
	return shown, err
}

// maskedTrigger returns a run's trigger data, masked, or nil if it is no longer kept.
func (s *Service) maskedTrigger(ctx context.Context, id string) ([]byte, error) {
	return s.maskTrigger(ctx, id, mask.Following())
}

// maskTrigger also tells the masker of the run's steps those credentials that an earlier release did not mask in them.
func (s *Service) maskTrigger(ctx context.Context, id string, steps *mask.Masker) ([]byte, error) {
	trigger, version, err := ledger.Get[ledger.Trigger](ctx, s.store, ledger.InRun(id, ledger.TriggerSort))
	if err != nil || version == store.Absent {
		return nil, err
	}
	installed, err := s.installed(ctx)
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
	if masked, changed := installed.masker(trigger.Hidden...).Value(data); changed {
		return value.Encode(masked)
	}
	return trigger.Data, nil
}

// RunTrigger returns a run's logged trigger data as JSON, whatever its size.
func (s *Service) RunTrigger(ctx context.Context, id string) (data []byte, err error) {
	run, past, err := s.past(ctx, id)
	if err == nil && !past.Hidden {
		data, err = s.maskedTrigger(ctx, run.ID)
	}
	if err == nil && data == nil {
		err = errorf(ErrNotFound, "the trigger data of run %s is not logged", run.ID)
	}
	return data, err
}

// RunStep returns one step of a run, and if it is a loop its items from the given one on.
func (s *Service) RunStep(ctx context.Context, id, path string, from int) (history.Step, error) {
	run, past, err := s.past(ctx, id)
	if err != nil {
		return history.Step{}, err
	}
	step, found, err := history.StepAt(past, path, max(from, 0))
	if err == nil && !found {
		err = errorf(ErrNotFound, "run %s has no step %.80q; inside a loop, add the item's index: send.3", run.ID, path)
	}
	return step, err
}

// RunValue returns a step's logged input, output or error as JSON, whatever its size.
func (s *Service) RunValue(ctx context.Context, id, path, field string) ([]byte, error) {
	run, past, err := s.past(ctx, id)
	if err != nil {
		return nil, err
	}
	var data []byte
	if field == "input" || field == "output" || field == "error" {
		data, err = history.Value(past, path, field)
	}
	if err == nil && data == nil {
		err = errorf(ErrNotFound, "step %.80q of run %s has no logged %.20s", path, run.ID, field)
	}
	return data, err
}
