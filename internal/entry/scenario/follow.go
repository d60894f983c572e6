package scenario

import (
	"context"
	"fmt"
	"time"

	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/store"
)

// followedRun is what the follower knows of a run.
type followedRun struct {
	id string
	// number counts from 1, in the order of creation.
	number  int
	version version
	// worker is nil unless the run is at work.
	worker *driver
	// caller is nil unless a sync webhook waits for the run.
	caller *Outcome

	told standing
	// untold is the run's latest header, until the story has caught up with it.
	untold *store.Item
}

// standing is what the story tells of a run whenever it changes.
type standing struct {
	status  engine.Status
	reason  string
	endedAt time.Time
}

// follower keeps track of the scenario's runs, and tells the story of each change in them.
type follower struct {
	story *story
	// runs are in the order of their creation.
	runs []*followedRun
	byID map[string]*followedRun
	// changed lists the runs whose headers the story has yet to tell of.
	changed []*followedRun
}

// watchedStore shows the follower each run's header as it is written, which is how it learns of runs and their order.
type watchedStore struct {
	store.Store
	follower *follower
}

// Commit implements store.Store.
func (s watchedStore) Commit(ctx context.Context, writes ...store.Write) (store.Version, error) {
	version, err := s.Store.Commit(ctx, writes...)
	if err != nil {
		return version, err
	}
	for _, write := range writes {
		kind, id := ledger.Kind(write.Key)
		if kind == ledger.RunKind && write.Sort == ledger.Head && write.Op == store.OpPut {
			s.follower.follow(id, write.Item)
		}
	}
	return version, nil
}

func (f *follower) follow(id string, header store.Item) {
	run := f.byID[id]
	if run == nil {
		run = &followedRun{id: id, number: len(f.runs) + 1}
		f.runs = append(f.runs, run)
		f.byID[id] = run
	}
	if run.untold == nil {
		f.changed = append(f.changed, run)
	}
	run.untold = &header
}

// catchUp adds to the story each run that has been created, has parked or has ended since the last call.
func (f *follower) catchUp() error {
	for _, run := range f.changed {
		header, err := ledger.DecodeRun(*run.untold)
		if err != nil {
			return err
		}
		run.untold = nil
		f.tellOf(run, header)
	}
	f.changed = f.changed[:0]
	return nil
}

func (f *follower) tellOf(run *followedRun, header *ledger.Run) {
	isNew := run.version.workflow == ""
	run.version = version{workflow: header.Workflow, number: header.Version}
	if isNew {
		text := fmt.Sprintf("created from version %d, source %s", header.Version, header.Source)
		if parent := f.byID[header.Parent]; parent != nil {
			text += fmt.Sprintf(" of run %d", parent.number)
		}
		f.story.tell(run, text)
	}
	now := standing{header.Status, header.Reason, header.EndedAt}
	if now == run.told || now.reason == "" && !now.status.Ended() {
		return
	}
	run.told = now
	text := "is " + string(now.status)
	if now.status.Ended() {
		text = "ends " + string(now.status)
	}
	if now.reason != "" {
		text += ": " + now.reason
	}
	f.story.tell(run, text)
}

// observe tells how a step or an attempt ended. The start of a wait is left out, since the run's reason tells of it.
func (f *follower) observe(id string, step engine.Line) {
	text := step.Path + " " + string(step.Status)
	cause := step.Cause
	switch {
	case step.Status == engine.Waiting:
		return
	case step.BlockedBy != "":
		text += ", since it relies on " + step.BlockedBy
	case cause != nil:
		if step.Status == engine.Suspended {
			text = fmt.Sprintf("%s attempt %d failed", step.Path, step.Attempts)
		}
		text += ": " + cause.Code
		if cause.Status != 0 {
			text += fmt.Sprintf(" %d", cause.Status)
		}
	}
	f.story.tell(f.byID[id], text)
}
