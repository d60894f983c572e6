package workflow

import (
	"slices"
	"strings"

	"bide/internal/mask"
)

// HiddenResource begins the entries of an event's resources that say where in it credentials stand, so that
// the runs that it starts can mask them. They hold positions, and nothing of the values.
const HiddenResource = "bide:hidden:"

// positionsPerResource keeps an entry within EventBridge's 2,048 characters.
const positionsPerResource = 80

// HiddenResources returns those entries for the credentials that the masker knows.
func (c *EmitCall) HiddenResources(masker *mask.Masker) []string {
	var resources []string
	positions := masker.Positions([]any{c.Source, c.DetailType, c.shown["detail"]})
	for some := range slices.Chunk(positions, positionsPerResource) {
		resources = append(resources, HiddenResource+strings.Join(some, ","))
	}
	return resources
}
