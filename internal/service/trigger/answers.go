package trigger

import (
	"context"
	"time"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/listeners"
	"bide/internal/service/txn"
)

// Answers waits for the answers of sync webhooks. Such a run starts like any other, and its caller reads its header until there is one.
type Answers struct {
	DB *txn.DB
	// Awaited has the ids of the runs whose callers wait in this process.
	Awaited *listeners.Set
	// Draining says that the process is stopping, so that no caller is to be kept.
	Draining func() bool
}

// Await waits until a run that a sync webhook has just started responds, ends or parks.
func (a Answers) Await(ctx context.Context, id string) (apitypes.Answer, error) {
	interrupts := a.Awaited.Listen(id)
	defer a.Awaited.Leave(id)
	// A worker in another process cannot interrupt, so the header is read too, ever more rarely.
	for pause := 20 * time.Millisecond; ; pause = min(pause*5/4, time.Second) {
		answer, by, err := a.Look(ctx, id)
		if err != nil || by.IsZero() {
			return answer, err
		}
		select {
		case <-interrupts:
		case <-time.After(min(pause, by.Sub(a.DB.Now()))):
		case <-ctx.Done():
			return apitypes.Answer{}, ctx.Err()
		}
	}
}

// Look is one look of Await. Unless by is zero there is no answer yet, and the caller may wait until then.
func (a Answers) Look(ctx context.Context, id string) (answer apitypes.Answer, by time.Time, err error) {
	run, err := ledger.GetRun(ctx, a.DB.Store, id)
	switch {
	case err != nil || run == nil:
	case run.Replied:
		answer, err = a.takeReply(ctx, id)
	case run.Status.Ended() && !run.AnswerBy.IsZero():
		answer.Ended = run.Status
	case run.AnswerBy.After(a.DB.Now()) && !a.Draining():
		by = run.AnswerBy
	}
	return answer, by, err
}

func (a Answers) takeReply(ctx context.Context, id string) (apitypes.Answer, error) {
	key := ledger.InRun(id, ledger.ReplySort)
	reply, version, err := ledger.Get[ledger.Reply](ctx, a.DB.Store, key)
	if err != nil || version == store.Absent {
		return apitypes.Answer{}, err
	}
	if _, err := a.DB.Store.Commit(ctx, store.Delete(key)); err != nil {
		a.DB.Log.WarnContext(ctx, "a reply could not be deleted; it will expire", "run", id, "error", err)
	}
	return apitypes.Answer{Reply: &engine.Reply{Status: reply.Status, Body: reply.Body}}, nil
}
