package remote

import (
	"time"

	"bide/internal/entry/cli/screen"
)

// A command that waits looks soon at first, and then ever more rarely.
const (
	shortestPause = 5 * time.Millisecond
	longestPause  = time.Second
)

// poll looks ever more rarely until the work is done, and shows its progress on a terminal.
func poll(notes *screen.Stream, look func() (progress string, done bool, err error)) error {
	defer notes.Status("")
	for pause := shortestPause; ; pause = min(2*pause, longestPause) {
		progress, done, err := look()
		if done || err != nil {
			return err
		}
		notes.Status(progress)
		time.Sleep(pause)
	}
}
