// Package command is what all of bide's commands are built from: their arguments, their flags, and errors of usage.
package command

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"bide/internal/base/suggest"
)

// The exit statuses besides 0.
const (
	ExitFailed = 1
	ExitUsage  = 2
)

// ErrReported ends a command that has already said what failed.
var ErrReported = errors.New("failed")

// failure is an error of a command that was used rightly. Cobra's own errors are all of usage.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// usageError is wrong usage that only the command itself can see.
type usageError struct{ error }

// Usagef returns an error of usage that only the command itself can see.
func Usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Failure marks an error as that of a command which was used rightly.
func Failure(err error) error { return failure{err} }

// IsUsage says whether a command ended because it was used wrongly.
func IsUsage(err error) bool { return errors.As(err, &usageError{}) || !errors.As(err, &failure{}) }

// New returns a command that takes the arguments which use spells out: "set NAME [VALUE]", "apply PATH...".
func New(use, short, example string, run func(ctx context.Context, args []string) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Example: strings.TrimPrefix(example, "\n"), Args: checkArguments,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := run(cmd.Context(), args); err != nil {
				return failure{err}
			}
			return nil
		},
	}
}

func checkArguments(cmd *cobra.Command, args []string) error {
	names := strings.Fields(cmd.Use)[1:]
	switch {
	case len(args) < len(names) && !strings.HasPrefix(names[len(args)], "["):
		return fmt.Errorf("%s is missing: %s", strings.TrimSuffix(names[len(args)], "..."), cmd.UseLine())
	case len(args) > len(names) && !strings.Contains(cmd.Use, "..."):
		// The argument is not repeated, since it may be the rest of a secret that lacked quotes.
		return fmt.Errorf("there are too many arguments: %s", cmd.UseLine())
	}
	return nil
}

// Group returns a command that only holds others.
func Group(name, short, example string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Example: strings.TrimPrefix(example, "\n"), DisableFlagsInUseLine: true}
	cmd.AddCommand(commands...)
	refuseUnknownCommands(cmd)
	return cmd
}

// refuseUnknownCommands is needed since cobra answers an unknown subcommand with help, and success.
func refuseUnknownCommands(cmd *cobra.Command) {
	cmd.Args = cobra.ArbitraryArgs
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			cmd.SetOut(cmd.ErrOrStderr())
			return errors.Join(cmd.Help(), ErrReported)
		}
		return unknownCommand(cmd, args[0])
	}
}

func unknownCommand(parent *cobra.Command, name string) error {
	var known []string
	for _, sub := range parent.Commands() {
		known = append(known, sub.Name())
	}
	if nearest, found := suggest.Nearest(name, known); found {
		return fmt.Errorf("unknown command %q; did you mean %q?", name, nearest)
	}
	return fmt.Errorf("unknown command %q", name)
}

// CompleteBuiltIns gives cobra's own commands the examples and exit statuses that the others have.
func CompleteBuiltIns(root *cobra.Command) {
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
			cmd.Short = "Print a shell's completion script"
			cmd.Example = "  source <(bide completion bash)"
			refuseUnknownCommands(cmd)
			for _, shell := range cmd.Commands() {
				shell.Example = "  " + shell.CommandPath() + " > bide-completion"
			}
		}
	}
}
