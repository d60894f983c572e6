package chaos

import (
	"fmt"
	"net/http"
	"time"

	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/service"
)

// planOutsiders plans what callers do. It comes in bursts, some of them just as a short wait times out.
func (w *world) planOutsiders() {
	for burst := range 6 {
		at := start.Add(time.Duration(burst)*10*time.Minute + w.within(2*time.Second))
		for range 2 + w.IntN(4) {
			name := pick(w.Rand, "event", "event", "record", "record", "date", "webhook", "cancel", "resume", "bulk")
			if burst == 0 && w.IntN(2) == 0 {
				name = "webhook"
			}
			w.at(at.Add(w.within(pick(w.Rand, time.Second, time.Second, 5*time.Minute))), name, func() { w.outsider(name) })
		}
	}
	for _, name := range []string{"resume", "bulk", "bulk"} {
		w.at(start.Add(2*waitTimeout+w.within(time.Second)), name, func() { w.outsider(name) })
	}
}

func (w *world) outsider(name string) {
	s := w.service()
	record := workflow.RecordKey{Type: "r", ID: fmt.Sprint(w.IntN(2))}
	var err error
	switch name {
	case "webhook":
		w.post(fmt.Sprint(w.IntN(8)))
	case "event":
		err = s.SendEvent(w.ctx, service.Event{Name: "e", Key: fmt.Sprint(w.IntN(2)), Data: w.now.String()})
	case "record":
		// True only for a moment, which must count all the same.
		if _, err = s.PatchRecord(w.ctx, record, map[string]any{"on": true}); err == nil && w.IntN(3) > 0 {
			_, err = s.PatchRecord(w.ctx, record, map[string]any{"on": false})
		}
	case "date":
		_, err = s.PatchRecord(w.ctx, record, map[string]any{"due": w.now.Add(w.within(30 * time.Minute)).Format(time.RFC3339)})
	case "bulk":
		_, err = s.Bulk(w.ctx, service.BulkRequest{Action: pick(w.Rand, ledger.RerunRuns, ledger.ResumeRuns)})
	case "cancel", "resume":
		if len(w.witness.order) == 0 {
			return
		}
		id := pick(w.Rand, w.witness.order...)
		if name == "resume" {
			err = s.Resume(w.ctx, id, service.ResumeOptions{})
		} else {
			err = s.Cancel(w.ctx, id)
		}
	}
	w.expect(err, service.ErrRefused)
}

// post sends a webhook again until it is answered, as a provider does.
func (w *world) post(key string) {
	hook, err := w.service().Hook(w.ctx, "main")
	var admitted service.Admitted
	if err == nil {
		admitted, err = hook.Deliver(w.ctx, service.Request{Body: map[string]any{"n": w.IntN(2)}, Header: http.Header{"Idempotency-Key": {key}}})
	}
	if w.expect(err) {
		w.witness.acknowledged(key, admitted.Run)
	} else {
		w.at(w.now.Add(time.Second), "webhook again", func() { w.post(key) })
	}
}

// planCallback has two callers race for a callback, perhaps just as it times out.
func (w *world) planCallback(run, path string) {
	at := w.now.Add(pick(w.Rand, 0, time.Minute, 10*time.Minute-time.Second, 2*waitTimeout))
	for range 2 {
		w.at(at.Add(w.within(2*time.Second)), "callback "+run+" "+path, func() {
			address, err := w.service().CallbackOf(w.ctx, run, path)
			if !w.expect(err) {
				return
			}
			err = w.service().Callback(w.ctx, address, service.Request{Body: "yes"})
			if w.expect(err, service.ErrGone) {
				w.witness.calledBack(run, path)
			}
		})
	}
}
