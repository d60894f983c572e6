package cli

import (
	"context"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"bide/internal/entry/cli/command"
	"bide/internal/entry/cli/screen"
)

// release is set by the linker, for `make dist`.
var release string

// buildVersion is the release, or else what the Go tool took from the repository's tag or commit.
func buildVersion() string {
	if release != "" {
		return release
	}
	if build, known := debug.ReadBuildInfo(); known && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}

func versionCommand(s *screen.Screen) *cobra.Command {
	return command.New("version", "Print Bide's version", `
  bide version`, func(context.Context, []string) error {
		return s.Say(map[string]string{"version": buildVersion(), "go": runtime.Version()}, "bide %s, built with %s", buildVersion(), runtime.Version())
	})
}
