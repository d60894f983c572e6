package draft

import (
	"bide/internal/base/document"
	"bide/internal/core/workflow"
)

// Problem is something wrong with a draft. One of a loose step has no line.
type Problem struct {
	document.Problem
	// Step is the path of the step or trigger that it belongs to, or nil.
	Step document.Path

	at document.Path
}

// Check counts the draft's problems on its outline, and returns them. It returns the workflow too, if it can be saved.
func (d *Draft) Check() (*workflow.Workflow, []Problem) {
	root, doc := d.source.Read()
	w := workflow.CompileNode(root, doc.Source)
	for step := range d.Outline().Steps() {
		step.Errors, step.Warnings = 0, 0
	}
	d.Outline().Trigger.Errors, d.Outline().Trigger.Warnings = 0, 0
	var problems []Problem
	for _, step := range d.Outline().Loose.Steps {
		step.Errors, w = 1, nil
		message := "step " + step.Name() + " is not connected; connect it or remove it"
		problems = append(problems, Problem{Problem: document.Problem{Message: message}, Step: step.Path})
	}
	for _, found := range doc.Problems() {
		p := Problem{Problem: found, at: root.PathAt(found.Line, found.Column)}
		if step := d.owner(p.at); step != nil && p.Warning {
			p.Step, step.Warnings = step.Path, step.Warnings+1
		} else if step != nil {
			p.Step, step.Errors = step.Path, step.Errors+1
		}
		if problems = append(problems, p); !p.Warning {
			w = nil
		}
	}
	return w, problems
}
