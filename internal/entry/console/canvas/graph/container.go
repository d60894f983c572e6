package graph

import "bide/internal/entry/console/canvas/outline"

// loop places a loop's body in a frame below its card, with a line that leads back.
func (g *Graph) loop(step *outline.Step, x, y int) int {
	width, top, frame := g.insideWidth(step), y-cardHeight/2, len(g.Frames)
	g.Frames = append(g.Frames, Frame{}) // before those inside it, which are drawn over it
	end := g.lane(step.Lanes[0], x, y)
	left := x - width/2 + loopPadding/2
	g.Edges = append(g.Edges, Edge{[]Point{{x, end}, {left, end}, {left, top + 14}, {x - cardWidth/2, top + 14}}, step, Repeated, true})
	g.line(step, Left, Point{x, end}, Point{x, end + bend})
	g.Frames[frame].Box = Box{x - width/2, top, width, end + bend - top}
	return end + bend
}

// fork places the cases of a branch, or parallel branches, side by side below their card.
func (g *Graph) fork(step *outline.Step, x, y int) int {
	left, top := x-g.insideWidth(step)/2, y+2*bend
	into := func(middle int) []Point { return []Point{{x, y}, {x, y + bend}, {middle, y + bend}, {middle, top}} }
	// Parallel branches hang between two bars, where cases turn off and back.
	hangs := step.Kind.Key == "parallel"
	if hangs {
		into = func(middle int) []Point { return []Point{{middle, y + bend}, {middle, top}} }
	}
	ends, bottom := make([]Point, len(step.Lanes)), top
	for i, lane := range step.Lanes {
		middle := left + g.laneWidth(lane)/2
		g.line(first(lane), Reached, into(middle)...)
		ends[i] = Point{middle, g.lane(lane, middle, g.label(lane.Label, step, middle, top, cardWidth))}
		left, bottom = left+g.laneWidth(lane)+laneGap, max(bottom, ends[i].Y+bend/2)
	}
	outOf := func(from Point) []Point { return []Point{from, {from.X, bottom}, {x, bottom}, {x, bottom + bend}} }
	if hangs {
		outOf = func(from Point) []Point { return []Point{from, {from.X, bottom}} }
	}
	for i, lane := range step.Lanes {
		g.line(last(lane), Left, outOf(ends[i])...)
	}
	if hasBypass(step) {
		middle := left + bypassWidth/2
		g.line(step, Bypassed, into(middle)...)
		g.line(step, Bypassed, outOf(Point{middle, g.label("otherwise", step, middle, top, bypassWidth)})...)
	}
	if hangs {
		g.line(first(step.Lanes[0]), Reached, Point{x, y}, Point{x, y + bend})
		g.line(step, Left, Point{x, bottom}, Point{x, bottom + bend})
		for _, at := range []int{y + bend, bottom} {
			g.Frames = append(g.Frames, Frame{Box{ends[0].X - bend, at - 3, ends[len(ends)-1].X - ends[0].X + 2*bend, 6}, true})
		}
	}
	return bottom + bend
}
