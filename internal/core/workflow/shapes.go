package workflow

import (
	"strings"

	"bide/internal/base/document"
	"bide/internal/base/expression"
)

// keys lists all the keys of an object. One whose shape is nil may hold anything.
type keys = map[string]*expression.Shape

var (
	replyShape = expression.ObjectShape(keys{"status": expression.NumberShape, "headers": expression.HeadersShape, "body": nil}).
			Advising("what the server sent is in body, so try output.body.%s")
	messageShape = expression.ObjectShape(keys{"message_id": expression.TextShape, "sequence_number": expression.TextShape})
	failureShape = expression.ObjectShape(keys{
		"code": expression.TextShape, "message": expression.TextShape, "transient": expression.BoolShape, "status": expression.NumberShape, "body": nil,
	}).Advising("what the server sent is in body, so try error.body.%s")
	noOutput    = expression.NullShape.Advising("a step of this kind has no output")
	innerOutput = expression.NullShape.Advising("it has no output of its own, so read that of a step inside it")
)

// outputShapes has the output of each kind of step for which that does not depend on the step's keys.
var outputShapes = map[string]*expression.Shape{
	"http":  replyShape,
	"slack": replyShape,
	"email": expression.ObjectShape(keys{"message_id": expression.TextShape}),
	"lambda": expression.ObjectShape(keys{"status": expression.NumberShape, "payload": nil}).
		Advising("what the function returned is in payload, so try output.payload.%s"),
	"sqs":     messageShape,
	"sns":     messageShape,
	"emit":    expression.ObjectShape(keys{"event_id": expression.TextShape}),
	"record":  expression.MapShape(nil),
	"signal":  noOutput,
	"respond": noOutput,
	"end":     noOutput,
	"branch":  innerOutput,
}

// rootShapes has the roots that are the same everywhere.
var rootShapes = map[string]*expression.Shape{
	"run":     expression.ObjectShape(keys{"id": expression.TextShape, "workflow": expression.TextShape, "version": expression.NumberShape}),
	"secrets": expression.MapShape(expression.TextShape),
	"vars":    expression.MapShape(expression.TextShape),
	"index":   expression.NumberShape,
	"record":  expression.MapShape(nil),
	// It has the fields of every kind of trigger, since compiling refuses those of another.
	"trigger": expression.ObjectShape(keys{
		"body": nil, "headers": expression.HeadersShape, "query": expression.QueryShape, "event": expression.MapShape(nil),
		"scheduled_at": expression.TextShape, "key": expression.TextShape, "record": expression.MapShape(nil), "old": expression.MapShape(nil),
	}),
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
	return remembered(r.outputs, step, func() *expression.Shape { return r.workOutOutput(step) })
}

func (r *review) workOutOutput(step *Step) *expression.Shape {
	switch action := step.Action.(type) {
	case *Set:
		return r.written(step, r.actions[step])
	case *Wait:
		return waitOutput(action.Kind)
	case *Loop:
		return expression.ListShape(r.lastOutput(action))
	case *Parallel:
		if action.First {
			return expression.ObjectShape(keys{"winner": expression.NumberShape}).Advising("for more, read the output of a step inside it")
		}
		return innerOutput
	case *Child:
		if !action.Wait {
			return expression.ObjectShape(keys{"run": expression.TextShape}).Advising("for the child's output, leave out wait: false")
		}
	}
	return outputShapes[step.Kind]
}

func (r *review) lastOutput(loop *Loop) *expression.Shape {
	if len(loop.Steps) == 0 {
		return nil
	}
	return r.output(Last(loop.Steps))
}

func waitOutput(kind WaitKind) *expression.Shape {
	output := keys{"timed_out": expression.BoolShape}
	var holder string
	switch kind {
	case "":
		return nil
	case WaitDate, WaitWhen:
		holder = "record"
	case WaitEvent:
		holder = "data"
	case WaitCallback:
		holder = "data"
		output["query"] = expression.QueryShape
	default:
		return expression.ObjectShape(output)
	}
	output[holder] = nil
	return expression.ObjectShape(output).Advising("what it waited for is in " + holder + ", so try output." + holder + ".%s")
}

// written returns the shape of a value that a step writes out, with data piped in.
func (r *review) written(step *Step, n document.Node) *expression.Shape {
	switch {
	case n.IsMapping():
		fields := keys{}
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
