package history

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
)

// Steps returns the run's top-level steps, with those inside them.
func Steps(run Run) ([]apitypes.Step, error) {
	f, err := read(run, window{concerns: func(string) bool { return true }})
	if err != nil {
		return nil, err
	}
	return f.list(run.Workflow.Steps, "", run.State.Totals.Ending != nil), nil
}

// StepAt returns one step, with a loop's items from the given one on, or false if the workflow has no such path.
func StepAt(run Run, path string, from int) (apitypes.Step, bool, error) {
	id, indices := engine.SplitPath(path)
	step, known := run.Workflow.ByID[id]
	if !known || step.Loops != len(indices) {
		return apitypes.Step{}, false, nil
	}
	if step.Kind != "loop" {
		from = 0
	}
	f, err := read(run, window{indices: indices, from: from, concerns: func(id string) bool {
		// A container around it may be a race, whose end bears on how it is shown.
		other := run.Workflow.ByID[id]
		return other != nil && (other == step || other.Within(step) || step.Within(other))
	}})
	if err != nil {
		return apitypes.Step{}, false, err
	}
	return f.step(step, path[len(id):], run.State.Totals.Ending != nil, from), true, nil
}

// list shows a list of steps. If the list is over, those that were never reached are shown as skipped.
func (f *fold) list(steps []*workflow.Step, indices string, over bool) []apitypes.Step {
	shown := make([]apitypes.Step, len(steps))
	for i, step := range steps {
		shown[i] = f.step(step, indices, over, 0)
	}
	return shown
}

func (f *fold) step(step *workflow.Step, indices string, over bool, from int) apitypes.Step {
	f.steps--
	path := step.ID + indices
	shown := apitypes.Step{ID: step.ID, Kind: step.Kind, Status: engine.Pending}
	if over {
		shown.Status = engine.Skipped
	}
	var loop *engine.Loop
	t, open := f.traces[path], f.open[path]
	if t != nil && (open != nil || !f.outdated(t) || f.inWonRace(step, indices) && over) {
		f.fill(&shown, t, path)
		loop = t.last.Loop
	}
	if open != nil {
		showOpen(&shown, open)
		if open.Container != nil {
			shown.Status = f.statusInside(step, indices)
			shown.Error = nil
			loop = open.Container.Loop
		}
	}
	switch action := step.Action.(type) {
	case *workflow.Loop:
		if loop != nil {
			f.items(&shown, action, loop, path, from)
		}
	case workflow.Container:
		for _, branch := range action.BranchSteps() {
			passedOver := step.Kind == "branch" && open != nil && !f.entered(branch, indices)
			shown.Steps = append(shown.Steps, f.list(branch, indices, shown.Status.Ended() || passedOver)...)
		}
	}
	return shown
}

// showOpen shows how an open step stands now, in place of what the journal last said of it.
func showOpen(shown *apitypes.Step, open *engine.OpenStep) {
	shown.Status = open.Status
	shown.Attempts = open.Attempts
	shown.Reason = ""
	shown.StartedAt = apitypes.Shown(open.StartedAt)
	shown.EndedAt = time.Time{}
	shown.WakeAt = apitypes.Shown(open.WakeAt)
}

// outdated says whether a resume has wiped out what the trace last says.
func (f *fold) outdated(t *trace) bool {
	stands := (t.last.Status == engine.Succeeded || t.last.Status == engine.Skipped) && t.last.BlockedBy == ""
	return t.entry < f.State.Totals.ResumedAt && !stands
}

// inWonRace says whether the step lies in a race that has a winner, whose other branches no resume runs again.
func (f *fold) inWonRace(step *workflow.Step, indices string) bool {
	parts := strings.Split(indices, ".")
	for race := step.Parent; race != nil; race = race.Parent {
		if t := f.traces[race.ID+strings.Join(parts[:race.Loops+1], ".")]; t != nil && t.last.Winner > 0 {
			return true
		}
	}
	return false
}

func (f *fold) fill(shown *apitypes.Step, t *trace, path string) {
	last := t.last
	shown.Status = last.Status
	shown.Attempts = last.Attempts
	shown.Child = last.Child
	shown.Failures = t.failures
	shown.StartedAt = apitypes.Shown(last.StartedAt)
	if last.Status.Ended() && last.Status != engine.Skipped {
		shown.EndedAt = apitypes.Shown(last.At)
	}
	switch {
	case last.BehindGate:
		shown.Reason = "It comes after step " + last.BlockedBy + ", which did not let the run through"
	case last.BlockedBy != "":
		shown.Reason = "It relies on step " + last.BlockedBy + ", which did not succeed"
	case last.Status == engine.Skipped:
		shown.Reason = "Its if did not hold"
	}
	show := func(field string, value logged) json.RawMessage {
		if value.present && value.json == nil {
			shown.Link(field, f.Link+"/steps/"+path+"/"+field)
		}
		return value.json
	}
	shown.Input = show("input", t.input)
	if last.Cause == nil {
		shown.Output = show("output", t.shown)
		return
	}
	shown.Error = show("error", t.shown)
	if shown.Error == nil {
		shown.Error, _ = json.Marshal(failureOf(last.Cause, time.Time{}))
	}
}

func (f *fold) entered(branch []*workflow.Step, indices string) bool {
	return slices.ContainsFunc(branch, func(step *workflow.Step) bool {
		t := f.traces[step.ID+indices]
		return f.open[step.ID+indices] != nil || t != nil && !f.outdated(t)
	})
}

// statusInside gives an open container the status of the steps that are open inside it.
// It is running if any of them is, otherwise suspended if any is, and otherwise waiting.
func (f *fold) statusInside(container *workflow.Step, indices string) engine.Status {
	status := engine.Running
	for path, open := range f.open {
		id, _, _ := strings.Cut(path, ".")
		if open.Container != nil || !f.Workflow.ByID[id].Within(container) || !strings.HasPrefix(path[len(id):]+".", indices+".") {
			continue
		}
		if !open.Status.Parked() {
			return engine.Running
		}
		if status != engine.Suspended {
			status = open.Status
		}
	}
	return status
}

func (f *fold) items(shown *apitypes.Step, action *workflow.Loop, loop *engine.Loop, path string, from int) {
	shown.Items = max(loop.Items, loop.Started)
	index := from
	var outputs [][]byte
	for ; index < min(loop.Started, from+itemsShown) && f.steps > 0; index++ {
		steps := f.list(action.Steps, engine.ItemPath("", path, index), shown.Status.Ended())
		for i := range steps {
			steps[i].Index = new(index)
		}
		shown.Steps = append(shown.Steps, steps...)
		if last := steps[len(steps)-1]; last.Output != nil {
			outputs = append(outputs, last.Output)
		} else if last.Links["output"] == "" && (last.Kind != "loop" || last.Status != engine.Succeeded) {
			outputs = append(outputs, []byte("null"))
		}
	}
	if index < loop.Started {
		shown.Link("steps", fmt.Sprintf("%s/steps/%s?from=%d", f.Link, path, index))
	}
	// A loop's output is put together from its items' outputs, so it is given only if this answer has them all.
	if shown.Status == engine.Succeeded && len(outputs) == loop.Started && !f.Hidden && !f.LoopsUnlogged {
		output := slices.Concat([]byte("["), bytes.Join(outputs, []byte(",")), []byte("]"))
		if len(output) <= min(MaxInline, f.room) {
			shown.Output = output
			f.room -= len(output)
		}
	}
}
