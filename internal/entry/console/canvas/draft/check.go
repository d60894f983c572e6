package draft

import (
	"slices"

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

	var problems []Problem
	for _, step := range d.Outline().Loose.Steps {
		message := "step " + step.Name() + " is not connected; connect it or remove it"
		problems = append(problems, Problem{Problem: document.Problem{Message: message}, Step: step.Path})
	}
	for _, found := range doc.Problems() {
		p := Problem{Problem: found, at: root.PathAt(found.Line, found.Column)}
		if step := d.owner(p.at); step != nil {
			p.Step = step.Path
		}
		problems = append(problems, p)
	}
	d.count(problems)
	if slices.ContainsFunc(problems, func(p Problem) bool { return !p.Warning }) {
		return nil, problems
	}
	return w, problems
}

// count gives each step of the outline, and the trigger, the number of its own errors and warnings.
func (d *Draft) count(problems []Problem) {
	o := d.Outline()
	for _, step := range append(slices.Collect(o.Steps()), o.Trigger) {
		step.Errors = 0
		step.Warnings = 0
	}
	for _, p := range problems {
		switch step := o.At(p.Step); {
		case step == nil:
		case p.Warning:
			step.Warnings++
		default:
			step.Errors++
		}
	}
}
