package scenario

import (
	"context"
	"fmt"
	"time"

	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/store"
)

// followedRun is what the player knows of a run.
type followedRun struct {
	id string
	// number counts from 1, in the order of creation.
	number  int
	version version
	// worker is nil unless the run is at work, and caller unless a sync webhook waits for it.
	worker *driver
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

// watchedStore shows the player each run's header as it is written, which is how it learns of runs and their order.
type watchedStore struct {
	store.Store
	player *player
}

// Commit implements store.Store.
func (s watchedStore) Commit(ctx context.Context, writes ...store.Write) (store.Version, error) {
	version, err := s.Store.Commit(ctx, writes...)
	for i := 0; err == nil && i < len(writes); i++ {
		if kind, id := ledger.Kind(writes[i].Key); kind == ledger.RunKind && writes[i].Sort == ledger.Head && writes[i].Op == store.OpPut {
			s.player.follow(id, writes[i].Item)
		}
	}
	return version, err
}

func (p *player) follow(id string, header store.Item) {
	run := p.byID[id]
	if run == nil {
		run = &followedRun{id: id, number: len(p.runs) + 1}
		p.runs, p.byID[id] = append(p.runs, run), run
	}
	if run.untold == nil {
		p.changed = append(p.changed, run)
	}
	run.untold = &header
}

// catchUp tells of each run that has changed that it is new, has parked or has ended.
func (p *player) catchUp() error {
	for _, run := range p.changed {
		header, err := ledger.DecodeRun(*run.untold)
		if err != nil {
			return err
		}
		run.untold = nil
		p.tellOf(run, header)
	}
	p.changed = p.changed[:0]
	return nil
}

func (p *player) tellOf(run *followedRun, header *ledger.Run) {
	isNew := run.version.workflow == ""
	if run.version = (version{header.Workflow, header.Version}); isNew {
		text := fmt.Sprintf("created from version %d, source %s", header.Version, header.Source)
		if parent := p.byID[header.Parent]; parent != nil {
			text += fmt.Sprintf(" of run %d", parent.number)
		}
		p.tell(run, text)
	}
	now := standing{header.Status, header.Reason, header.EndedAt}
	if now == run.told || now.reason == "" && !now.status.Ended() {
		return
	}
	text := "is " + string(now.status)
	if run.told = now; now.status.Ended() {
		text = "ends " + string(now.status)
	}
	if now.reason != "" {
		text += ": " + now.reason
	}
	p.tell(run, text)
}

// observe tells how a step or an attempt ended. That a wait began is told by the run's reason.
func (p *player) observe(id string, record engine.Line) {
	text := record.Path + " " + string(record.Status)
	switch cause := record.Cause; {
	case record.Status == engine.Waiting:
		return
	case record.BlockedBy != "":
		text += ", since it relies on " + record.BlockedBy
	case cause != nil:
		if record.Status == engine.Suspended {
			text = fmt.Sprintf("%s attempt %d failed", record.Path, record.Attempts)
		}
		if text += ": " + cause.Code; cause.Status != 0 {
			text += fmt.Sprintf(" %d", cause.Status)
		}
	}
	p.tell(p.byID[id], text)
}
