package runs

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/entry/console/page"
	"bide/internal/service/history"
)

const (
	// inlineBudget bounds the JSON on a page, so that it fits a Lambda's answer once it is laid out and escaped.
	inlineBudget = 128 << 10
	// longLoop is how many inner steps a loop that succeeded may have and still be shown open.
	longLoop = 12
)

// timeline is a run, with the stretch of time across which its steps are drawn.
type timeline struct {
	apitypes.Run
	zone       *time.Location
	start, end time.Time
	room       int
}

func newTimeline(run apitypes.Run, now time.Time) *timeline {
	return &timeline{Run: run, zone: zoneOf(run.Timezone), start: cmp.Or(run.StartedAt, run.TriggeredAt), end: cmp.Or(run.EndedAt, now), room: inlineBudget}
}

// place is where a time lies on the timeline, from 0 to 100.
func (t *timeline) place(at time.Time) float64 {
	length := max(t.end.Sub(t.start), time.Millisecond)
	place := 100 * float64(at.Sub(t.start)) / float64(length)
	return min(max(place, 0), 100)
}

func percent(share float64) string { return strconv.FormatFloat(share, 'f', 1, 64) + "%" }

// bar gives the start and width of a step's bar, which is never too thin to see.
func (t *timeline) bar(step row) (x, width string) {
	const thinnest = 1
	from := min(t.place(step.StartedAt), 100-thinnest)
	to := t.place(cmp.Or(step.EndedAt, t.end))
	return percent(from), percent(max(to-from, thinnest))
}

func (t *timeline) took(step row) string {
	if !step.started() {
		return ""
	}
	return page.Span(max(cmp.Or(step.EndedAt, t.end).Sub(step.StartedAt), 0))
}

// fits says whether a value can be shown on the page, and if so counts it against the page's budget.
// The last of the budget is kept for errors, since those are what a reader most needs.
func (t *timeline) fits(field string, data json.RawMessage) bool {
	room := t.room
	if field != "error" {
		room -= history.MaxInline / 2
	}
	if len(data) == 0 || len(data) > room {
		return false
	}
	t.room -= len(data)
	return true
}

// unlogged says why the run has no data to show. It is empty if it may have.
func (t *timeline) unlogged() string {
	switch {
	case t.Logs == workflow.LogsNever && t.Source == apitypes.FromCall:
		return "Not logged: the log level of this workflow, or of the one that called it, keeps no data."
	case t.Logs == workflow.LogsNever:
		return "Not logged: the log level was never."
	case t.Logs == workflow.LogsOnError && t.Status == engine.Succeeded:
		return "Not logged: the log level was on-error, and the run succeeded."
	}
	return ""
}

// unloggedStep is unlogged for one step.
func (t *timeline) unloggedStep(step row) string {
	if t.Logs == workflow.LogsTopLevel && step.indices != "" {
		return "Not logged: the log level was top-level, which keeps nothing from inside a loop."
	}
	return t.unlogged()
}

// row is a step on the timeline.
type row struct {
	apitypes.Step
	// indices is the end of its path, which the loops around it give it: ".3.0".
	indices string
}

func rowsOf(steps []apitypes.Step, indices string) []row {
	rows := make([]row, len(steps))
	for i, step := range steps {
		rows[i] = row{step, step.Indices(indices)}
	}
	return rows
}

func (r row) path() string { return r.ID + r.indices }

func (r row) started() bool { return !r.StartedAt.IsZero() && r.Status != engine.Skipped }

// needsAttention says whether the step is where the run failed or is parked.
func (r row) needsAttention() bool {
	return len(r.Steps) == 0 && (r.Status.Faulty() || r.Status.Parked())
}

func (r row) note() string {
	notes := []string{r.Kind}
	if r.Index != nil {
		notes = append(notes, fmt.Sprintf("index %d", *r.Index))
	}
	if r.Items > 0 {
		notes = append(notes, page.Count(r.Items, "item"))
	}
	if r.Attempts > 1 {
		notes = append(notes, page.Count(r.Attempts, "attempt"))
	}
	return strings.Join(notes, " · ")
}

type shownValue struct {
	field, label string
	data         json.RawMessage
}

// values returns what is logged of the step. One that is too large to be here has no data.
func (r row) values() (values []shownValue) {
	for _, v := range []shownValue{{"input", "Input", r.Input}, {"output", "Output", r.Output}, {"error", "Error", r.Error}} {
		if v.data != nil || r.Links[v.field] != "" {
			values = append(values, v)
		}
	}
	return values
}
