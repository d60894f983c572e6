// Package draft edits a workflow's text step by step. It keeps nothing: a draft is its two texts.
package draft

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"bide/internal/base/document"
	"bide/internal/core/workflow"
	"bide/internal/entry/console/canvas/outline"
)

const noLooseSteps = outline.LooseKey + ": []\n"

// Draft is a workflow that is being edited, and the steps that are not connected to it yet. After an error it must not be used.
type Draft struct {
	source, loose *document.Draft
	// shape is nil after a change.
	shape *outline.Outline
}

// Open reads what Source and Loose returned. If the source is not YAML, the error is a document.Problems.
func Open(source, loose string) (d *Draft, err error) {
	d = &Draft{}
	if d.source, err = document.OpenDraft(source, workflow.MaxDocumentSize); err != nil {
		return nil, err
	}
	if loose == "" {
		loose = noLooseSteps
	}
	if d.loose, err = document.OpenDraft(loose, workflow.MaxDocumentSize); err != nil {
		return nil, errors.New("the loose steps cannot be read")
	}
	return d, nil
}

// Source is the workflow's text.
func (d *Draft) Source() string { return d.source.Text() }

// Loose is the text of the loose steps, and empty if there are none.
func (d *Draft) Loose() string {
	if d.node(document.Path{outline.LooseKey}).Len() == 0 {
		return ""
	}
	return d.loose.Text()
}

// Outline is the draft's present shape.
func (d *Draft) Outline() *outline.Outline {
	if d.shape == nil {
		d.shape = outline.Read(d.node(nil), d.root(document.Path{outline.LooseKey}))
	}
	return d.shape
}

// AutoConnect says whether a new step is joined to the workflow at once.
func (d *Draft) AutoConnect() bool {
	setting := d.node(document.Path{"settings", "auto_connect"})
	return !setting.IsBool() || setting.Flag()
}

// Lines returns the first and last line of a step or the trigger in the source, or zeros if it has none there.
func (d *Draft) Lines(path document.Path) (first, last int) {
	if n := d.node(path); n.Present() && !IsLoose(path) {
		return n.Line(), n.LastLine()
	}
	return 0, 0
}

// AtLine returns the path of the step or trigger that a line of the source belongs to, or nil.
func (d *Draft) AtLine(line int) document.Path {
	if step := d.owner(d.node(nil).PathAt(line, workflow.MaxDocumentSize)); step != nil {
		return step.Path
	}
	return nil
}

// owner returns the step or trigger whose form has the value at a path, or nil.
func (d *Draft) owner(path document.Path) *outline.Step {
	if len(path) > 0 && slices.Contains(triggerFormKeys.Names(), path[0]) {
		return d.Outline().Trigger
	}
	return d.Outline().Around(path)
}

// ParsePath reads what Path.String wrote.
func ParsePath(text string) document.Path {
	if text == "" {
		return nil
	}
	return strings.Split(text, ".")
}

// IsLoose says whether a path lies among the loose steps.
func IsLoose(path document.Path) bool { return path.Within(document.Path{outline.LooseKey}) }

func (d *Draft) text(path document.Path) *document.Draft {
	if IsLoose(path) {
		return d.loose
	}
	return d.source
}

// changing is text, for a change.
func (d *Draft) changing(path document.Path) *document.Draft {
	d.shape = nil
	return d.text(path)
}

func (d *Draft) root(path document.Path) document.Node {
	root, _ := d.text(path).Read()
	return root
}

func (d *Draft) node(path document.Path) document.Node { return d.root(path).At(path...) }

// split returns the list and the index that a step's or a place's path ends with.
func split(path document.Path) (document.Path, int) {
	index, _ := strconv.Atoi(path[len(path)-1]) // such a path comes from the outline, or is checked against it
	return path[:len(path)-1], index
}
