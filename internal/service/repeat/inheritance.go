package repeat

import (
	"cmp"
	"context"
	"maps"
	"strings"
	"time"

	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/txn"
)

// heritage gathers what one ended run hands on to the run that repeats it.
type heritage struct {
	preparer Preparer
	run      *ledger.Run
	version  *workflow.Workflow
	steps    map[string]ledger.Handover
}

// inheritanceFrom returns what a run and its children hand on. It adds to what the run was given
// itself, since it may have failed before some steps that an earlier one had done. That may be nil.
// Unless it is zero, callersActed is when the last step that may have acted began in the run's ancestors.
func (p Preparer) inheritanceFrom(ctx context.Context, run *ledger.Run, given *ledger.Inheritance, callersActed time.Time) (*ledger.Inheritance, error) {
	version, err := p.Workflows.Compiled(ctx, run.Workflow, run.Version)
	if err != nil {
		return nil, err
	}
	h := heritage{preparer: p, run: run, version: version, steps: map[string]ledger.Handover{}}
	if given != nil {
		maps.Copy(h.steps, given.Steps)
	}
	if err := ledger.ReadInherited(ctx, p.DB.Store, run, h.steps); err != nil {
		return nil, err
	}
	acted, err := h.addHistory(ctx, callersActed)
	if err != nil {
		return nil, err
	}
	done, err := p.Archives.Open(ctx, run).Done()
	if err != nil {
		return nil, err
	}
	h.addKeys(done, callersActed)
	for _, path := range done.Calls() {
		if err := h.addChild(ctx, run.State.FirstPath(path), done.Steps[path].Child, acted); err != nil {
			return nil, err
		}
	}
	if err := h.addCallbacks(ctx); err != nil {
		return nil, err
	}
	return &ledger.Inheritance{
		FirstRun: cmp.Or(run.FirstRun, run.ID), Seed: run.Seed, FirstIDs: run.State.FirstIDs,
		Steps: h.steps, Workflow: run.Workflow, Version: run.Version,
	}, nil
}

func (h heritage) change(name string, change func(*ledger.Handover)) {
	handover := h.steps[name]
	change(&handover)
	h.steps[name] = handover
}

// addKeys takes a child's output to have gone into a request if an ancestor has acted since the child ended.
func (h heritage) addKeys(done *engine.Earlier, callersActed time.Time) {
	var alsoActed []string
	if h.run.Status == engine.Succeeded && !callersActed.Before(h.run.EndedAt) {
		alsoActed = []string{workflow.RunOutput}
	}
	for path, use := range done.KeysToHandOn(h.version, alsoActed...) {
		h.change(h.run.State.FirstPath(path), func(step *ledger.Handover) { step.Key = use })
	}
}

func (h heritage) addChild(ctx context.Context, name, id string, acted time.Time) error {
	h.change(name, func(step *ledger.Handover) { step.Started = id })
	child, err := ledger.GetRun(ctx, h.preparer.DB.Store, id)
	switch {
	case err != nil || child == nil || child.AwaitedAt == "":
		return err
	case !child.Status.Ended():
		return ErrChildAtWork
	}
	inheritance, err := h.preparer.inheritanceFrom(ctx, child, h.steps[name].Child, acted)
	h.change(name, func(step *ledger.Handover) { step.Child = inheritance })
	return err
}

// addHistory hands on how each step ended, and the events that were consumed. It returns
// when the last step that may have acted began, in this run or in its ancestors.
func (h heritage) addHistory(ctx context.Context, callersActed time.Time) (acted time.Time, err error) {
	state := &h.run.State
	acted = callersActed
	// These have when time alone decided a wait, or a race.
	timeouts, timerWins := map[string]time.Time{}, map[string]time.Time{}
	err = ledger.Entries(ctx, h.preparer.DB.Store, h.run.ID, 0, ledger.ToEnd, state.Renamings.Before(func(_ int, e *engine.Entry) error {
		for i := range e.Lines {
			line := &e.Lines[i]
			name := state.FirstPath(line.Path)
			if line.Called.Version != 0 {
				h.addCalled(name, line.Called)
			}
			if !line.Status.Ended() {
				continue
			}
			switch {
			case line.EndsByTimeout():
				timeouts[name] = line.At
			case line.WonByTimer(h.version) && h.steps[name].Precedent.WonBy == nil:
				timerWins[name] = line.At
			case line.Status == engine.Succeeded:
				// A resume may have decided it anew.
				delete(timeouts, name)
				delete(timerWins, name)
				h.change(name, func(step *ledger.Handover) { step.Precedent.TimedOut = false })
			}
			h.addEnding(name, line)
			if line.MayHaveActed(h.version) && line.StartedAt.After(acted) {
				acted = line.StartedAt
			}
		}
		return nil
	}))
	// If time ran out and nothing was done about it, the restart is there to try again.
	for name, at := range timeouts {
		if !acted.Before(at) {
			h.change(name, func(wait *ledger.Handover) { wait.Precedent.TimedOut = true })
		}
	}
	for name, at := range timerWins {
		if acted.Before(at) {
			h.change(name, func(race *ledger.Handover) { race.Precedent.WonBy = nil })
		}
	}
	return acted, err
}

// addCalled hands on a child's version, which is all that is known of one that is past its retention.
func (h heritage) addCalled(name string, called engine.Called) {
	h.change(name, func(call *ledger.Handover) {
		child := *cmp.Or(call.Child, &ledger.Inheritance{})
		child.Workflow = called.Workflow
		child.Version = called.Version
		call.Child = &child
	})
}

func (h heritage) addEnding(name string, line *engine.Line) {
	h.change(name, func(step *ledger.Handover) { step.Precedent.Note(line, h.version, &h.run.State) })
	if line.Shut {
		h.addShut(name)
	}
	heard := line.Heard
	if heard == (engine.Heard{}) {
		return
	}
	h.change(name, func(wait *ledger.Handover) {
		wait.Heard = heard
		wait.Answer = line.Data()
		wait.Hidden = line.Hidden
	})
	h.change(heard.Subject, func(cursor *ledger.Handover) { cursor.Heard.Event = max(cursor.Heard.Event, heard.Event) })
}

// addShut also marks the path with its last indices cut off, for a race that lies outside those loops.
func (h heritage) addShut(name string) {
	h.change(name, func(step *ledger.Handover) { step.Precedent.Shut = true })
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		h.addShut(name[:dot])
	}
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
			h.change(strings.TrimPrefix(item.Sort, ledger.CallbackPrefix), func(wait *ledger.Handover) {
				wait.Answer = callback.Output
				wait.Lost = lost
			})
		}
		return nil
	})
}
