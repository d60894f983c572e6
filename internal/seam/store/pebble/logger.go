package pebble

import (
	"fmt"
	"log/slog"
	"os"
)

// logger passes on Pebble's errors and drops its chatter.
type logger struct{ log *slog.Logger }

func (logger) Infof(string, ...any) {}

func (l logger) Errorf(format string, args ...any) {
	l.log.Error("the store had an error", "error", fmt.Sprintf(format, args...))
}

// Fatalf must not return, or Pebble reports a failed commit as done. A panic
// would not do either: servers recover, and would then read what was never synced.
func (l logger) Fatalf(format string, args ...any) {
	l.log.Error("the store cannot go on: check the disk, then start Bide again", "error", fmt.Sprintf(format, args...))
	os.Exit(1)
}
