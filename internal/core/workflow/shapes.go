package workflow

import (
	"strings"

	"bide/internal/base/document"
	"bide/internal/base/expression"
)

// shapeKeys lists all the keys of an object. One whose shape is nil may hold anything.
type shapeKeys = map[string]*expression.Shape

var (
	failureShape = expression.ObjectShape(shapeKeys{
		"code": expression.TextShape, "message": expression.TextShape, "transient": expression.BoolShape, "status": expression.NumberShape, "body": nil,
	}).Advising("what the server sent is in body, so try error.body.%s")
	noOutput    = expression.NullShape.Advising("a step of this kind has no output")
	innerOutput = expression.NullShape.Advising("it has no output of its own, so read that of a step inside it")
)

// rootShapes has the roots that are the same everywhere.
var rootShapes = map[string]*expression.Shape{
	"run":     expression.ObjectShape(shapeKeys{"id": expression.TextShape, "workflow": expression.TextShape, "version": expression.NumberShape}),
	"secrets": expression.MapShape(expression.TextShape),
	"vars":    expression.MapShape(expression.TextShape),
	"index":   expression.NumberShape,
	"record":  expression.MapShape(nil),
}

// shapes is what is known of the data at one place of a compiled document.
type shapes struct {
	review   *review
	workflow *Workflow
	// step and loop are nil outside one.
	step *Step
	loop *Loop
}

// Root implements expression.Shapes.
func (s shapes) Root(name string) *expression.Shape {
	switch {
	case name == "previous" && s.InScope(name):
		return s.review.lastOutput(s.loop)
	case name == "item" && s.InScope(name):
		return s.item()
	case name == "trigger":
		return s.review.trigger
	}
	return rootShapes[name]
}

// Step implements expression.Shapes.
func (s shapes) Step(id string) *expression.Shape {
	step, exists := s.workflow.ByID[id]
	if !exists {
		return nil
	}
	return expression.StepShape(s.review.output(step), failureShape)
}

// InScope implements expression.Shapes.
func (s shapes) InScope(root string) bool {
	switch root {
	case "record":
		return s.step != nil && s.step.Kind == "record"
	case "item":
		return s.loop != nil && s.loop.Over != nil
	}
	return s.loop != nil
}

// item knows nothing of a list that is written out, whose items may well differ.
func (s shapes) item() *expression.Shape {
	for step := s.step; step != nil; step = step.Parent {
		if step.Action == Action(s.loop) {
			return s.review.items(step)
		}
	}
	return nil
}

// remembered works out a shape once. While it does, the shape is unknown, since previous lets a step's output depend on itself.
func remembered(known map[*Step]*expression.Shape, step *Step, workOut func() *expression.Shape) *expression.Shape {
	if shape, done := known[step]; done {
		return shape
	}
	known[step] = nil
	known[step] = workOut()
	return known[step]
}

func (r *review) items(loop *Step) *expression.Shape {
	return remembered(r.loopItems, loop, func() *expression.Shape { return r.written(loop, r.actions[loop].Field("over")).Item() })
}

func (r *review) output(step *Step) *expression.Shape {
	kind := StepKindNamed(step.Kind)
	if kind == nil || kind.output == nil {
		return nil
	}
	return remembered(r.outputs, step, func() *expression.Shape { return kind.output(r, step) })
}

func (r *review) lastOutput(loop *Loop) *expression.Shape {
	if len(loop.Steps) == 0 {
		return nil
	}
	return r.output(Last(loop.Steps))
}

// written returns the shape of a value that a step writes out, with data piped in.
func (r *review) written(step *Step, n document.Node) *expression.Shape {
	switch {
	case n.IsMapping():
		fields := shapeKeys{}
		for _, pair := range n.Pairs() {
			if strings.Contains(pair.Name(), "${{") {
				return expression.MapShape(nil)
			}
			fields[pair.Name()] = r.written(step, pair.Value)
		}
		return expression.ObjectShape(fields)
	case n.IsList():
		return expression.ListShape(nil)
	case !n.Present():
		return nil
	}
	if s, isText := r.templates[place{step, n.Named("")}]; isText {
		shape, _ := s.template.Review(s.shapes)
		return shape
	}
	if _, isText := n.Scalar().(string); isText {
		return nil // it did not compile
	}
	return expression.ScalarShape(n.Scalar())
}
