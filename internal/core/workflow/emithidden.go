package workflow

import (
	"slices"
	"strings"

	"bide/internal/base/mask"
)

// HiddenResource begins the entries of an event's resources that say where in it credentials stand, so that
// the runs that it starts can mask them. They hold positions, and nothing of the values.
const HiddenResource = "bide:hidden:"

// positionsPerResource keeps an entry within EventBridge's 2,048 characters.
const positionsPerResource = 80

// MarkCredentials gives the event those entries, for the credentials that the masker knows.
func (c *EmitCall) MarkCredentials(masker *mask.Masker) {
	positions := masker.Positions([]any{c.Source, c.DetailType, c.shown["detail"]})
	for some := range slices.Chunk(positions, positionsPerResource) {
		c.hidden = append(c.hidden, HiddenResource+strings.Join(some, ","))
	}
}

// Resources returns the event's resources.
func (c *EmitCall) Resources() []string {
	return append([]string{c.Resource, KeyResource + c.Key}, c.hidden...)
}
