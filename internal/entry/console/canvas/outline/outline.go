// Package outline reads the shape of a workflow from its YAML tree, so that a draft that is not valid still has one.
package outline

import (
	"cmp"
	"iter"
	"slices"
	"strconv"

	"bide/internal/base/document"
	"bide/internal/core/workflow"
	"bide/internal/core/workflow/summary"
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
	Main, Loose *Branch

	count int
}

// Step is a step, or the trigger.
type Step struct {
	Path document.Path
	Kind Kind
	// ID and If are as they are written, and may be empty.
	ID, If   string
	Summary  string
	Branches []*Branch
	// Errors and Warnings count the step's own problems.
	Errors, Warnings int
}

// Name is what people call the step.
func (s *Step) Name() string { return cmp.Or(s.ID, "(no id)") }

// IsTrigger says whether it stands for the trigger.
func (s *Step) IsTrigger() bool { return s.Kind.Family == workflow.TriggerFamily }

// Branch is a list of steps: the workflow's own, a case, a parallel branch or a loop's body.
type Branch struct {
	// Path is that of the list.
	Path document.Path
	// Label is a case's condition or a branch's number.
	Label string
	// Otherwise marks the case that needs no condition.
	Otherwise bool
	Steps     []*Step
}

// Place returns the path that a step would have at an index of the branch.
func (b *Branch) Place(index int) document.Path { return b.Path.To(strconv.Itoa(index)) }

// Read outlines a workflow's document, and that of its loose steps, which may be absent.
func Read(root, loose document.Node) *Outline {
	o := &Outline{Trigger: readTrigger(root)}
	o.Main = o.branch(root.At(StepsKey), document.Path{StepsKey})
	o.Loose = o.branch(loose.At(LooseKey), document.Path{LooseKey})
	return o
}

func readTrigger(root document.Node) *Step {
	kind := kindIn(root.At(TriggerKey), triggers, triggers[len(triggers)-1])
	return &Step{
		Path:    document.Path{TriggerKey},
		Kind:    kind,
		ID:      kind.Title,
		If:      summary.Shortened(root.At("if").Written()),
		Summary: kind.Summary(root.At(TriggerKey, kind.Key)),
	}
}

func items(list document.Node) iter.Seq2[string, document.Node] {
	return func(yield func(string, document.Node) bool) {
		for i := 0; list.IsList() && i < list.Len(); i++ {
			index := strconv.Itoa(i)
			if !yield(index, list.At(index)) {
				return
			}
		}
	}
}

func (o *Outline) branch(list document.Node, path document.Path) *Branch {
	branch := &Branch{Path: path}
	for index, item := range items(list) {
		o.count++
		if o.count > maxSteps {
			break
		}
		branch.Steps = append(branch.Steps, o.step(item, path.To(index)))
	}
	return branch
}

func (o *Outline) step(n document.Node, path document.Path) *Step {
	s := &Step{Path: path, Kind: kindIn(n, Kinds, unknown), ID: n.At("id").Written(), If: summary.Shortened(n.At("if").Written())}
	body := n.At(s.Kind.Key)
	s.Summary = s.Kind.Summary(body)
	if s.Kind.Key == "loop" {
		s.Branches = []*Branch{o.branch(body.At(StepsKey), path.To("loop", StepsKey))}
	}
	if s.Kind.BranchList == nil {
		return s
	}
	list := n.At(s.Kind.BranchList...)
	for index, item := range items(list) {
		if len(s.Branches) > maxSteps {
			break
		}
		branch := o.branch(item.At(StepsKey), path.To(s.Kind.BranchList...).To(index, StepsKey))
		s.Branches = append(s.Branches, branch)
		switch condition := item.At("if"); {
		case s.Kind.Key == "parallel":
			branch.Label = "branch " + strconv.Itoa(len(s.Branches))
		case !condition.Present() && len(s.Branches) == list.Len():
			branch.Label = "otherwise"
			branch.Otherwise = true
		default:
			branch.Label = "if " + cmp.Or(summary.Shortened(condition.Written()), "…")
		}
	}
	return s
}

// Steps visits every step in the order of the text, and then the loose ones.
func (o *Outline) Steps() iter.Seq[*Step] {
	return func(yield func(*Step) bool) {
		if o.Main.visit(yield) {
			o.Loose.visit(yield)
		}
	}
}

// visit returns false once yield has.
func (b *Branch) visit(yield func(*Step) bool) bool {
	for _, step := range b.Steps {
		if !yield(step) {
			return false
		}
		for _, inner := range step.Branches {
			if !inner.visit(yield) {
				return false
			}
		}
	}
	return true
}

// Around returns the innermost step that a path lies in, or nil.
func (o *Outline) Around(path document.Path) *Step {
	var innermost *Step
	step := stepAround(path, []*Branch{o.Main, o.Loose})
	for step != nil {
		innermost = step
		step = stepAround(path, step.Branches)
	}
	return innermost
}

// stepAround returns the step of one of the branches that a path lies in, or nil.
func stepAround(path document.Path, branches []*Branch) *Step {
	for _, branch := range branches {
		if len(path) <= len(branch.Path) || !path.Within(branch.Path) {
			continue
		}
		index, err := strconv.Atoi(path[len(branch.Path)])
		if err == nil && index >= 0 && index < len(branch.Steps) {
			return branch.Steps[index]
		}
	}
	return nil
}

// At returns the step or the trigger with exactly that path, or nil.
func (o *Outline) At(path document.Path) *Step {
	if step := cmp.Or(o.Around(path), o.Trigger); slices.Equal(step.Path, path) {
		return step
	}
	return nil
}
