package runs

import (
	"net/http"
	"slices"
	"time"

	"github.com/a-h/templ"

	"bide/internal/apitypes"
	"bide/internal/entry/api/problem"
	"bide/internal/entry/console/page"
)

const (
	pageSize = 50
	// searchTime is how long a later page looks for runs that match. The first looks once, and so is always quick.
	searchTime = 2 * time.Second
)

// listing is a page of the history.
type listing struct {
	apitypes.List[apitypes.Run]
	form filterForm
	// path is the page's own.
	path string
	// inTab says that the page is a tab of one workflow.
	inTab bool
	// first says that the page has the newest runs, and so refreshes itself.
	first   bool
	bulk    []apitypes.Action
	problem *problem.Error
}

// fields returns those that the form offers. On a workflow's tab, the workflow is fixed.
func (l listing) fields() []apitypes.FilterField {
	return slices.DeleteFunc(slices.Clone(apitypes.FilterFields), func(field apitypes.FilterField) bool {
		return l.inTab && field.Name == workflowField
	})
}

func (l listing) filtered() bool {
	return slices.ContainsFunc(l.fields(), func(field apitypes.FilterField) bool { return l.form.typed[field.Name] != "" })
}

func (l *listing) search(r *page.Request, filter apitypes.RunFilter) error {
	l.Next = r.Field("after")
	l.first = l.Next == ""
	start := time.Now()
	for {
		part, err := r.Service.History.Runs(r.Context(), filter, l.Next, pageSize)
		l.Items = append(l.Items, part.Items...)
		l.Next = part.Next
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
	l := listing{form: readFilter(r, time.UTC), path: page.URL(r.Context(), "runs")}
	return l.render(r, historyPage)
}

func showWorkflowHistory(r *page.Request) error {
	w, err := r.Workflow()
	if err != nil {
		return err
	}
	form := readFilter(r, w.Compiled.Zone)
	form.typed[workflowField] = w.Name
	l := listing{form: form, path: page.URL(r.Context(), "workflows", w.Name, "runs"), inTab: true}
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
