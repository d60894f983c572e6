package graph

import "bide/internal/entry/console/canvas/outline"

// loop places a loop's body in a frame below its card, with a line that leads back.
func (g *Graph) loop(step *outline.Step, x, y int) int {
	width := g.insideWidth(step)
	top := y - cardHeight/2
	frame := len(g.Frames)
	g.Frames = append(g.Frames, Frame{}) // before those inside it, which are drawn over it
	end := g.branch(step.Branches[0], x, y)
	left := x - width/2 + loopPadding/2
	g.arrow(step, Repeated, Point{x, end}, Point{left, end}, Point{left, top + 14}, Point{x - cardWidth/2, top + 14})
	g.line(step, Left, Point{x, end}, Point{x, end + bend})
	g.Frames[frame].Box = Box{x - width/2, top, width, end + bend - top}
	return end + bend
}

// fork places the cases of a branch, or parallel branches, side by side below their card.
func (g *Graph) fork(step *outline.Step, x, y int) int {
	left := x - g.insideWidth(step)/2
	top := y + 2*bend
	into := func(middle int) []Point { return []Point{{x, y}, {x, y + bend}, {middle, y + bend}, {middle, top}} }
	// Parallel branches hang between two bars, where cases turn off and back.
	hangs := step.Kind.Key == "parallel"
	if hangs {
		into = func(middle int) []Point { return []Point{{middle, y + bend}, {middle, top}} }
	}
	ends := make([]Point, len(step.Branches))
	bottom := top
	for i, branch := range step.Branches {
		middle := left + g.branchWidth(branch)/2
		g.line(first(branch), Reached, into(middle)...)
		belowLabel := g.label(branch.Label, step, middle, top, cardWidth)
		ends[i] = Point{middle, g.branch(branch, middle, belowLabel)}
		left += g.branchWidth(branch) + branchGap
		bottom = max(bottom, ends[i].Y+bend/2)
	}
	outOf := func(from Point) []Point { return []Point{from, {from.X, bottom}, {x, bottom}, {x, bottom + bend}} }
	if hangs {
		outOf = func(from Point) []Point { return []Point{from, {from.X, bottom}} }
	}
	for i, branch := range step.Branches {
		g.line(last(branch), Left, outOf(ends[i])...)
	}
	if hasBypass(step) {
		middle := left + bypassWidth/2
		g.line(step, Bypassed, into(middle)...)
		g.line(step, Bypassed, outOf(Point{middle, g.label("otherwise", step, middle, top, bypassWidth)})...)
	}
	if hangs {
		g.line(first(step.Branches[0]), Reached, Point{x, y}, Point{x, y + bend})
		g.line(step, Left, Point{x, bottom}, Point{x, bottom + bend})
		for _, at := range []int{y + bend, bottom} {
			g.Frames = append(g.Frames, Frame{Box: Box{ends[0].X - bend, at - 3, ends[len(ends)-1].X - ends[0].X + 2*bend, 6}, Bar: true})
		}
	}
	return bottom + bend
}
