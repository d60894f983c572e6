package worker

import (
	"cmp"
	"context"
	"errors"
	"time"

	"bide/internal/apitypes/refuse"
	"bide/internal/base/mask"
	"bide/internal/base/value"
	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/catalog"
	"bide/internal/service/ids"
	"bide/internal/service/repeat"
	"bide/internal/service/runstate"
)

// endedRun has what is done for a run after its end.
type endedRun struct{ *loadedRun }

// tellParent leaves the run's result with a parent that waits for it, or might after a resume.
func (r endedRun) tellParent(ctx context.Context, now time.Time) error {
	header := r.header
	parent, err := ledger.GetRun(ctx, r.DB.Store, header.Parent)
	if err != nil || parent == nil || parent.Gone(now) {
		return err
	}
	resumable := parent.Status.Faulty() && runstate.KeepsData(parent)
	if parent.Status.Ended() && !resumable {
		return nil
	}
	result, err := r.result()
	if err != nil {
		return err
	}
	r.batch.Add(parent.Own(ledger.Put(ledger.ChildKey(parent.ID, header.AwaitedAt), result)))
	if parent.Status.Ended() {
		// If the parent is resumed meanwhile it must be told, and if it is erased the result must not stay behind.
		r.batch.Add(store.Check(parent.Stored.Key, parent.Stored.Version))
		return nil
	}
	parent.NoteNews(header.AwaitedAt)
	runstate.Wake(&r.batch, parent, now)
	return nil
}

func (r endedRun) result() (*ledger.ChildResult, error) {
	header := r.header
	result := &ledger.ChildResult{Run: header.ID, Status: header.Status, Reason: header.Reason}
	if header.Status != engine.Succeeded {
		return result, nil
	}
	masker := mask.Following()
	env := engine.Env{Workflow: r.version, Archive: r.archive.Recalling(masker), Masker: masker}
	output, err := engine.Load(env, &header.State, header.EndedAt).Output()
	result.TooLarge = errors.Is(err, value.ErrTooLarge)
	if err != nil && !result.TooLarge {
		return nil, err
	}
	result.Hidden = masker.Found(output)
	result.Output, err = value.Encode(output)
	return result, err
}

func (r endedRun) notify(ctx context.Context) error {
	incident := ledger.Incident{Run: r.header.ID, Reason: r.header.Reason}
	if fault := runstate.FaultOf(r.header); fault != nil {
		incident.Step = fault.Step
	}
	return r.Digests.Add(ctx, &r.batch, r.definition, runstate.OccasionOf(r.header), incident)
}

// restart starts a failed run over. If it or a child has a successor already, or the workflow is switched off or has been since,
// the failure is the last, and is notified.
func (r endedRun) restart(ctx context.Context, now time.Time) error {
	header, d := r.header, r.definition
	header.RestartAt = time.Time{}
	stoppedSince := d.Stopped > max(header.ID, ids.First(header.EndedAt))
	if header.Successor != "" || header.RerunPart.Run != "" || !d.Active() || stoppedSince {
		header.Owe(ledger.Notify)
		return nil
	}
	request, err := r.Repeats.Restart(ctx, d, header)
	switch {
	case errors.Is(err, repeat.ErrChildAtWork):
		header.RestartAt = now.Add(runstate.RestartDelay)
		return nil
	case errors.Is(err, refuse.ErrRefused):
		header.RestartAt = now.Add(catalog.StandByFor)
		return nil
	case err != nil:
		return err
	}
	admitted, err := r.Admitter.Admit(ctx, &r.batch, request)
	header.Successor = admitted.Run
	return err
}

// endRetention has the run erased, unless a parent that is still kept could resume it.
func (r endedRun) endRetention(ctx context.Context, now time.Time) error {
	// The parent may itself be kept only for its own parent.
	for run := r.header; runstate.NeededByParent(run); {
		parent, err := ledger.GetRun(ctx, r.DB.Store, run.Parent)
		if err != nil {
			return err
		}
		if parent == nil || parent.Gone(now) {
			break
		}
		if !parent.Status.Ended() || parent.Status.Faulty() && parent.KeepUntil.After(now) {
			r.header.KeepUntil = cmp.Or(parent.KeepUntil, now.Add(24*time.Hour))
			return nil
		}
		run = parent
	}
	r.header.Owe(ledger.Erase)
	return nil
}
