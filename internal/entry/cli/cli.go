// Package cli is the bide command.
package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"bide/internal/base/words"
	"bide/internal/entry/cli/screen"
)

// The exit statuses besides 0.
const (
	exitFailed = 1
	exitUsage  = 2
)

const defaultData = ".bide"

// errReported ends a command that has already said what failed.
var errReported = errors.New("failed")

// app is what every command shares.
type app struct {
	// idempotencyKey is empty unless the command has that flag.
	idempotencyKey string

	// out gets results, and notes everything else.
	out, notes *screen.Stream
	json       bool
	data       string
}

// Main runs the command that the process's arguments name, and returns its exit status.
func Main() int {
	a := &app{out: screen.NewStream(os.Stdout), notes: screen.NewStream(os.Stderr)}
	cmd, err := a.root().ExecuteC()
	if err == nil && a.out.Err() != nil {
		err = failure{a.out.Err()}
	}
	if err == nil {
		return 0
	}
	status, hint := exitFailed, ""
	if isUsage(err) {
		status, hint = exitUsage, fmt.Sprintf("\nSee `%s --help`.", cmd.CommandPath())
	}
	if !errors.Is(err, errReported) {
		a.notes.Linef("bide: %v%s", err, hint)
	}
	return status
}

func (a *app) root() *cobra.Command {
	root := group("bide", "Durable workflows that retry, wait and keep out of holidays", `
  bide init
  bide run order.yaml --input '{"id": 7}'
  bide serve workflows/
  bide runs list --status failed`)
	root.SilenceErrors, root.SilenceUsage = true, true
	root.Version = buildVersion()
	root.SetFlagErrorFunc(explainFlagError)
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print the result as JSON")
	root.PersistentFlags().StringVar(&a.data, "data", defaultData, "the data `folder` of bide serve")

	section := func(id, title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: id, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = id
			root.AddCommand(cmd)
		}
	}
	section("local", "On this machine:", a.init(), a.run(), a.serve(), a.validate(), a.simulate(), a.test(), a.windows(), a.ticks(),
		a.schema(), a.backup())
	section("server", "On a server, which BIDE_URL and BIDE_TOKEN name, or else the data folder:",
		a.apply(), a.workflows(), a.calendars(), a.runs(), a.bulk(), a.events(), a.bus(), a.records(),
		a.secrets(), a.vars(), a.tokens(), a.audit())
	root.AddCommand(a.version())
	completeBuiltIns(root)
	return root
}

// completeBuiltIns gives cobra's own commands the examples and exit statuses that the others have.
func completeBuiltIns(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Example = "  bide help runs cancel"
			cmd.Args = func(_ *cobra.Command, args []string) error {
				if topic, rest, _ := root.Find(args); len(rest) > 0 && topic.HasSubCommands() {
					return unknownCommand(topic, rest[0])
				}
				return nil
			}
		case "completion":
			cmd.Short, cmd.Example = "Print a shell's completion script", "  source <(bide completion bash)"
			refuseUnknownCommands(cmd)
			for _, shell := range cmd.Commands() {
				shell.Example = "  " + shell.CommandPath() + " > bide-completion"
			}
		}
	}
}

// print writes the result as JSON if that was asked for, and otherwise leaves it to forPeople.
func (a *app) print(result any, forPeople func()) error {
	if a.json {
		return a.out.JSON(result)
	}
	forPeople()
	return nil
}

// say is print for a result that people get in one line.
func (a *app) say(result any, format string, args ...any) error {
	return a.print(result, func() { a.out.Linef("%s", words.OneLine(fmt.Sprintf(format, args...))) })
}
