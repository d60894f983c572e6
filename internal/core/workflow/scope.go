package workflow

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"bide/internal/base/document"
	"bide/internal/base/expression"
	"bide/internal/base/suggest"
)

// scope is what the expressions at one place of a document may read. It notes what they do read.
type scope struct {
	*compiler
	// step is the step being compiled, or, for a list of steps, their container.
	step    *Step
	visible names
	relies  *Reliance
	depth   int
	loops   int
	// loop is the innermost loop around this place.
	loop *Loop
	// inWhen and noRun mark the two places with names of their own.
	inWhen, noRun bool
	inCondition   bool
	// setOf is the record step whose set this is, if any, and inPatch says that a null here would delete a field.
	setOf   *Record
	inPatch bool
}

// beforeRun is the scope of expressions that decide whether there is to be a run.
func (c *compiler) beforeRun() *scope {
	return &scope{compiler: c, relies: &Reliance{}, noRun: true}
}

func (s scope) forStep(step *Step) *scope {
	s.step = step
	s.relies = &step.Relies
	return &s
}

// inside returns the scope of a list of steps in the container, which sees none of its siblings.
func (s scope) inside() *scope {
	s.visible = maps.Clone(s.visible)
	s.depth++
	return &s
}

func (s *scope) expression(n document.Node) *expression.Expression {
	compiled, ok := compileWith(n, s.expressions.Expression)
	if ok {
		s.note(n, compiled.Reads())
		s.review.add(s, site{node: n, expression: compiled})
	}
	return compiled
}

func (s *scope) template(n document.Node) *expression.Template {
	compile := s.expressions.Template
	if s.inPatch {
		compile = s.expressions.Patch
	}
	compiled, ok := compileWith(n, compile)
	if ok {
		s.note(n, compiled.Reads())
		s.review.add(s, site{node: n, template: compiled})
	}
	return compiled
}

func compileWith[T any](n document.Node, compile func(string) (*T, error)) (*T, bool) {
	text, ok := n.Text()
	if !ok {
		return nil, false
	}
	compiled, err := compile(text)
	if err != nil {
		offset, message := -1, err.Error()
		if placed, ok := errors.AsType[*expression.Error](err); ok {
			offset, message = placed.Offset, placed.Message
		}
		n.ErrorAt(offset, "%s: %s", n.Name, message)
	}
	return compiled, err == nil
}

// condition compiles an `if`. One that looks at a step's status or error handles failures itself, so it relies on nothing.
func (s scope) condition(n document.Node) Condition {
	var c Condition
	s.relies = &c.Relies
	s.inCondition = true
	c.Expression = s.expression(n)
	if c.Expression == nil {
		return c
	}
	for _, read := range c.Expression.Reads() {
		c.ReadsSteps = c.ReadsSteps || read.Root == "steps" || read.Root == "previous"
		if read.Root == "steps" && (read.Field == "status" || read.Field == "error") {
			c.Relies = Reliance{}
			c.Examines = append(c.Examines, read.Name)
		}
	}
	return c
}

func (s *scope) note(n document.Node, reads []expression.Read) {
	for _, read := range reads {
		refuse := func(why string) { n.ErrorAt(read.Offset, "%s: %s", n.Name, why) }
		switch read.Root {
		case "steps":
			s.noteStep(n, read)
		case "secrets":
			s.secrets[read.Name] = s.secrets[read.Name] || !read.Defaulted
		case "vars":
			s.vars[read.Name] = s.vars[read.Name] || !read.Defaulted
		case "trigger":
			if known := s.workflow.Trigger.kind().fieldNames(); read.Name != "" && !slices.Contains(known, read.Name) {
				refuse("this workflow's trigger has no " + read.Name + "; it holds " + document.Join(known, "and"))
			}
		case "item", "index", "previous":
			if why := s.noteLoop(read); why != "" {
				refuse(why)
			}
		case "record":
			if !s.inWhen && s.setOf == nil {
				refuse("record exists only in a wait's when and in a record step's set; read a record with a record step, or trigger.record")
			}
		case "now":
			if s.inWhen {
				refuse("now() cannot be used in when, since time passing wakes no condition; use date or timeout")
			}
			s.noteVarying()
		case "uuid":
			if s.inWhen || s.noRun {
				refuse("uuid() belongs to a step, and would match nothing here; use it in a step's data")
			}
			s.workflow.DrawsUUIDs = true
			s.noteVarying()
		case "callback_url":
			s.later = append(s.later, func() {
				if why := s.checkCallback(read.Name); why != "" {
					refuse(why)
				}
			})
		}
	}
}

