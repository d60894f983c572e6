package graph

import (
	"strconv"

	"bide/internal/entry/console/canvas/outline"
)

// Purpose says what a drawing is for.
type Purpose int

// The purposes. Only a drawing ToEdit has the slots at which steps are put in.
const (
	ToView Purpose = iota
	ToEdit
)

// SVG draws the graph. Digest names the text that it is drawn from.
// The group "trail" is left empty for what Trail draws.
func (g *Graph) SVG(digest string, purpose Purpose) string {
	var p pen
	p.Grow(1024 * len(g.Cards))
	p.write(`<svg class="graph" viewBox="0 0 # #" width="#" height="#" data-axis="#" data-digest="#" role="group" aria-label="The workflow's steps">`,
		g.Width, g.Height, g.Width, g.Height, g.Axis, digest)
	for _, frame := range g.Frames {
		if !frame.Bar {
			p.rect("body", frame.Box, 14)
		}
	}
	p.edges("edges", g.Edges, func(e Edge) bool { return !cutOff(e) })
	p.edges("edges unused", g.Edges, cutOff)
	for _, frame := range g.Frames {
		if frame.Bar {
			p.rect("bar", frame.Box, 3)
		}
	}
	for _, label := range g.Labels {
		p.label(label)
	}
	for _, card := range g.Cards {
		p.card(card)
	}
	p.write(`<g class="trail"></g>`)
	if purpose == ToEdit {
		// They are for the mouse; the step's form has the same places.
		p.write(`<g aria-hidden="true">`)
		for _, slot := range g.Slots {
			p.slot(slot)
		}
		p.write(`</g>`)
	}
	p.write(`</svg>`)
	return p.String()
}

// cutOff says whether the edge leads on from a step that always ends the run.
func cutOff(e Edge) bool {
	return e.When == Left && e.Step != nil && e.Step.Kind.Key == "end" && e.Step.If == ""
}

func (p *pen) label(l Label) {
	if l.Step == nil {
		p.write(`<g class="label plain">`)
	} else {
		p.write(`<g class="label" data-selects="#"><title>#</title>`, l.Step.Path.String(), l.Text)
	}
	p.rect("", l.Box, labelHeight/2)
	p.write(`<text x="#" y="#">#</text></g>`, l.X+l.Width/2, l.Y+15, fitted(l.Text, l.Width-16, labelFont))
}

// flawOf returns the sign on the card of a step that has problems, the card's class, and the same in words.
func flawOf(step *outline.Step) (mark, class, words string) {
	switch {
	case step.Errors > 0:
		return "!", " flawed", ". Problems: " + strconv.Itoa(step.Errors)
	case step.Warnings > 0:
		return "?", " doubtful", ". Warnings: " + strconv.Itoa(step.Warnings)
	}
	return "", "", ""
}

func (p *pen) card(c Card) {
	step := c.Step
	name := step.Name()
	radius, tile := 9, 7
	if step.IsTrigger() {
		name = "Trigger"
		radius, tile = cardHeight/2, 17
	}
	mark, flaw, flawInWords := flawOf(step)
	title := name + ", " + step.Kind.Title + ": " + step.Summary + flawInWords
	const textWidth = cardWidth - 54 - 8
	p.write(`<g class="node ##" data-path="#" transform="translate(# #)" role="button" tabindex="-1"><title>#</title>`,
		string(step.Kind.Family), flaw, step.Path.String(), c.X, c.Y, title)
	p.write(`<rect class="face" width="#" height="#" rx="#"/><rect class="tile" x="10" y="10" width="34" height="34" rx="#"/>`, c.Width, c.Height, radius, tile)
	p.write(`<path class="glyph" transform="matrix(.85 0 0 .85 16.8 16.8)" d="#"/><text class="id" x="54" y="23">#</text><text x="54" y="41">#</text>`,
		step.Kind.Icon, fitted(step.Name(), textWidth, titleFont), fitted(step.Summary, textWidth, summaryFont))
	if mark != "" {
		p.write(`<circle class="flaw" cx="4" cy="4" r="10"/><text class="flaw" x="4" y="9">#</text>`, mark)
	}
	p.write(`</g>`)
}

func (p *pen) slot(s Slot) {
	p.write(`<g class="slot" data-place="#" transform="translate(# #)">`, s.Path.String(), s.X, s.Y)
	if s.Empty {
		p.rect("vacant", Box{-cardWidth / 2, -cardHeight / 2, cardWidth, cardHeight}, 9)
		p.write(`<text y="4">+ Add a step</text></g>`)
		return
	}
	p.write(`<rect x="-60" y="-16" width="120" height="34"/><circle r="#"/><path d="M-4 0h8M0-4v8"/></g>`, slotRadius)
}
