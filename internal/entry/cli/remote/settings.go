package remote

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bide/internal/apitypes"
	"bide/internal/base/document"
	"bide/internal/core/workflow"
	"bide/internal/entry/cli/client"
	"bide/internal/entry/cli/command"
	"bide/internal/entry/cli/screen"
)

// settingCommands is `bide workflows settings`.
type settingCommands tools

func (g settingCommands) group() *cobra.Command {
	return command.Group("settings", "Read and change a workflow's settings", `
  bide workflows settings get order
  bide workflows settings set order retry=15m`, g.get(), g.set(), g.reset())
}

func (g settingCommands) get() *cobra.Command {
	return g.server.command("get NAME [KEY]", "Show the settings in force, defaults filled in", `
  bide workflows settings get order
  bide workflows settings get order retry`, func(ctx context.Context, c *client.Client, args []string) error {
		if len(args) == 2 && !slices.Contains(workflow.SettingKeys, args[1]) {
			return command.Usagef("there is no setting %q; the settings are %s", args[1], document.Join(workflow.SettingKeys, "and"))
		}
		settings, err := c.Workflows.Settings(ctx, args[0])
		if err != nil {
			return err
		}
		if len(args) == 2 {
			return g.screen.Say(settings[args[1]], "%s", settingText(settings[args[1]]))
		}
		return g.print(settings)
	})
}

func (g settingCommands) set() *cobra.Command {
	var held apitypes.Choice
	return addHeldFlag(g.server.command("set NAME KEY=VALUE...", "Change settings; a VALUE is YAML, and a KEY may have dots", `
  bide workflows settings set order retry=15m logs=on-error
  bide workflows settings set order 'retry={count: 3, interval: 5m}'
  bide workflows settings set order delayed_start.window.end=2027-12-28T08:00`, func(ctx context.Context, c *client.Client, args []string) error {
		patch := map[string]any{}
		for _, assignment := range args[1:] {
			if err := assign(patch, assignment); err != nil {
				return err
			}
		}
		settings, err := c.Workflows.PatchSettings(ctx, args[0], patch, held)
		if err != nil {
			return err
		}
		return g.print(settings)
	}), &held)
}

// assign adds KEY=VALUE to a merge patch.
func assign(patch map[string]any, assignment string) error {
	key, text, _ := strings.Cut(assignment, "=")
	if key == "" || strings.TrimSpace(text) == "" {
		return command.Usagef("%q is not KEY=VALUE, such as retry=15m", assignment)
	}
	doc, err := document.One(key, []byte(text))
	if err != nil {
		return command.Usagef("%w", err)
	}
	var decoded any
	if root, ok := doc.Parse(workflow.MaxDocumentSize); ok {
		decoded = root.JSON()
	}
	if err := doc.Problems().Err(); err != nil {
		return command.Usagef("%w", err)
	}
	path := strings.Split(key, ".")
	for _, name := range path[:len(path)-1] {
		inner, is := patch[name].(map[string]any)
		if !is {
			inner = map[string]any{}
		}
		patch[name] = inner
		patch = inner
	}
	patch[path[len(path)-1]] = decoded
	return nil
}

func (g settingCommands) reset() *cobra.Command {
	var held apitypes.Choice
	return addHeldFlag(g.server.command("reset NAME KEY...", "Put settings back to their defaults", `
  bide workflows settings reset order retry logs
  bide workflows settings reset order delayed_start --held run_now`, func(ctx context.Context, c *client.Client, args []string) error {
		if slices.Contains(args[1:], "") {
			return command.Usagef("a KEY is empty")
		}
		settings, err := c.Workflows.ResetSettings(ctx, args[0], args[1:], held)
		if err != nil {
			return err
		}
		return g.print(settings)
	}), &held)
}

func (g settingCommands) print(settings client.Settings) error {
	return g.screen.Print(settings, func() {
		table := screen.NewTable()
		for _, key := range workflow.SettingKeys {
			table.Add(key, settingText(settings[key]))
		}
		g.screen.Out.Table(table)
	})
}

// settingText writes a setting as `settings set` reads it.
func settingText(setting json.RawMessage) string {
	text := "none"
	if setting != nil && json.Unmarshal(setting, &text) != nil {
		return string(setting)
	}
	return text
}
