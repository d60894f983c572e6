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
	laneGap   = 24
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

// Slot is a place where a step can go. It is Empty if it stands for a lane with no steps.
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

	widths map[*outline.Lane]int
}

// Lay lays an outline out.
func Lay(o *outline.Outline) *Graph {
	g := &Graph{widths: map[*outline.Lane]int{}}
	g.Axis, g.Width = margin+g.laneWidth(o.Main)/2, g.laneWidth(o.Main)+2*margin
	y := g.card(o.Trigger, g.Axis, margin)
	if o.Trigger.If != "" {
		g.line(first(o.Main), Reached, Point{g.Axis, y}, Point{g.Axis, y + bend})
		y = g.label("if "+o.Trigger.If, o.Trigger, g.Axis, y+bend, cardWidth)
	}
	y = g.label("done", nil, g.Axis, g.lane(o.Main, g.Axis, y), cardWidth)
	g.Height = y + margin

	if len(o.Loose.Steps) > 0 {
		x := g.Width + g.laneWidth(o.Loose)/2
		y = g.label("not connected", nil, x, margin, cardWidth)
		for _, step := range o.Loose.Steps {
			y = g.step(step, x, y+laneGap)
		}
		g.Width, g.Height = g.Width+g.laneWidth(o.Loose)+margin, max(g.Height, y+margin)
	}
	return g
}

func (g *Graph) laneWidth(lane *outline.Lane) int {
	if g.widths[lane] == 0 {
		width := cardWidth
		for _, step := range lane.Steps {
			width = max(width, g.insideWidth(step))
		}
		g.widths[lane] = width
	}
	return g.widths[lane]
}

func (g *Graph) insideWidth(step *outline.Step) int {
	width := -laneGap
	for _, lane := range step.Lanes {
		width += g.laneWidth(lane) + laneGap
	}
	if step.Kind.Key == "loop" {
		width += 2 * loopPadding
	} else if hasBypass(step) {
		width += bypassWidth + laneGap
	}
	return width
}

func hasBypass(step *outline.Step) bool {
	return step.Kind.Key == "branch" && !slices.ContainsFunc(step.Lanes, func(l *outline.Lane) bool { return l.Otherwise })
}

// lane places a lane's steps and the lines around them, from a point down. Like the others, it returns where it ends.
func (g *Graph) lane(lane *outline.Lane, x, y int) int {
	if len(lane.Steps) == 0 {
		g.Slots = append(g.Slots, Slot{Point{x, y + bend + cardHeight/2}, lane.Place(0), true})
		g.line(nil, Never, Point{x, y}, Point{x, y + cardHeight + 2*bend})
		return y + cardHeight + 2*bend
	}
	for i, step := range lane.Steps {
		g.Slots = append(g.Slots, Slot{Point: Point{x, y + gap/2 - 3}, Path: lane.Place(i)})
		g.Edges = append(g.Edges, Edge{[]Point{{x, y}, {x, y + gap}}, step, Reached, true})
		y = g.step(step, x, y+gap)
	}
	g.Slots = append(g.Slots, Slot{Point: Point{x, y + gap/2 - 3}, Path: lane.Place(len(lane.Steps))})
	g.line(last(lane), Left, Point{x, y}, Point{x, y + gap - 6})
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
	case len(step.Lanes) > 0:
		return g.fork(step, x, y)
	}
	return y
}

func (g *Graph) card(step *outline.Step, x, y int) int {
	g.Cards = append(g.Cards, Card{Box{x - cardWidth/2, y, cardWidth, cardHeight}, step})
	return y + cardHeight
}

func (g *Graph) label(text string, step *outline.Step, x, y, room int) int {
	width := min(room, (len([]rune(text))*labelLetter/10+24)/2*2)
	g.Labels = append(g.Labels, Label{Box{x - width/2, y, width, labelHeight}, text, step})
	return y + labelHeight
}

func (g *Graph) line(step *outline.Step, when Moment, points ...Point) {
	g.Edges = append(g.Edges, Edge{Points: slices.Compact(points), Step: step, When: when})
}

func first(lane *outline.Lane) *outline.Step {
	if len(lane.Steps) == 0 {
		return nil
	}
	return lane.Steps[0]
}

func last(lane *outline.Lane) *outline.Step {
	if len(lane.Steps) == 0 {
		return nil
	}
	return lane.Steps[len(lane.Steps)-1]
}
