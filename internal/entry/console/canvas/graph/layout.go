// Package graph lays a workflow's outline out from top to bottom, and draws it as SVG.
package graph

import (
	"slices"

	"bide/internal/base/document"
	"bide/internal/entry/console/canvas/outline"
)

// Sizes, in pixels at full scale.
const (
	cardWidth, cardHeight = 248, 54
	labelHeight           = 22
	// gap is the length of a line between two steps, and bend the room for one to turn in.
	gap, bend = 40, 18
	branchGap = 24
	// bypassWidth is that of the way past a branch for which no case holds.
	bypassWidth = 96
	loopPadding = 36
	margin      = 32
	slotRadius  = 9
)

// Point is a place on the canvas.
type Point struct{ X, Y int }

// Box is a rectangle.
type Box struct{ X, Y, Width, Height int }

// Card is a step or the trigger.
type Card struct {
	Box
	Step *outline.Step
}

// Label is a text on a line, such as a condition. Step, unless nil, is the one whose form has it.
type Label struct {
	Box
	Text string
	Step *outline.Step
}

// Slot is a place where a step can go. It is Empty if it stands for a branch with no steps.
type Slot struct {
	Point
	Path  document.Path
	Empty bool
}

// Frame surrounds a loop's body, or is the bar at which parallel branches fork or join.
type Frame struct {
	Box
	Bar bool
}

// Edge is a line. A run takes it when Step is as far as When says.
type Edge struct {
	Points []Point
	Step   *outline.Step
	When   Moment
	Arrow  bool
}

// Moment is a point in the life of a step.
type Moment int

// The moments. No run takes an edge with Never.
const (
	Never Moment = iota
	Reached
	Left
	Bypassed
	Repeated
)

// Graph is an outline that is laid out. Its cards are in the order of the text.
type Graph struct {
	Width, Height int
	// Axis is where the workflow's own steps line up.
	Axis   int
	Cards  []Card
	Labels []Label
	Slots  []Slot
	Frames []Frame
	Edges  []Edge

	widths map[*outline.Branch]int
}

// Lay lays an outline out.
func Lay(o *outline.Outline) *Graph {
	g := &Graph{widths: map[*outline.Branch]int{}}
	g.Axis = margin + g.branchWidth(o.Main)/2
	g.Width = g.branchWidth(o.Main) + 2*margin
	y := g.card(o.Trigger, g.Axis, margin)
	if o.Trigger.If != "" {
		g.line(first(o.Main), Reached, Point{g.Axis, y}, Point{g.Axis, y + bend})
		y = g.label("if "+o.Trigger.If, o.Trigger, g.Axis, y+bend, cardWidth)
	}
	y = g.label("done", nil, g.Axis, g.branch(o.Main, g.Axis, y), cardWidth)
	g.Height = y + margin

	if len(o.Loose.Steps) > 0 {
		x := g.Width + g.branchWidth(o.Loose)/2
		y = g.label("not connected", nil, x, margin, cardWidth)
		for _, step := range o.Loose.Steps {
			y = g.step(step, x, y+branchGap)
		}
		g.Width += g.branchWidth(o.Loose) + margin
		g.Height = max(g.Height, y+margin)
	}
	return g
}

func (g *Graph) branchWidth(branch *outline.Branch) int {
	if g.widths[branch] == 0 {
		width := cardWidth
		for _, step := range branch.Steps {
			width = max(width, g.insideWidth(step))
		}
		g.widths[branch] = width
	}
	return g.widths[branch]
}

func (g *Graph) insideWidth(step *outline.Step) int {
	width := -branchGap
	for _, branch := range step.Branches {
		width += g.branchWidth(branch) + branchGap
	}
	if step.Kind.Key == "loop" {
		width += 2 * loopPadding
	} else if hasBypass(step) {
		width += bypassWidth + branchGap
	}
	return width
}

func hasBypass(step *outline.Step) bool {
	return step.Kind.Key == "branch" && !slices.ContainsFunc(step.Branches, func(b *outline.Branch) bool { return b.Otherwise })
}

// branch places a branch's steps and the lines around them, from a point down. Like the others, it returns where it ends.
func (g *Graph) branch(branch *outline.Branch, x, y int) int {
	if len(branch.Steps) == 0 {
		g.Slots = append(g.Slots, Slot{Point: Point{x, y + bend + cardHeight/2}, Path: branch.Place(0), Empty: true})
		g.line(nil, Never, Point{x, y}, Point{x, y + cardHeight + 2*bend})
		return y + cardHeight + 2*bend
	}
	for i, step := range branch.Steps {
		g.Slots = append(g.Slots, Slot{Point: Point{x, y + gap/2 - 3}, Path: branch.Place(i)})
		g.arrow(step, Reached, Point{x, y}, Point{x, y + gap})
		y = g.step(step, x, y+gap)
	}
	g.Slots = append(g.Slots, Slot{Point: Point{x, y + gap/2 - 3}, Path: branch.Place(len(branch.Steps))})
	g.line(last(branch), Left, Point{x, y}, Point{x, y + gap - 6})
	return y + gap - 6
}

func (g *Graph) step(step *outline.Step, x, y int) int {
	if step.If != "" {
		y = g.label("if "+step.If, step, x, y, cardWidth)
		g.line(step, Reached, Point{x, y}, Point{x, y + 12})
		y += 12
	}
	y = g.card(step, x, y)
	switch {
	case step.Kind.Key == "loop":
		return g.loop(step, x, y)
	case len(step.Branches) > 0:
		return g.fork(step, x, y)
	}
	return y
}

func (g *Graph) card(step *outline.Step, x, y int) int {
	g.Cards = append(g.Cards, Card{Box{x - cardWidth/2, y, cardWidth, cardHeight}, step})
	return y + cardHeight
}

func (g *Graph) label(text string, step *outline.Step, x, y, room int) int {
	width := min(room, (len([]rune(text))*labelFont.letter/10+24)/2*2)
	g.Labels = append(g.Labels, Label{Box{x - width/2, y, width, labelHeight}, text, step})
	return y + labelHeight
}

func (g *Graph) line(step *outline.Step, when Moment, points ...Point) {
	g.Edges = append(g.Edges, Edge{Points: slices.Compact(points), Step: step, When: when})
}

func (g *Graph) arrow(step *outline.Step, when Moment, points ...Point) {
	g.Edges = append(g.Edges, Edge{Points: points, Step: step, When: when, Arrow: true})
}

func first(branch *outline.Branch) *outline.Step {
	if len(branch.Steps) == 0 {
		return nil
	}
	return branch.Steps[0]
}

func last(branch *outline.Branch) *outline.Step {
	if len(branch.Steps) == 0 {
		return nil
	}
	return branch.Steps[len(branch.Steps)-1]
}
