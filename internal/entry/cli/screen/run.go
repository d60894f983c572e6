package screen

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"bide/internal/apitypes"
	"bide/internal/base/words"
)

// clipAt is how much of a value a run's short form shows.
const clipAt = 240

// Detail is how much of a run is shown. It is the value of --full.
type Detail bool

// Only the full form has inputs, and long values whole.
const (
	Brief Detail = false
	Full  Detail = true
)

// Run writes a run for people: how it stands and why, then its steps.
func (s *Stream) Run(run apitypes.Run, detail Detail) {
	s.Linef("Run %s of %s, version %d: %s", run.ID, run.Workflow, run.Version, run.Status)
	if run.Reason != "" {
		s.Linef("%s", words.OneLine(run.Reason))
	}
	view := runView{Stream: s, zone: run.Timezone, full: detail == Full}
	if len(run.Steps) > 0 {
		s.Linef("")
		view.steps(run.Steps, "  ")
	}

	s.Linef("")
	s.Facts([][2]string{
		{"Source", strings.TrimSpace(string(run.Source) + " " + run.Parent)},
		{"Successor", run.Successor},
		{"Triggered", Time(run.TriggeredAt, run.Timezone)},
		{"Started", Time(run.StartedAt, run.Timezone)},
		{"Wakes", Time(run.WakeAt, run.Timezone)},
		{"Ended", Time(run.EndedAt, run.Timezone)},
		{"Restarts", Time(run.RestartAt, run.Timezone)},
	})
	if view.full && run.Trigger != nil {
		s.Linef("Trigger    %s", compact(run.Trigger))
	}
}

type runView struct {
	*Stream
	zone string
	full bool
}

func (v runView) steps(steps []apitypes.Step, indent string) {
	width := 0
	for _, step := range steps {
		width = max(width, len(label(step)))
	}
	for _, step := range steps {
		v.Linef("%s%-*s  %s", indent, width, label(step), words.OneLine(v.standing(step)))
		inner := indent + "    "
		if v.full {
			v.value(step, inner, "input", step.Input)
		}
		v.value(step, inner, "output", step.Output)
		v.value(step, inner, "error", step.Error)
		v.steps(step.Steps, inner)
		if step.Links["steps"] != "" {
			v.Linef("%smore items: see them with --full", inner)
		}
	}
}

func label(step apitypes.Step) string {
	if step.Index != nil {
		return fmt.Sprintf("[%d] %s", *step.Index, step.ID)
	}
	return step.ID
}

func (v runView) standing(step apitypes.Step) string {
	text := string(step.Status)
	if !step.WakeAt.IsZero() {
		text += " until " + Time(step.WakeAt, v.zone)
	}
	if step.Attempts > 1 {
		text += ", " + words.Count(step.Attempts, "attempt")
	}
	if step.Items > 0 {
		text += ", " + words.Count(step.Items, "item")
	}
	if step.Child != "" {
		text += ", as run " + step.Child
	}
	if step.Reason != "" {
		text += ": " + step.Reason
	}
	return text
}

func (v runView) value(step apitypes.Step, indent, field string, data json.RawMessage) {
	switch {
	case step.Links[field] != "":
		v.Linef("%s%s is large: see it with --full", indent, field)
	case data != nil && v.full:
		v.Linef("%s%s %s", indent, field, compact(data))
	case data != nil:
		v.Linef("%s%s %s", indent, field, clip(compact(data)))
	}
}

func compact(data json.RawMessage) string {
	var text bytes.Buffer
	_ = json.Compact(&text, data) // it was decoded as JSON
	return text.String()
}

// clip never cuts a number short, since the rest would read as another number.
func clip(text string) string {
	if len(text) <= clipAt {
		return text
	}
	return strings.TrimRight(strings.ToValidUTF8(text[:clipAt], ""), "0123456789") + "… (see all with --full)"
}
