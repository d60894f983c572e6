package canvas

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/a-h/templ"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/core/workflow"
	"bide/internal/entry/console/page"
)

// save makes a version of the draft. Whatever stands in the way, the answer has the whole draft.
func save(r *page.Request) error {
	e := posted(r)
	w := e.check()
	switch {
	case e.Alert != nil:
	case w == nil:
		e.Alert = refusal("it cannot be saved yet: mend " + page.Count(e.errors(), "problem") + " first")
	case e.Workflow != "" && w.Name != e.Workflow:
		e.Alert = refusal(fmt.Sprintf("a workflow keeps its name; change name back to %s, or paste the YAML into a new workflow", e.Workflow))
	default:
		// Without a version to replace, a workflow of that name is someone else's.
		options := apitypes.ApplyOptions{IfVersion: e.Base, IfNew: e.Base == 0, Held: apitypes.Choice(r.Field("held"))}
		applied, err := r.Service.Workflows.Apply(r.Context(), w, options)
		if err == nil {
			r.Writer.Header().Set("Location", page.With(page.URL(r.Context(), "workflows", w.Name), "selected", e.Selected.String()))
			e.Alert = savedNotice(applied)
			return r.RenderStatus(http.StatusCreated, alert(e))
		}
		if e.Alert, err = obstacle(r, e, w, err); err != nil {
			return err
		}
	}
	return r.RenderStatus(http.StatusUnprocessableEntity, editorParts(e))
}

// obstacle explains why Apply failed, and offers the ways on.
func obstacle(r *page.Request, e *editor, w *workflow.Workflow, cause error) (templ.Component, error) {
	ctx := r.Context()
	stale := errors.Is(cause, refuse.ErrStale)
	if e.Base == 0 || !stale && !errors.Is(cause, refuse.ErrRefused) {
		return refusal(r.Explain(cause).Detail), nil
	}
	current, err := r.Service.Directory.Workflow(ctx, w.Name)
	switch {
	case errors.Is(err, refuse.ErrNotFound):
		return deletedMeanwhile(), nil
	case err != nil:
		return nil, err
	case stale:
		base, err := r.Service.Directory.Version(ctx, w.Name, e.Base)
		return changedMeanwhile(e.Base, current.Version, compare(base.Document, current.Document)), err
	case current.Compiled.Settings.DelayedStart != nil && w.Settings.DelayedStart == nil:
		held, err := r.Service.Directory.HeldCount(ctx, w.Name)
		return heldQuestion(held), err
	}
	return refusal(cause.Error()), nil
}
