// Package offline holds the commands that work on files alone, with no server and no stored data.
package offline

import (
	"github.com/spf13/cobra"

	"bide/internal/entry/cli/screen"
)

// Commands returns the commands, which write to the screen.
func Commands(s *screen.Screen) []*cobra.Command {
	return []*cobra.Command{
		starterCommands{s}.init(),
		validateCommand{s}.command(),
		scenarioCommands{s}.simulate(),
		scenarioCommands{s}.test(),
		windowsCommand{s}.command(),
		ticksCommand{s}.command(),
		starterCommands{s}.schema(),
	}
}
