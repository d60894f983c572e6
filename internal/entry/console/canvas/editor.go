package canvas

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"

	"github.com/a-h/templ"

	"bide/internal/base/document"
	"bide/internal/core/workflow"
	"bide/internal/entry/console/canvas/draft"
	"bide/internal/entry/console/canvas/graph"
)

// problemsShown bounds the list of problems, which a draft can have by the thousand.
const problemsShown = 100

// editor is a draft with what the page shows of it.
type editor struct {
	// Workflow is the name of the one that is edited, and empty for a new one.
	Workflow string
	// Base is the version that the draft began as, and Saved the digest of that.
	Base          int
	Saved         string
	Source, Loose string
	Selected      document.Path
	ReadOnly      bool

	// Draft is nil while the source is not YAML, and Form while nothing is selected.
	Draft    *draft.Draft
	Form     *draft.Form
	Problems []draft.Problem
	// Alert, unless nil, says why the request was not carried out.
	Alert templ.Component

	rejected []draft.Rejected
}

func digest(source, loose string) string {
	sum := sha256.Sum256([]byte(source + "\x00" + loose))
	return hex.EncodeToString(sum[:8])
}

func (e *editor) digest() string { return digest(e.Source, e.Loose) }

func (e *editor) open() {
	var err error
	if e.Draft, err = draft.Open(e.Source, e.Loose); err == nil {
		return
	}
	problems, placed := errors.AsType[document.Problems](err)
	if !placed {
		e.Alert = refusal(err.Error())
	}
	for _, p := range problems {
		e.Problems = append(e.Problems, draft.Problem{Problem: p})
	}
}

// check finds the draft's problems and the selected step's form. It returns the workflow, if that can be saved.
func (e *editor) check() (w *workflow.Workflow) {
	if e.Draft == nil {
		return nil
	}
	w, e.Problems = e.Draft.Check()
	e.Form = e.Draft.Form(e.Selected)
	if e.Form == nil {
		e.Selected = nil
		return w
	}
	if e.Workflow != "" {
		e.Form.Head = slices.DeleteFunc(e.Form.Head, func(f *draft.Field) bool { return f.Key == "name" })
	}
	e.Form.Place(e.Problems)
	e.Form.Show(e.rejected)
	if len(e.rejected) > 0 {
		return nil
	}
	return w
}

func (e *editor) graph() templ.Component {
	purpose := graph.ToEdit
	if e.ReadOnly {
		purpose = graph.ToView
	}
	return templ.Raw(graph.Lay(e.Draft.Outline()).SVG(e.digest(), purpose))
}

func (e *editor) errors() (count int) {
	for _, p := range e.Problems {
		if !p.Warning {
			count++
		}
	}
	return count + len(e.rejected)
}

func (e *editor) isTrigger() bool { return e.Form.Step.IsTrigger() }

// likelyPlace is where the selected step is, or for a loose one the workflow's end.
func (e *editor) likelyPlace() document.Path {
	if draft.IsLoose(e.Selected) {
		return e.Draft.After(nil)
	}
	return e.Selected
}
