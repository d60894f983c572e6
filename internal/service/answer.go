package service

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/store"
)

// answerMargin leaves time to send an answer.
const answerMargin = 2 * time.Second

// Answer is what the caller of a sync webhook gets. With neither field set, the run goes on without it.
type Answer struct {
	// Reply is that of a respond step.
	Reply *engine.Reply
	// Ended is how a run without one ended.
	Ended engine.Status
}

// Response returns the status and the JSON, or nil, that the caller gets. The zero Answer's is also that of
// a webhook whose caller does not wait, and run is empty if the delivery started none.
func (a Answer) Response(run string) (status int, body []byte) {
	switch reply := a.Reply; {
	case run == "":
		return http.StatusOK, []byte(`{"run":null}`)
	case reply != nil && (reply.Status == http.StatusNoContent || reply.Status == http.StatusNotModified):
		return reply.Status, nil
	case reply != nil:
		return reply.Status, reply.Body
	case a.Ended == "":
		return http.StatusAccepted, fmt.Appendf(nil, `{"run":%q}`, run)
	case a.Ended == engine.Succeeded:
		status = http.StatusOK
	default:
		status = http.StatusInternalServerError
	}
	return status, fmt.Appendf(nil, `{"run":%q,"status":%q}`, run, a.Ended)
}

// Await waits until a run that a sync webhook has just started responds, ends or parks.
func (s *Service) Await(ctx context.Context, id string) (Answer, error) {
	nudges := s.awaited.listen(id)
	defer s.awaited.leave(id)
	// A worker in another process cannot nudge, so the header is read too, ever more rarely.
	for pause := 20 * time.Millisecond; ; pause = min(pause*5/4, time.Second) {
		answer, by, err := s.Answer(ctx, id)
		if err != nil || by.IsZero() {
			return answer, err
		}
		select {
		case <-nudges:
		case <-time.After(min(pause, by.Sub(s.now()))):
		case <-ctx.Done():
			return Answer{}, ctx.Err()
		}
	}
}

// Answer is one look of Await. Unless by is zero there is no answer yet, and the caller may wait until then.
func (s *Service) Answer(ctx context.Context, id string) (answer Answer, by time.Time, err error) {
	run, err := ledger.GetRun(ctx, s.store, id)
	switch {
	case err != nil || run == nil:
	case run.Replied:
		answer, err = s.takeReply(ctx, id)
	case run.Status.Ended() && !run.AnswerBy.IsZero():
		answer.Ended = run.Status
	case run.AnswerBy.After(s.now()) && !s.draining.Load():
		by = run.AnswerBy
	}
	return answer, by, err
}

func (s *Service) takeReply(ctx context.Context, id string) (Answer, error) {
	key := ledger.InRun(id, ledger.ReplySort)
	reply, version, err := ledger.Get[ledger.Reply](ctx, s.store, key)
	if err != nil || version == store.Absent {
		return Answer{}, err
	}
	if _, err := s.store.Commit(ctx, store.Delete(key)); err != nil {
		s.log.WarnContext(ctx, "a reply could not be deleted; it will expire", "run", id, "error", err)
	}
	return Answer{Reply: &engine.Reply{Status: reply.Status, Body: reply.Body}}, nil
}

// reply stores a respond step's answer, if a caller still waits for one.
func (b *batch) reply(run *ledger.Run, reply *engine.Reply, now time.Time) {
	if reply == nil || run.Replied || !run.AnswerBy.After(now) {
		return
	}
	write := ledger.Put(ledger.InRun(run.ID, ledger.ReplySort), &ledger.Reply{Status: reply.Status, Body: reply.Body})
	write.Expires, run.Replied = run.AnswerBy.Add(time.Minute), true
	b.add(write)
}
