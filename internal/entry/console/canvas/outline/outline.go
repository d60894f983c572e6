// Package outline reads the shape of a workflow from its YAML tree, so that a draft that is not valid still has one.
package outline

import (
	"cmp"
	"iter"
	"slices"
	"strconv"

	"bide/internal/base/document"
	"bide/internal/core/workflow"
)

// The first keys of paths. Loose steps lie in a document of their own, under LooseKey.
const (
	TriggerKey = "trigger"
	StepsKey   = "steps"
	LooseKey   = "loose"
)

// maxSteps bounds what is drawn of a draft that is far past the limit.
const maxSteps = 2 * workflow.MaxSteps

// Outline is a workflow's trigger and steps, and the steps that are not connected to it yet.
type Outline struct {
	// Trigger has the workflow's condition as its If.
	Trigger     *Step
	Main, Loose *Lane

	count int
}

// Step is a step, or the trigger.
type Step struct {
	Path document.Path
	Kind Kind
	// ID and If are as they are written, and may be empty.
	ID, If  string
	Summary string
	Lanes   []*Lane
	// Errors and Warnings count the step's own problems.
	Errors, Warnings int
}

// Name is what people call the step.
func (s *Step) Name() string { return cmp.Or(s.ID, "(no id)") }

// Lane is a list of steps: the workflow's own, a case, a parallel branch or a loop's body.
type Lane struct {
	// Path is that of the list.
	Path document.Path
	// Label is a case's condition or a branch's number.
	Label string
	// Otherwise marks the case that needs no condition.
	Otherwise bool
	Steps     []*Step
}

// Place returns the path that a step would have at an index of the lane.
func (l *Lane) Place(index int) document.Path { return l.Path.To(strconv.Itoa(index)) }

// Read outlines a workflow's document, and that of its loose steps, which may be absent.
func Read(root, loose document.Node) *Outline {
	o := &Outline{Trigger: &Step{Path: document.Path{TriggerKey}, If: shortened(root.At("if").Written())}}
	o.Trigger.Kind = kindIn(root.At(TriggerKey), Triggers, Triggers[0])
	o.Trigger.ID, o.Trigger.Summary = o.Trigger.Kind.Name, o.Trigger.Kind.summary(root.At(TriggerKey, o.Trigger.Kind.Key))
	o.Main = o.lane(root.At(StepsKey), document.Path{StepsKey})
	o.Loose = o.lane(loose.At(LooseKey), document.Path{LooseKey})
	return o
}

func items(list document.Node) iter.Seq2[string, document.Node] {
	return func(yield func(string, document.Node) bool) {
		for i := 0; list.IsList() && i < list.Len(); i++ {
			if index := strconv.Itoa(i); !yield(index, list.At(index)) {
				return
			}
		}
	}
}

func (o *Outline) lane(list document.Node, path document.Path) *Lane {
	lane := &Lane{Path: path}
	for index, item := range items(list) {
		if o.count++; o.count > maxSteps {
			break
		}
		lane.Steps = append(lane.Steps, o.step(item, path.To(index)))
	}
	return lane
}

func (o *Outline) step(n document.Node, path document.Path) *Step {
	s := &Step{Path: path, Kind: kindIn(n, Kinds, unknown), ID: n.At("id").Written(), If: shortened(n.At("if").Written())}
	body := n.At(s.Kind.Key)
	s.Summary = s.Kind.summary(body)
	if s.Kind.Key == "loop" {
		s.Lanes = []*Lane{o.lane(body.At(StepsKey), path.To("loop", StepsKey))}
	}
	if s.Kind.Lanes == nil {
		return s
	}
	list := n.At(s.Kind.Lanes...)
	for index, item := range items(list) {
		if len(s.Lanes) > maxSteps {
			break
		}
		lane := o.lane(item.At(StepsKey), path.To(s.Kind.Lanes...).To(index, StepsKey))
		s.Lanes = append(s.Lanes, lane)
		switch condition := item.At("if"); {
		case s.Kind.Key == "parallel":
			lane.Label = "branch " + strconv.Itoa(len(s.Lanes))
		case !condition.Present() && len(s.Lanes) == list.Len():
			lane.Label, lane.Otherwise = "otherwise", true
		default:
			lane.Label = "if " + cmp.Or(shortened(condition.Written()), "…")
		}
	}
	return s
}

func kindIn(n document.Node, kinds []Kind, fallback Kind) Kind {
	if index := slices.IndexFunc(kinds, func(k Kind) bool { return n.At(k.Key).Present() }); index >= 0 {
		return kinds[index]
	}
	return fallback
}

// Steps visits every step in the order of the text, and then the loose ones.
func (o *Outline) Steps() iter.Seq[*Step] {
	return func(yield func(*Step) bool) { _ = o.Main.visit(yield) && o.Loose.visit(yield) }
}

func (l *Lane) visit(yield func(*Step) bool) bool {
	for _, step := range l.Steps {
		if !yield(step) || slices.ContainsFunc(step.Lanes, func(inner *Lane) bool { return !inner.visit(yield) }) {
			return false
		}
	}
	return true
}

// Around returns the innermost step that a path lies in, or nil.
func (o *Outline) Around(path document.Path) (found *Step) {
	for lanes := []*Lane{o.Main, o.Loose}; ; lanes = found.Lanes {
		at := slices.IndexFunc(lanes, func(l *Lane) bool { return len(path) > len(l.Path) && path.Within(l.Path) })
		if at < 0 {
			return found
		}
		index, err := strconv.Atoi(path[len(lanes[at].Path)])
		if err != nil || index < 0 || index >= len(lanes[at].Steps) {
			return found
		}
		found = lanes[at].Steps[index]
	}
}

// At returns the step or the trigger with exactly that path, or nil.
func (o *Outline) At(path document.Path) *Step {
	if step := cmp.Or(o.Around(path), o.Trigger); slices.Equal(step.Path, path) {
		return step
	}
	return nil
}
