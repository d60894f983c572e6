package cli

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bide/internal/base/document"
	"bide/internal/core/workflow"
	"bide/internal/entry/cli/client"
	"bide/internal/entry/cli/screen"
	"bide/internal/ledger"
)

func (a *app) settings() *cobra.Command {
	return group("settings", "Read and change a workflow's settings", `
  bide workflows settings get order
  bide workflows settings set order retry=15m`, a.getSettings(), a.setSettings(), a.resetSettings())
}

func (a *app) getSettings() *cobra.Command {
	return a.remote("get NAME [KEY]", "Show the settings in force, defaults filled in", `
  bide workflows settings get order
  bide workflows settings get order retry`, func(ctx context.Context, c *client.Client, args []string) error {
		if len(args) == 2 && !slices.Contains(workflow.SettingKeys, args[1]) {
			return usagef("there is no setting %q; the settings are %s", args[1], document.Join(workflow.SettingKeys, "and"))
		}
		settings, err := c.Settings(ctx, args[0])
		if err != nil {
			return err
		}
		if len(args) == 2 {
			return a.say(settings[args[1]], "%s", settingText(settings[args[1]]))
		}
		return a.printSettings(settings)
	})
}

func (a *app) setSettings() *cobra.Command {
	var held ledger.Choice
	return addHeldFlag(a.remote("set NAME KEY=VALUE...", "Change settings; a VALUE is YAML, and a KEY may have dots", `
  bide workflows settings set order retry=15m logs=on-error
  bide workflows settings set order 'retry={count: 3, interval: 5m}'
  bide workflows settings set order delayed_start.window.end=2027-12-28T08:00`, func(ctx context.Context, c *client.Client, args []string) error {
		patch := map[string]any{}
		for _, assignment := range args[1:] {
			if err := assign(patch, assignment); err != nil {
				return err
			}
		}
		settings, err := c.PatchSettings(ctx, args[0], patch, held)
		if err != nil {
			return err
		}
		return a.printSettings(settings)
	}), &held)
}

// assign adds KEY=VALUE to a merge patch.
func assign(patch map[string]any, assignment string) error {
	key, text, _ := strings.Cut(assignment, "=")
	if key == "" || strings.TrimSpace(text) == "" {
		return usagef("%q is not KEY=VALUE, such as retry=15m", assignment)
	}
	doc, err := document.One(key, []byte(text))
	if err != nil {
		return usageError{err}
	}
	var decoded any
	if root, ok := doc.Parse(workflow.MaxDocumentSize); ok {
		decoded = root.JSON()
	}
	if err := doc.Problems().Err(); err != nil {
		return usageError{err}
	}
	path := strings.Split(key, ".")
	for _, name := range path[:len(path)-1] {
		inner, is := patch[name].(map[string]any)
		if !is {
			inner = map[string]any{}
		}
		patch[name], patch = inner, inner
	}
	patch[path[len(path)-1]] = decoded
	return nil
}

func (a *app) resetSettings() *cobra.Command {
	var held ledger.Choice
	return addHeldFlag(a.remote("reset NAME KEY...", "Put settings back to their defaults", `
  bide workflows settings reset order retry logs
  bide workflows settings reset order delayed_start --held run_now`, func(ctx context.Context, c *client.Client, args []string) error {
		if slices.Contains(args[1:], "") {
			return usagef("a KEY is empty")
		}
		settings, err := c.ResetSettings(ctx, args[0], args[1:], held)
		if err != nil {
			return err
		}
		return a.printSettings(settings)
	}), &held)
}

func (a *app) printSettings(settings client.Settings) error {
	return a.print(settings, func() {
		table := screen.NewTable()
		for _, key := range workflow.SettingKeys {
			table.Add(key, settingText(settings[key]))
		}
		a.out.Table(table)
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
