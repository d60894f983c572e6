package canvas

import (
	"errors"
	"strconv"
	"strings"

	"bide/internal/apitypes"
	"bide/internal/base/document"
	"bide/internal/entry/console/canvas/draft"
	"bide/internal/entry/console/page"
)

// fieldPrefix begins the names of a step's fields in the form.
const fieldPrefix = "field."

// posted reads the editor that a request carries, and makes the change that it asks for.
func posted(r *page.Request) *editor {
	e := &editor{
		Workflow: r.Field("workflow"), Base: number(r, "base"), Saved: r.Field("saved"), Source: r.Text("source"), Loose: r.Text("loose"),
		Selected: draft.ParsePath(r.Field("selected")), ReadOnly: r.Field("read_only") != "" || !r.Token.May(apitypes.Admin),
	}
	e.open()
	switch {
	case e.Draft == nil:
	case r.Field("drawn") != e.digest():
		// The YAML was typed in since the graph and the form were drawn, so their paths may mean other steps.
		e.selectLine(r)
	default:
		selected := e.Selected
		if err := e.change(r); err != nil {
			e.Selected = selected
			e.Alert = refusal(err.Error())
			e.open()
		} else {
			e.Source = e.Draft.Source()
			e.Loose = e.Draft.Loose()
		}
	}
	return e
}

func (e *editor) selectLine(r *page.Request) {
	if line := number(r, "line"); line > 0 && e.Selected != nil {
		if path := e.Draft.AtLine(line); path != nil {
			e.Selected = path
		}
	}
}

func (e *editor) change(r *page.Request) (err error) {
	if !e.ReadOnly {
		values := map[string]string{}
		for name := range r.PostForm {
			if key, isField := strings.CutPrefix(name, fieldPrefix); isField {
				values[key] = r.PostForm.Get(name)
			}
		}
		if e.rejected, err = e.Draft.Fill(e.Selected, values); err != nil {
			return err
		}
	}
	action := r.Field("do")
	at := draft.ParsePath(r.Field("at"))
	switch {
	case len(e.rejected) > 0:
		// What could not be written is only in its field, so the selection must stay.
		if action != "" {
			e.Alert = refusal("a field of this step is not valid YAML; mend or empty it first")
		}
	case action == "select":
		e.Selected = at
	case action == "":
		e.selectLine(r)
	case e.ReadOnly:
		err = errors.New("this canvas is read-only")
	default:
		err = e.restructure(r, action, at)
	}
	return err
}

func (e *editor) restructure(r *page.Request, action string, at document.Path) (err error) {
	d := e.Draft
	switch action {
	case "add":
		if at == nil {
			at = d.After(e.Selected)
		}
		e.Selected, err = d.Add(r.Field("kind"), at)
	case "move":
		if step := r.Field("step"); step != "" {
			e.Selected = draft.ParsePath(step)
		}
		e.Selected, err = d.Move(e.Selected, at)
	case "disconnect":
		e.Selected, err = d.Move(e.Selected, d.Aside())
	case "up":
		e.Selected, err = d.Shift(e.Selected, -1)
	case "down":
		e.Selected, err = d.Shift(e.Selected, 1)
	case "remove":
		err = d.Remove(e.Selected)
		e.Selected = nil
	case "vary":
		err = d.Vary(e.Selected, number(r, "variant"))
	case "add-branch":
		err = d.AddBranch(e.Selected)
	case "raise-branch":
		err = d.RaiseBranch(e.Selected, number(r, "branch"))
	case "remove-branch":
		err = d.RemoveBranch(e.Selected, number(r, "branch"))
	default:
		err = errors.New("the canvas has no such action; reload the page")
	}
	return err
}

// number is a field that the page's script fills in, or 0.
func number(r *page.Request, name string) int {
	n, _ := strconv.Atoi(r.Field(name))
	return n
}

func edit(r *page.Request) error {
	e := posted(r)
	e.check()
	return r.Render(editorParts(e))
}
