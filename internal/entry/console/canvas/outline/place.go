package outline

import (
	"slices"

	"bide/internal/base/document"
)

// Place is where a step can go.
type Place struct {
	// Path is the one that a step put there would have.
	Path document.Path
	// Label says where that is: "After charge".
	Label string
}

// Places lists the workflow's places in the order of the text, without those inside a step, which may be nil.
func (o *Outline) Places(outside *Step) []Place {
	return o.Main.places(nil, "At the start", outside)
}

func (b *Branch) places(list []Place, start string, outside *Step) []Place {
	list = append(list, Place{b.Place(0), start})
	for i, step := range b.Steps {
		// The place after a step is the same to it as the one before.
		if step == outside {
			continue
		}
		for _, inner := range step.Branches {
			label := "Into " + step.Name()
			if inner.Label != "" {
				label += ": " + inner.Label
			}
			list = inner.places(list, label, outside)
		}
		list = append(list, Place{b.Place(i + 1), "After " + step.Name()})
	}
	return list
}

// Beside returns the place before (-1) or after (1) a step's own, which may lie inside or outside a container.
func (o *Outline) Beside(step *Step, direction int) (document.Path, bool) {
	places := o.Places(step)
	own := slices.IndexFunc(places, func(p Place) bool { return slices.Equal(p.Path, step.Path) })
	if own < 0 || own+direction < 0 || own+direction >= len(places) {
		return nil, false
	}
	return places[own+direction].Path, true
}

// HasPlace says whether a step can go at the path, in the workflow or among its loose steps.
func (o *Outline) HasPlace(path document.Path) bool {
	return slices.ContainsFunc(o.Loose.places(o.Places(nil), "", nil), func(p Place) bool { return slices.Equal(p.Path, path) })
}
