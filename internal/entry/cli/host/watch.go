package host

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"bide/internal/apitypes"
	"bide/internal/base/words"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/entry/cli/client"
	"bide/internal/entry/cli/screen"
	"bide/internal/entry/cli/source"
	"bide/internal/entry/runtime/local"
)

const (
	// patience is how soon a wait for news that cannot come must time out, for `bide run` to sit it out.
	patience = 5 * time.Minute
	// The watcher looks soon after a step, and then ever more rarely.
	shortestPause, longestPause = 5 * time.Millisecond, time.Second
)

var errInterrupted = errors.New("interrupted before the run had ended")

// watcher follows the runs of `bide run`, and says what they do.
type watcher struct {
	notes     *screen.Stream
	workflows map[string]*workflow.Workflow
	runtime   *local.Runtime
	// root is the run that was asked for.
	root  string
	moved chan struct{}
	// reasons holds the last that was told of each run.
	reasons map[string]string
	// hopeful says that a wait has been found which will end, and that no run has moved since.
	hopeful bool

	mu sync.Mutex
	// names holds each run's workflow.
	names map[string]string
}

func newWatcher(notes *screen.Stream, documents source.Documents) *watcher {
	w := &watcher{
		notes: notes, moved: make(chan struct{}, 1), workflows: map[string]*workflow.Workflow{},
		reasons: map[string]string{}, names: map[string]string{},
	}
	for _, d := range documents {
		w.workflows[d.Name] = d.Workflow
	}
	return w
}

// observe shows a line of a run's history.
func (w *watcher) observe(run string, line engine.Line) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.names[run] == "" {
		shown, err := w.runtime.Service.History.Run(context.Background(), run)
		if err != nil {
			w.notes.Linef("%v", err)
			return
		}
		w.names[run] = shown.Workflow
	}
	definition := w.workflows[w.names[run]]
	w.tell(run, definition, line.At, line.Path+" "+outcome(line))
	if line.Status == engine.Waiting {
		id, _ := engine.SplitPath(line.Path)
		w.offerCallback(run, line.Path, definition.ByID[id])
	}
	select {
	case w.moved <- struct{}{}:
	default:
	}
}

func outcome(line engine.Line) string {
	switch cause := line.Cause; {
	case cause == nil:
		return string(line.Status)
	case cause.Status != 0:
		return fmt.Sprintf("%s: %s %d", line.Status, cause.Code, cause.Status)
	default:
		return fmt.Sprintf("%s: %s", line.Status, cause.Code)
	}
}

func (w *watcher) tell(run string, definition *workflow.Workflow, at time.Time, text string) {
	if run != w.root {
		text = definition.Name + ": " + text
	}
	w.notes.Linef("%s  %s", at.In(definition.Zone).Format(time.TimeOnly), words.OneLine(text))
}

func isCallback(step *workflow.Step) bool {
	wait, is := step.Action.(*workflow.Wait)
	return is && wait.Kind == workflow.WaitCallback
}

// offerCallback lets the person at the terminal answer. The URL is a secret, and goes into no log.
func (w *watcher) offerCallback(run, path string, step *workflow.Step) {
	if !isCallback(step) || !w.notes.IsTerminal() {
		return
	}
	ctx := context.Background()
	svc := w.runtime.Service
	if address, err := svc.Callbacks.AddressOf(ctx, run, path); err == nil {
		w.notes.Linef("          answer it at %s/callbacks/%s/%s/%s", svc.BaseURL(ctx), address.Run, address.Path, address.Token)
	}
}

// wait returns when the root run has ended, or with an error when it cannot.
func (w *watcher) wait(ctx context.Context) error {
	for pause := shortestPause; ; pause = min(2*pause, longestPause) {
		if over, err := w.look(context.WithoutCancel(ctx)); over || err != nil {
			return err
		}
		select {
		case <-w.moved:
			pause = shortestPause
			w.hopeful = false
			time.Sleep(shortestPause)
		case <-time.After(pause):
		case <-ctx.Done():
			return errInterrupted
		}
	}
}

func (w *watcher) look(ctx context.Context) (over bool, err error) {
	// The due index is read first: if it has nothing, the runs that are read next stand still.
	dueNow, err := w.runtime.DueBy(ctx, time.Now().Add(time.Millisecond))
	if err != nil {
		return false, err
	}
	dueSoon, err := w.runtime.DueBy(ctx, time.Now().Add(patience))
	if err != nil {
		return false, err
	}
	live, err := w.liveRuns(ctx)
	if err != nil || dueNow || slices.ContainsFunc(live, func(run apitypes.Run) bool { return !run.Status.Parked() }) {
		return false, err
	}
	if slices.ContainsFunc(live, func(run apitypes.Run) bool { return run.ID == w.root }) {
		if dueSoon || w.hopeful {
			return false, nil
		}
		return false, w.checkNotStuck(ctx, live)
	}
	root, err := w.runtime.Service.History.Run(ctx, w.root)
	if root.Status.Ended() && len(live) > 0 {
		w.notes.Linef("Left unfinished: %s that this one started and did not wait for.", words.Count(len(live), "parked run"))
	}
	return root.Status.Ended(), err
}

// liveRuns lists the runs that have not ended, and tells of those that have parked.
func (w *watcher) liveRuns(ctx context.Context) ([]apitypes.Run, error) {
	filter := apitypes.RunFilter{Statuses: slices.DeleteFunc(slices.Clone(engine.RunStatuses), engine.Status.Ended)}
	live, err := client.Pages[apitypes.Run](func(ctx context.Context, after string, limit int) (apitypes.List[apitypes.Run], error) {
		return w.runtime.Service.History.Runs(ctx, filter, after, limit)
	}).All(ctx)
	for _, run := range slices.Backward(live) {
		if run.Status.Parked() && w.reasons[run.ID] != run.Reason {
			w.reasons[run.ID] = run.Reason
			w.tell(run.ID, w.workflows[run.Workflow], time.Now(), run.Reason)
		}
	}
	return live, err
}

// checkNotStuck fails if the parked runs wait only for events and records, which none of them is left to send or write.
func (w *watcher) checkNotStuck(ctx context.Context, live []apitypes.Run) error {
	for _, listed := range live {
		run, err := w.runtime.Service.History.Run(ctx, listed.ID)
		if err == nil {
			err = client.FollowLinks(ctx, w.runtime.Service.History, &run)
		}
		if err != nil {
			return err
		}
		if run.Status != engine.Waiting || canEnd(run.Steps, w.workflows[run.Workflow]) {
			w.hopeful = true
			return nil
		}
	}
	return errors.New("the run waits for an event or a record, which cannot come without a server; " +
		"use `bide serve`, or play the wait in a scenario with `bide simulate`")
}

// canEnd says whether one of the steps waits for a time or a callback.
func canEnd(steps []apitypes.Step, definition *workflow.Workflow) bool {
	return slices.ContainsFunc(steps, func(step apitypes.Step) bool {
		return step.Status == engine.Waiting && (!step.WakeAt.IsZero() || isCallback(definition.ByID[step.ID]) || canEnd(step.Steps, definition))
	})
}
