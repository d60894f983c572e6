// Package cli is the bide command. Its commands are in three packages, by what they work on:
// offline on files, host on a store in this process, and remote on a server's API.
package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"bide/internal/entry/cli/command"
	"bide/internal/entry/cli/connect"
	"bide/internal/entry/cli/host"
	"bide/internal/entry/cli/offline"
	"bide/internal/entry/cli/remote"
	"bide/internal/entry/cli/screen"
	"bide/internal/entry/runtime/local"
)

// Main runs the command that the process's arguments name, and returns its exit status.
func Main() int {
	s := &screen.Screen{Out: screen.NewStream(os.Stdout), Notes: screen.NewStream(os.Stderr)}
	cmd, err := newRoot(s).ExecuteC()
	if err == nil && s.Out.Err() != nil {
		err = command.Failure(s.Out.Err())
	}
	if err == nil {
		return 0
	}
	status := command.ExitFailed
	hint := ""
	if command.IsUsage(err) {
		status = command.ExitUsage
		hint = fmt.Sprintf("\nSee `%s --help`.", cmd.CommandPath())
	}
	if !errors.Is(err, command.ErrReported) {
		s.Notes.Linef("bide: %v%s", err, hint)
	}
	return status
}

func newRoot(s *screen.Screen) *cobra.Command {
	root := command.Group("bide", "Durable workflows that retry, wait and keep out of holidays", `
  bide init
  bide run order.yaml --input '{"id": 7}'
  bide serve workflows/
  bide runs list --status failed`)
	root.SilenceErrors = true
	root.SilenceUsage = true
	root.Version = buildVersion()
	root.SetFlagErrorFunc(command.ExplainFlagError)
	var data local.Folder
	root.PersistentFlags().BoolVar(&s.JSON, "json", false, "print the result as JSON")
	root.PersistentFlags().StringVar((*string)(&data), "data", string(connect.DefaultData), "the data `folder` of bide serve")

	addSection(root, "local", "On this machine:", append(offline.Commands(s), host.Commands(s, &data)...))
	addSection(root, "server", "On a server, which BIDE_URL and BIDE_TOKEN name, or else the data folder:", remote.Commands(s, &data))
	root.AddCommand(versionCommand(s))
	command.CompleteBuiltIns(root)
	return root
}

// addSection adds commands that the help lists under one title, in the order of the alphabet.
func addSection(root *cobra.Command, id, title string, commands []*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: id, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = id
		root.AddCommand(cmd)
	}
}
