package graph

import (
	"slices"
	"strconv"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
)

// Progress is how far a run has got with each step, by id.
type Progress map[string]Passage

// Passage is what a run made of a step. Inside a loop it stands for all the items.
type Passage struct {
	Status engine.Status
	// Reached says that the run came to the step, if only to skip it, and Left that it went on from there.
	Reached, Left bool
	Items         int
	// Bypassed says that a branch took none of its cases.
	Bypassed bool
}

// urgency orders the statuses of a step's items, of which the last is shown.
var urgency = []engine.Status{
	engine.Pending, engine.Skipped, engine.Succeeded, engine.Cancelled, engine.Failed, engine.Waiting, engine.Suspended, engine.Running,
}

// ProgressOf reads a run's history.
func ProgressOf(steps []apitypes.Step) Progress {
	p := Progress{}
	p.add(steps)
	return p
}

func reached(step apitypes.Step) bool {
	return step.Status != engine.Pending && (step.Status != engine.Skipped || step.Reason != "")
}

func (p Progress) add(steps []apitypes.Step) {
	for _, step := range steps {
		passage := p[step.ID]
		succeeded := step.Status == engine.Succeeded
		if slices.Index(urgency, step.Status) > slices.Index(urgency, passage.Status) {
			passage.Status = step.Status
		}
		passage.Reached = passage.Reached || reached(step)
		passage.Left = passage.Left || succeeded && step.Kind != "end" || step.Status == engine.Skipped && reached(step)
		passage.Bypassed = passage.Bypassed || succeeded && !slices.ContainsFunc(step.Steps, reached)
		passage.Items = max(passage.Items, step.Items)
		p[step.ID] = passage
		p.add(step.Steps)
	}
}

// Takes says whether the run has gone along an edge.
func (p Progress) Takes(e Edge) bool {
	if e.Step == nil {
		return false
	}
	passage := p[e.Step.ID]
	switch e.When {
	case Reached:
		return passage.Reached
	case Left:
		return passage.Left
	case Bypassed:
		return passage.Bypassed
	case Repeated:
		return passage.Items > 1
	}
	return false
}

// statusIcons are paths in a box of 10 by 10.
var statusIcons = map[engine.Status]string{
	engine.Succeeded: "M1 5l3 3 5-6", engine.Failed: "M2 2l6 6M8 2 2 8", engine.Running: "M3 1v8l6-4z", engine.Waiting: "M3 1v8M7 1v8",
	engine.Suspended: "M9 5a4 4 0 1 1-2-3.5M7 0v2h2", engine.Cancelled: "M2 2h6v6H2z", engine.Skipped: "M1 2l3 3-3 3M6 2l3 3-3 3",
}

// Trail draws a run over the graph of its version: the line that it took, and each step's status as a sign and a word.
func (g *Graph) Trail(progress Progress) string {
	var p pen
	p.write(`<svg><g class="trail">`)
	p.edges("taken", g.Edges, progress.Takes)
	for _, card := range g.Cards {
		passage := progress[card.Step.ID]
		if card.Step.IsTrigger() || passage.Status == "" || passage.Status == engine.Pending {
			continue
		}
		words := string(passage.Status)
		if passage.Items > 0 {
			words += " ×" + strconv.Itoa(passage.Items)
		}
		width := len(words)*labelFont.letter/10 + 30
		tag := Box{card.X + card.Width - width - 8, card.Y - 9, width, 18}
		p.write(`<g class="#" data-step="#" role="img" aria-label="#: #">`, string(passage.Status), card.Step.ID, card.Step.ID, words)
		p.rect("ring", card.Box, 9)
		p.rect("tag", tag, 9)
		p.write(`<path transform="translate(# #)" d="#"/><text x="#" y="#">#</text></g>`, tag.X+8, tag.Y+4, statusIcons[passage.Status], tag.X+22, tag.Y+13, words)
	}
	p.write(`</g></svg>`)
	return p.String()
}
