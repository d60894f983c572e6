package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// untilSignal returns a context that the first SIGINT or SIGTERM ends, with a note. The second ends the process.
func (a *app) untilSignal(ctx context.Context, note string) context.Context {
	ctx, cancel := context.WithCancel(ctx)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		a.notes.Linef("%s", note)
		cancel()
		<-signals
		os.Exit(exitFailed)
	}()
	return ctx
}
