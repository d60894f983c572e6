package graph_test

import (
	"encoding/xml"
	"errors"
	"flag"
	"fmt"
	"image"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
	"bide/internal/entry/console/canvas/draft"
	"bide/internal/entry/console/canvas/graph"
)

func lay(t interface{ Fatal(...any) }, source, loose string) *graph.Graph {
	d, err := draft.Open(source, loose)
	if err != nil {
		t.Fatal(err)
	}
	return graph.Lay(d.Outline())
}

func someSteps(t *rapid.T, depth int) string {
	several := func(item func() string) string {
		items := make([]string, rapid.IntRange(0, 3).Draw(t, "count"))
		for i := range items {
			items[i] = item()
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	condition := func() string {
		return rapid.SampledFrom([]string{"", "if: a, ", "if: " + strings.Repeat("long ", 30) + ", "}).Draw(t, "if")
	}
	branch := func() string { return "{" + condition() + "steps: " + someSteps(t, depth-1) + "}" }
	return several(func() string {
		switch start := "{id: a, " + condition(); rapid.IntRange(0, min(depth, 1)*3).Draw(t, "kind") {
		case 1:
			return start + "branch: " + several(branch) + "}"
		case 2:
			return start + "parallel: {branches: " + several(branch) + "}}"
		case 3:
			return start + "loop: " + branch() + "}"
		default:
			return start + "set: 1}"
		}
	})
}

func area(b graph.Box) image.Rectangle { return image.Rect(b.X, b.Y, b.X+b.Width, b.Y+b.Height) }

func TestNothingOverlapsAndNoLineCrossesAStep(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1") // a number, so it cannot fail
	}
	rapid.Check(t, func(t *rapid.T) {
		g := lay(t, "if: a\nsteps: "+someSteps(t, 4), "loose: "+someSteps(t, 1))
		var solids, slots []image.Rectangle
		for _, card := range g.Cards {
			solids = append(solids, area(card.Box))
		}
		for _, label := range g.Labels {
			solids = append(solids, area(label.Box))
		}
		for _, slot := range g.Slots {
			slots = append(slots, image.Rect(slot.X-9, slot.Y-9, slot.X+9, slot.Y+9))
		}
		all := slices.Concat(solids, slots)
		for i, one := range all {
			if !one.In(image.Rect(0, 0, g.Width, g.Height)) || slices.ContainsFunc(all[:i], one.Overlaps) {
				t.Fatalf("%v lies outside, or on something else", one)
			}
		}
		for _, edge := range g.Edges {
			for i, to := range edge.Points[1:] {
				from := edge.Points[i]
				line := image.Rect(from.X, from.Y, to.X, to.Y).Inset(-1)
				if from.X != to.X && from.Y != to.Y || slices.ContainsFunc(solids, func(r image.Rectangle) bool { return r.Inset(1).Overlaps(line) }) {
					t.Fatalf("the line from %v to %v is slanted, or crosses something", from, to)
				}
			}
		}
	})
}

func TestUsersTextStaysTextInTheDrawing(t *testing.T) {
	const markup = `"><script>#&`
	svg := lay(t, fmt.Sprintf("if: %q\nsteps: [{id: %[1]q, if: %[1]q, http: {url: %[1]q}}, {branch: [{if: %[1]q}]}]", markup), "").SVG("d", graph.ToEdit)
	shown := 0
	for decoder := xml.NewDecoder(strings.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if element, is := token.(xml.StartElement); err != nil || is && element.Name.Local == "script" {
			t.Fatalf("%v in %s", err, svg)
		}
		if text, is := token.(xml.CharData); is && strings.Contains(string(text), markup) {
			shown++
		}
	}
	if shown < 5 {
		t.Errorf("the text shows %d times in %s", shown, svg)
	}
}

func TestTheLineGoesOnlyWhereTheRunWent(t *testing.T) {
	g := lay(t, `steps:
  - {id: skipped, if: false, set: 1}
  - {id: none, branch: [{if: false, steps: [{id: never, set: 1}]}]}
  - {id: each, loop: {over: [1, 2], steps: [{id: pause, wait: {for: 1h}}]}}
  - {id: later, set: 1}`, "")
	progress := graph.ProgressOf([]apitypes.Step{
		{ID: "skipped", Status: engine.Skipped, Reason: "Its if did not hold"},
		{ID: "none", Status: engine.Succeeded, Steps: []apitypes.Step{{ID: "never", Status: engine.Skipped}}},
		{ID: "each", Status: engine.Waiting, Items: 2, Steps: []apitypes.Step{{ID: "pause", Status: engine.Succeeded}, {ID: "pause", Status: engine.Waiting}}},
		{ID: "later", Status: engine.Pending},
	})
	names := map[graph.Moment]string{graph.Reached: "to ", graph.Left: "from ", graph.Bypassed: "past ", graph.Repeated: "again "}
	var taken []string
	for _, edge := range g.Edges {
		if progress.Takes(edge) {
			taken = append(taken, names[edge.When]+edge.Step.ID)
		}
	}
	want := []string{"to skipped", "to none", "past none", "to each", "to pause", "from pause", "again each"}
	if diff := cmp.Diff(want, slices.Compact(taken)); diff != "" {
		t.Error(diff)
	}
	if trail := g.Trail(progress); !strings.Contains(trail, `"pause: waiting"`) || strings.Contains(trail, "later") {
		t.Errorf("the statuses are not told in words: %s", trail)
	}
}
