package worker

import (
	"cmp"
	"context"
	"time"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/service/admission"
	"bide/internal/service/archive"
	"bide/internal/service/catalog"
	"bide/internal/service/room"
	"bide/internal/service/runstate"
	"bide/internal/service/subject"
	"bide/internal/service/txn"
)

// loadedRun is a run as it was read, with what has been decided for it since its last commit.
// After any error it is dropped, and the run is loaded anew, since its memory may be ahead of the store.
type loadedRun struct {
	*Config
	header *ledger.Run
	// definition is the workflow as it is now, and version the run's own.
	definition *catalog.Definition
	version    *workflow.Workflow
	// obstacle, unless empty, says which flawed document keeps the run from going on.
	obstacle string

	machine *engine.Run
	archive *archive.Archive
	// room is nil unless the run draws on the budget.
	room *room.Room

	// batch is the next commit.
	batch txn.Batch
	// entriesInHeader and bytesInHeader are how much of the journal the stored header reflects.
	entriesInHeader, bytesInHeader int
}

// load returns nil if there is no such run. It is for a caller that makes no attempt, and so needs no room.
func (ws *Workers) load(ctx context.Context, id string, now time.Time) (*loadedRun, error) {
	header, err := ledger.CurrentRun(ctx, ws.config.DB.Store, id)
	if err != nil || header == nil {
		return nil, err
	}
	return ws.open(ctx, header, nil, now)
}

// open gives a header, whose state is at the journal's end, its workflow and its engine.
func (ws *Workers) open(ctx context.Context, header *ledger.Run, r *room.Room, now time.Time) (run *loadedRun, err error) {
	run = &loadedRun{
		Config:          &ws.config,
		header:          header,
		archive:         ws.config.Archives.OpenIn(ctx, header, r),
		room:            r,
		entriesInHeader: header.State.Entries,
		bytesInHeader:   header.State.Totals.Bytes,
	}
	if run.definition, err = run.Catalog.Workflows.LookUp(ctx, header.Workflow); err != nil {
		return nil, err
	}
	if run.version, err = run.Catalog.Workflows.VersionOf(ctx, header); err != nil {
		return nil, err
	}
	env := engine.Env{Workflow: run.version, Archive: run.archive}
	if !header.Status.Ended() {
		if run.obstacle, err = run.Catalog.Obstacle(ctx, run.version); err != nil {
			return nil, err
		}
		if env, err = run.liveEnv(ctx); err != nil {
			return nil, err
		}
	}
	run.machine = engine.Load(env, &header.State, now)
	if r != nil {
		run.machine.SetRoom(r)
	}
	run.machine.FollowCalendars()
	return run, nil
}

func (r *loadedRun) liveEnv(ctx context.Context) (engine.Env, error) {
	header, current := r.header, r.definition.Current.Settings
	installed, err := r.Catalog.Installation.Snapshot(ctx)
	if err != nil {
		return engine.Env{}, err
	}
	if header.Seed == nil && (len(r.version.Callbacks) > 0 || r.version.DrawsUUIDs) {
		header.Seed = r.DB.IDs.Secret()
	}
	masker := installed.Masker()
	recalling := r.archive.Recalling(masker)
	keys := engine.Keys{Root: cmp.Or(header.KeyRoot, header.ID)}
	if header.TriggerMatters {
		trigger, err := recalling.OpenTrigger()
		if err != nil {
			return engine.Env{}, err
		}
		keys.Rejections = trigger.Rejections
	}
	return engine.Env{
		Workflow:           r.version,
		ID:                 header.ID,
		Version:            header.Version,
		Logs:               header.Logs,
		Awaited:            header.AwaitedAt != "",
		Keys:               keys,
		Seed:               header.Seed,
		ExpireWaitingAfter: current.ExpireWaitingAfter,
		NotifyRetrying:     len(current.Notify[workflow.OnRetrying]) > 0,
		Secrets:            installed.Secrets,
		Vars:               installed.Vars,
		Masker:             masker,
		Archive:            recalling,
		Random:             r.DB.IDs.Fraction,
		CallbackURL:        func(path string) string { return r.Callbacks.URL(header, path) },
	}, nil
}

// step is the run as package subject sees it.
func (r *loadedRun) step(now time.Time) subject.Step {
	return subject.Step{Run: r.header, Version: r.version, Machine: r.machine, Batch: &r.batch, Now: now}
}

// startOrCancel starts a run that has passed admission's stages, and ends one that has been asked to.
func (r *loadedRun) startOrCancel(ctx context.Context, now time.Time) error {
	header := r.header
	if fault := admission.QueuedTooLong(header, now); fault != nil {
		r.machine.Abort(engine.TimedOut, fault)
	}
	if !header.State.Started() && header.Cancel == "" {
		start := r.machine.Start
		if mayHaveLostItsStart(header) {
			start = r.machine.StartAgain
		}
		cleared, err := r.Admitter.Pass(ctx, &r.batch, header, r.definition, r.version, now)
		if err != nil {
			return err
		}
		if cleared {
			r.noteStart(now)
			start()
		}
	}
	if header.Cancel != "" && header.State.Totals.Ending == nil {
		r.machine.Cancel(header.Cancel)
	}
	return nil
}

// noteStart is for a run whose steps begin, for the first time or after a resume.
func (r *loadedRun) noteStart(now time.Time) {
	header := r.header
	if header.StartedAt.IsZero() && header.Source == apitypes.FromCall && header.Family.Joined != "" {
		// A child that was queued comes after those that ran meanwhile, and must not get their events.
		header.Family.Joined = r.DB.IDs.New(now)
	}
	header.StartedAt = cmp.Or(header.StartedAt, now)
}

// conclude ends a run whose engine has come to its ending, and says whether its outbox has anything in it.
func (r *loadedRun) conclude(now time.Time) (owes bool) {
	runstate.Conclude(r.DB, &r.batch, r.header, r.version, r.definition.Current)
	r.Archives.Ended(r.header.ID)
	return outbox{r}.schedule(now)
}

// pinBefore has the run's items kept from expiring, if they might before it is next due. It says whether that is now in the outbox.
func (r *loadedRun) pinBefore(due, now time.Time) bool {
	header := r.header
	if header.ItemsExpire.IsZero() || runstate.ExpiryIsSafe(header.ItemsExpire, due, r.version) {
		return false
	}
	header.ItemsExpire = time.Time{}
	header.Owe(ledger.Pin)
	header.Due = txn.Ready(now).At
	return true
}

// wakeAgain asks for another worker at once.
func (r *loadedRun) wakeAgain(now time.Time) { r.batch.Arm(r.header.Wake(txn.Ready(now))) }

// dropData lets go of all that has been decoded for the run.
func (r *loadedRun) dropData() {
	r.machine.Forget()
	r.archive.Forget()
}
