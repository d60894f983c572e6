package workflow

import (
	"maps"

	"bide/internal/base/document"
)

// The limits of containers.
const (
	MaxLoopItems    = 10_000
	MaxOpenBranches = 100
)

// Branch runs the first case whose condition holds.
type Branch struct {
	Cases []Case
}

// Case is one way through a Branch. The last may have no condition.
type Case struct {
	If    Condition
	Steps []*Step
}

// Loop runs its steps for each item of Over, or again and again until Until holds.
type Loop struct {
	Steps []*Step
	// Over is nil in a loop with Until.
	Over        *Piped
	Concurrency int
	// Until is evaluated after each pass, and sees that pass's steps.
	Until Condition
	Max   int

	readsPrevious bool
}

// Parallel runs its branches side by side.
type Parallel struct {
	Branches [][]*Step
	// First makes it a race, which the first branch to succeed wins.
	First bool
}

func (*Branch) action()   {}
func (*Loop) action()     {}
func (*Parallel) action() {}

// Lanes implements Container.
func (b *Branch) Lanes() [][]*Step {
	lanes := make([][]*Step, len(b.Cases))
	for i, c := range b.Cases {
		lanes[i] = c.Steps
	}
	return lanes
}

// Lanes implements Container.
func (l *Loop) Lanes() [][]*Step { return [][]*Step{l.Steps} }

// Lanes implements Container.
func (p *Parallel) Lanes() [][]*Step { return p.Branches }

func compileBranch(s *scope, n document.Node) Action {
	branch, seen := &Branch{}, names{}
	cases := n.List()
	if len(cases) == 0 && (n.IsList() || n.IsNull()) {
		n.Errorf("%s is empty; add a case with if and steps", n.Name)
	}
	for i, item := range cases {
		f := item.Fields("if", "steps")
		if !f.Has("if") && i < len(cases)-1 {
			item.Errorf("%s needs an if; only the last case may go without", item.Name)
		}
		branch.Cases = append(branch.Cases, Case{If: s.condition(f.Get("if")), Steps: s.lane(f.Require("steps"), seen)})
	}
	maps.Copy(s.visible, seen)
	return branch
}

func compileParallel(s *scope, n document.Node) Action {
	f := n.Fields("branches", "first")
	parallel, seen := &Parallel{First: f.Get("first").Bool(false)}, names{}
	list := f.Require("branches")
	branches := list.List()
	if count := len(branches); (list.IsList() || list.IsNull()) && (count < 1 || count > MaxOpenBranches) {
		list.Errorf("%s has %d branches, but it must have between 1 and %d", list.Name, count, MaxOpenBranches)
	}
	for _, item := range branches {
		parallel.Branches = append(parallel.Branches, s.lane(item.Fields("steps").Require("steps"), seen))
	}
	maps.Copy(s.visible, seen)
	return parallel
}

// lane compiles one of a container's lists of steps, and adds to seen those that later steps may read.
func (s *scope) lane(n document.Node, seen names) []*Step {
	steps := s.steps(n, s.inside())
	seen.addReadable(steps)
	return steps
}

// addReadable adds the steps, and those inside them that are in no loop.
func (n names) addReadable(steps []*Step) {
	for _, step := range steps {
		n[step.ID] = true
		if container, ok := step.Action.(Container); ok && step.Kind != "loop" {
			for _, lane := range container.Lanes() {
				n.addReadable(lane)
			}
		}
	}
}

func compileLoop(s *scope, n document.Node) Action {
	f := n.Fields("over", "concurrency", "until", "max", "steps")
	loop := &Loop{Concurrency: 1}
	switch f.ExactlyOne("over", "until") {
	case "over":
		f.Forbid("to a loop with over", "max")
		over := f.Get("over")
		if loop.Over = s.piped(over); loop.Over.items == nil && loop.Over.template == nil {
			over.Errorf(`%s must be a list, or one ${{ }} that gives a list`, over.Name)
		}
		loop.Concurrency = f.Get("concurrency").Int(1, MaxOpenBranches, 1)
	case "until":
		f.Forbid("to a loop with until", "concurrency")
		loop.Max = f.Get("max").Int(1, MaxLoopItems, MaxLoopItems)
	default:
		loop.Over = &Piped{} // so that each use of item is not reported too
	}

	inner := s.inside()
	inner.loop, inner.loops = loop, s.loops+1
	loop.Steps = s.steps(f.Require("steps"), inner)
	loop.Until = inner.condition(f.Get("until"))
	if len(loop.Steps) > 0 && loop.readsPrevious {
		last := Last(loop.Steps)
		last.Watched, last.Read = true, true
	}
	return loop
}
