// Package remote holds the commands that call a server's API, on either runtime.
package remote

import (
	"context"

	"github.com/spf13/cobra"

	"bide/internal/entry/cli/client"
	"bide/internal/entry/cli/command"
	"bide/internal/entry/cli/connect"
	"bide/internal/entry/cli/screen"
	"bide/internal/entry/runtime/local"
)

// Commands returns the commands that call a server. The data folder is read when one of them runs, after its flag is parsed.
func Commands(s *screen.Screen, data *local.Folder) []*cobra.Command {
	shared := tools{server: &server{data: data}, screen: s}
	return []*cobra.Command{
		applyCommand(shared).command(),
		workflowCommands(shared).group(),
		calendarCommands(shared).group(),
		runCommands(shared).group(),
		jobCommands(shared).group(),
		eventCommands(shared).events(),
		eventCommands(shared).bus(),
		recordCommands(shared).group(),
		textCommands(shared).secrets(),
		textCommands(shared).vars(),
		accessCommands(shared).tokens(),
		accessCommands(shared).audit(),
	}
}

// tools is what a group of commands works with. Each group is a type of its own with these fields.
type tools struct {
	server *server
	screen *screen.Screen
}

// server gives a command its client.
type server struct {
	data *local.Folder
	// idempotencyKey is empty unless the command has that flag.
	idempotencyKey string
}

func (s *server) connect() (*client.Client, error) {
	config, err := connect.Find(*s.data)
	if err != nil {
		return nil, err
	}
	config.IdempotencyKey = s.idempotencyKey
	return client.New(config), nil
}

// command returns a command that needs a server.
func (s *server) command(use, short, example string, run func(ctx context.Context, c *client.Client, args []string) error) *cobra.Command {
	return command.New(use, short, example, func(ctx context.Context, args []string) error {
		c, err := s.connect()
		if err != nil {
			return err
		}
		return run(ctx, c, args)
	})
}

// repeatable gives a command that creates something the flag with which a script can safely repeat it.
func (s *server) repeatable(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().StringVar(&s.idempotencyKey, "idempotency-key", "", "for 7 days, the same command with this `key` gives the first result and creates nothing")
	return cmd
}
