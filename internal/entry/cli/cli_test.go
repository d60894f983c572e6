package cli

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"bide/internal/entry/cli/screen"
)

func TestEveryCommandsHelpHasAnExampleOfIt(t *testing.T) {
	var check func(cmd *cobra.Command)
	check = func(cmd *cobra.Command) {
		if !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("the help of %q has no example of it: %q", cmd.CommandPath(), cmd.Example)
		}
		for _, sub := range cmd.Commands() {
			check(sub)
		}
	}
	check(newRoot(new(screen.Screen)))
}
