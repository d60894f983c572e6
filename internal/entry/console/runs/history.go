package runs

import (
	"cmp"
	"net/http"
	"time"

	"github.com/a-h/templ"

	"bide/internal/apitypes"
	"bide/internal/base/times"
	"bide/internal/core/engine"
	"bide/internal/entry/api/problem"
	"bide/internal/entry/console/page"
)

const (
	pageSize = 50
	// searchTime is how long a later page looks for runs that match. The first looks once, and so is always quick.
	searchTime = 2 * time.Second
)

// filterForm is a filter as it was typed. Its times are in Zone.
type filterForm struct {
	Workflow, Status, Step, Error, Since, Until string
	Zone                                        *time.Location
}

func readFilter(r *page.Request, workflow string, zone *time.Location) filterForm {
	return filterForm{workflow, r.Field("status"), r.Field("step"), r.Field("error"), r.Field("since"), r.Field("until"), zone}
}

func (f filterForm) pairs() []string {
	return []string{"workflow", f.Workflow, "status", f.Status, "step", f.Step, "error", f.Error, "since", f.Since, "until", f.Until}
}

func (f filterForm) filter() (apitypes.RunFilter, error) {
	filter := apitypes.RunFilter{Workflow: f.Workflow, Step: f.Step, Error: f.Error}
	if f.Status != "" {
		filter.Statuses = []engine.Status{engine.Status(f.Status)}
	}
	for bound, text := range map[*time.Time]string{&filter.Since: f.Since, &filter.Until: f.Until} {
		var err error
		if text != "" {
			*bound, err = times.ParseTime(text, f.Zone)
		}
		if err != nil {
			return filter, problem.BadRequest("%v", err)
		}
	}
	return filter, nil
}

// listing is a page of the history.
type listing struct {
	apitypes.List[apitypes.Run]
	form filterForm
	// path is the page's own, and inTab says that it is a workflow's.
	path  string
	inTab bool
	// first says that it has the newest runs, and so is kept fresh.
	first   bool
	bulk    []apitypes.Action
	problem *problem.Error
}

func (l listing) filtered() bool {
	f := l.form
	return cmp.Or(f.Status, f.Step, f.Error, f.Since, f.Until) != "" || !l.inTab && f.Workflow != ""
}

func (l *listing) search(r *page.Request, filter apitypes.RunFilter) error {
	l.Next = r.Field("after")
	l.first = l.Next == ""
	for start := time.Now(); ; {
		part, err := r.Service.History.Runs(r.Context(), filter, l.Next, pageSize)
		l.Items, l.Next = append(l.Items, part.Items...), part.Next
		if err != nil || l.first || l.Next == "" || len(l.Items) >= pageSize || time.Since(start) > searchTime {
			return err
		}
	}
}

func (l listing) render(r *page.Request, draw func(listing) templ.Component) error {
	filter, err := l.form.filter()
	if err == nil {
		err = l.search(r, filter)
	}
	status := http.StatusOK
	if err != nil {
		l.problem = r.Explain(err)
		status = l.problem.Status
	} else if r.Token.May(apitypes.Operator) && (len(l.Items) > 0 || l.Next != "") {
		l.bulk = apitypes.BulkActions(filter)
	}
	return r.RenderStatus(status, draw(l))
}

func showHistory(r *page.Request) error {
	return listing{form: readFilter(r, r.Field("workflow"), time.UTC), path: page.URL(r.Context(), "runs")}.render(r, historyPage)
}

func showWorkflowHistory(r *page.Request) error {
	w, err := r.Workflow()
	if err != nil {
		return err
	}
	l := listing{form: readFilter(r, w.Name, w.Compiled.Zone), path: page.URL(r.Context(), "workflows", w.Name, "runs"), inTab: true}
	return l.render(r, func(l listing) templ.Component { return historyTab(w, l) })
}

// took is how long a run was under way, once it has ended.
func took(run apitypes.Run) string {
	if run.StartedAt.IsZero() || run.EndedAt.IsZero() {
		return ""
	}
	return page.Span(run.EndedAt.Sub(run.StartedAt))
}

// shortID is the end of an id, since runs that are close in time share its start.
func shortID(id string) string { return "…" + id[max(0, len(id)-8):] }
