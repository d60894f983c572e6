// Package host holds the commands that open a store in this process: run, serve and backup.
package host

import (
	"context"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"bide/internal/entry/cli/command"
	"bide/internal/entry/cli/screen"
	"bide/internal/entry/runtime/local"
)

const drainNote = "Stopping once the attempts in flight are stored. Interrupt again to stop at once."

// Commands returns the commands. The data folder is read when one of them runs, after its flag is parsed.
func Commands(s *screen.Screen, data *local.Folder) []*cobra.Command {
	return []*cobra.Command{
		(&runCommand{screen: s}).command(),
		serveCommand{screen: s, data: data}.command(),
		backupCommand{screen: s, data: data}.command(),
	}
}

func newLog(notes *screen.Stream) *slog.Logger { return slog.New(slog.NewTextHandler(notes, nil)) }

// untilSignal returns a context that the first SIGINT or SIGTERM ends, with a note. The second ends the process.
func untilSignal(ctx context.Context, notes *screen.Stream, note string) context.Context {
	ctx, cancel := context.WithCancel(ctx)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		notes.Linef("%s", note)
		cancel()
		<-signals
		os.Exit(command.ExitFailed)
	}()
	return ctx
}