func (s *scope) noteVarying() {
	if s.step != nil && !s.inCondition {
		s.step.Varies = true
	}
}

func (s *scope) noteStep(n document.Node, read expression.Read) {
	step := s.watch(read.Name, n, read.Offset)
	if step == nil || read.Field == "status" {
		return
	}
	step.Read = true
	if !s.inCondition {
		s.step.sources = append(s.step.sources, step)
	}
	if s.setOf != nil && step.Kind == "record" && read.Field != "error" {
		path := strings.Split(read.Path, "\x00")
		s.setOf.Reads = append(s.setOf.Reads, RecordRead{Step: step, Path: path[:len(path)-1]})
		s.workflow.WritesBackReads = true
	}
	if read.Field != "error" && !read.Defaulted {
		s.relies.add(step)
	}
}

// watch returns the step with that id, or reports why it is not in scope.
func (s *scope) watch(id string, n document.Node, offset int) *Step {
	if s.visible[id] {
		step := s.workflow.ByID[id]
		step.Watched = true
		return step
	}
	s.later = append(s.later, func() { n.ErrorAt(offset, "%s: %s", n.Name, s.whyHidden(id)) })
	return nil
}

func (s *scope) whyHidden(id string) string {
	step, exists := s.workflow.ByID[id]
	if !exists {
		if nearest, ok := suggest.Nearest(id, slices.Sorted(maps.Keys(s.workflow.ByID))); ok {
			return "there is no step " + id + "; did you mean " + nearest + "?"
		}
		return "there is no step " + id
	}
	if s.noRun {
		return "no step has run yet when this is evaluated; move it to a step's if"
	}
	for container := step.Parent; container != nil; container = container.Parent {
		if container.Kind == "loop" && !s.step.Within(container) && container != s.step {
			return "step " + id + " is inside loop " + container.ID + "; read steps." + container.ID + ".output, which has each item's last output"
		}
	}
	return "step " + id + " has not ended by then; a step sees only earlier steps, and none of a sibling branch"
}

func (s *scope) noteLoop(read expression.Read) (refusal string) {
	switch {
	case s.loop == nil:
		return read.Root + " exists only inside a loop"
	case read.Root == "item" && s.loop.Over == nil:
		return "item exists only in a loop with over; a loop with until has index and previous"
	case read.Root == "previous" && s.loop.Concurrency > 1:
		return "previous needs the items to run in turn; set the loop's concurrency to 1"
	case read.Root == "previous":
		s.loop.readsPrevious = true
		s.relies.Previous = s.relies.Previous || !read.Defaulted
	}
	return ""
}

// checkCallback makes sure that the URL is that of one wait: inside a loop each item has its own.
func (s *scope) checkCallback(name string) (refusal string) {
	wait, exists := s.workflow.Callbacks[name]
	switch {
	case s.noRun:
		return "there is no run yet, so no callback URL"
	case !exists:
		return `no step waits for the callback "` + name + `"; add "wait: {callback: ` + name + `}"`
	}
	for container := wait.Parent; container != nil; container = container.Parent {
		if container.Kind == "loop" && !s.step.Within(container) {
			return `each item of loop ` + container.ID + ` has its own callback "` + name + `"; use the URL inside that loop`
		}
	}
	return ""
}

// Within says whether the step lies, at any depth, inside the container.
func (s *Step) Within(container *Step) bool {
	return s.Parent != nil && (s.Parent == container || s.Parent.Within(container))
}
