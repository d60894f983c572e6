package graph

import (
	"cmp"
	"html"
	"strconv"
	"strings"
)

// pen writes SVG. Texts reach it only as arguments, which it escapes.
type pen struct{ strings.Builder }

// write fills each # of the markup with an argument: a number or a text.
func (p *pen) write(markup string, arguments ...any) {
	for _, argument := range arguments {
		before, after, _ := strings.Cut(markup, "#")
		p.WriteString(before)
		switch argument := argument.(type) {
		case int:
			p.WriteString(strconv.Itoa(argument))
		case string:
			p.WriteString(html.EscapeString(argument))
		}
		markup = after
	}
	p.WriteString(markup)
}

func (p *pen) rect(class string, b Box, radius int) {
	p.write(`<rect class="#" x="#" y="#" width="#" height="#" rx="#"/>`, class, b.X, b.Y, b.Width, b.Height, radius)
}

// edges writes those that are wanted as one path, with rounded corners.
func (p *pen) edges(class string, edges []Edge, wanted func(Edge) bool) {
	p.write(`<path class="#" d="`, class)
	for _, edge := range edges {
		if !wanted(edge) {
			continue
		}
		points := edge.Points
		p.write("M# #", points[0].X, points[0].Y)
		for i := 1; i < len(points)-1; i++ {
			from, to := towards(points[i], points[i-1], 9), towards(points[i], points[i+1], 9)
			p.write("L# #Q# # # #", from.X, from.Y, points[i].X, points[i].Y, to.X, to.Y)
		}
		end := points[len(points)-1]
		p.write("L# #", end.X, end.Y)
		if edge.Arrow && end.X == points[len(points)-2].X {
			p.write("m-4-6 4 5 4-5")
		} else if edge.Arrow {
			p.write("m-6-4 5 4-5 4")
		}
	}
	p.write(`"/>`)
}

// towards goes from a corner along a level or upright line, at most half its length.
func towards(from, to Point, distance int) Point {
	along := func(a, b int) int { return a + cmp.Compare(b, a)*min(distance, max(b-a, a-b)/2) }
	return Point{along(from.X, to.X), along(from.Y, to.Y)}
}

// font tells how wide a text is. The browser chooses the font, so the widths are on the wide side.
type font struct {
	// letter is the width of an average letter, in tenths of a pixel.
	letter    int
	monospace bool
}

var (
	titleFont   = font{letter: 78}
	summaryFont = font{letter: 66}
	labelFont   = font{letter: 67, monospace: true}
)

// width is in tenths of a pixel.
func (f font) width(r rune) int {
	switch {
	case r >= 0x2e80: // East Asian scripts, and emoji
		return 2 * f.letter
	case f.monospace:
		return f.letter
	case strings.ContainsRune("ijlft.,:/ r1", r):
		return f.letter * 2 / 3
	case strings.ContainsRune("mwMW@", r):
		return f.letter * 8 / 5
	case r >= 'A' && r <= 'Z':
		return f.letter * 5 / 4
	}
	return f.letter
}

// fitted cuts a text to a width in pixels, and leaves room for the ellipsis.
func fitted(text string, width int, f font) string {
	room := width * 10
	cut := 0
	for at, r := range text {
		if room >= f.letter {
			cut = at
		}
		room -= f.width(r)
		if room < 0 {
			return text[:cut] + "…"
		}
	}
	return text
}
