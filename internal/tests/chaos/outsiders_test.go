package chaos

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/core/workflow"
	"bide/internal/service"
)

// apply stores the workflows in turn. Then the faults and the outsiders begin.
func (w *world) apply(sources []string) {
	if len(sources) == 0 {
		w.calm = false
		w.planOutsiders()
		return
	}
	w.log("%s", sources[0])
	compiled, _, err := workflow.Parse("generated", []byte(sources[0]))
	if err != nil {
		w.fail("%v", err)
		return
	}
	w.witness.workflows[compiled.Name] = compiled
	w.insist("apply", func(ctx context.Context, s *service.Service) error {
		_, err := s.Workflows.Apply(ctx, compiled, apitypes.ApplyOptions{})
		return err
	}, func() { w.apply(sources[1:]) })
}

// planOutsiders plans what callers do. It comes in bursts, some of them just as a short wait times out.
func (w *world) planOutsiders() {
	acts := map[string]func(){
		"webhook": w.postWebhook, "event": w.sendEvent, "record": w.switchRecord, "date": w.setDate,
		"cancel": w.cancelAny, "resume": w.resumeAny, "rerun": w.rerunAny, "bulk": w.startBulk,
	}
	for burst := range 6 {
		at := start.Add(time.Duration(burst)*10*time.Minute + w.within(2*time.Second))
		for range 2 + w.IntN(4) {
			name := pick(w.Rand, "event", "event", "record", "record", "date", "webhook", "cancel", "resume", "rerun", "bulk")
			if burst == 0 && w.IntN(2) == 0 {
				name = "webhook"
			}
			w.at(at.Add(w.within(pick(w.Rand, time.Second, time.Second, 5*time.Minute))), name, acts[name])
		}
		if w.IntN(5) == 0 {
			w.at(at.Add(w.within(pick(w.Rand, time.Second, 5*time.Minute))), "pause", func() { w.pause(pick(w.Rand, w.witness.triggered...)) })
		}
	}
	for _, name := range []string{"resume", "rerun", "bulk", "bulk"} {
		w.at(start.Add(2*waitTimeout+w.within(time.Second)), name, acts[name])
	}
}

// try makes a call once. It may be refused.
func (w *world) try(name string, do call, acknowledged func()) {
	w.host.request(name, do, func(err error) {
		if w.expect(err, refuse.ErrRefused) {
			acknowledged()
		}
	})
}

// insist makes a call again until it is acknowledged.
func (w *world) insist(name string, do call, acknowledged func()) {
	w.host.request(name, do, func(err error) {
		if w.expect(err) {
			acknowledged()
			return
		}
		w.after(pick(w.Rand, time.Second, 20*time.Second), name+" again", func() { w.insist(name, do, acknowledged) })
	})
}

func nothing() {}

func (w *world) postWebhook() {
	key, n := fmt.Sprint(w.IntN(8)), w.IntN(2)
	var admitted apitypes.Admitted
	w.insist("webhook", func(ctx context.Context, s *service.Service) error {
		hook, err := s.Webhooks.Find(ctx, mainName)
		if err != nil {
			return err
		}
		admitted, err = hook.Deliver(ctx, apitypes.Request{Body: map[string]any{"n": n}, Header: http.Header{"Idempotency-Key": {key}}})
		return err
	}, func() { w.witness.acknowledged(key, admitted.Run) })
}

func (w *world) sendEvent() {
	event := apitypes.Event{Name: "e", Key: fmt.Sprint(w.IntN(2)), Data: w.now.String()}
	w.try("event", func(ctx context.Context, s *service.Service) error { return s.Events.Send(ctx, event) }, nothing)
}

// switchRecord mostly makes a field true only for a moment, which must count all the same.
func (w *world) switchRecord() {
	id := fmt.Sprint(w.IntN(2))
	w.patchRecord(id, map[string]any{"on": true}, func() {
		if w.IntN(3) > 0 {
			w.patchRecord(id, map[string]any{"on": false}, nothing)
		}
	})
}

func (w *world) setDate() {
	due := w.now.Add(w.within(30 * time.Minute))
	w.patchRecord(fmt.Sprint(w.IntN(2)), map[string]any{"due": due.Format(time.RFC3339)}, nothing)
}

func (w *world) patchRecord(id string, patch map[string]any, acknowledged func()) {
	key := workflow.RecordKey{Type: "r", ID: id}
	var fields map[string]any
	w.try("record", func(ctx context.Context, s *service.Service) (err error) {
		fields, err = s.Records.Patch(ctx, key, patch)
		return err
	}, func() {
		w.witness.patched(key, fields)
		acknowledged()
	})
}

// anyRun returns a run that suits, or "" if there is none. It prefers those of the workflows that do the most.
func (w *world) anyRun(suits func(*runAccount) bool) string {
	all := w.IntN(4) == 0
	ids := slices.DeleteFunc(slices.Clone(w.witness.order), func(id string) bool {
		run := w.witness.runs[id]
		return !suits(run) || !all && run.header.Workflow != mainName && run.header.Workflow != childName
	})
	if len(ids) == 0 {
		return ""
	}
	return pick(w.Rand, ids...)
}

func whichever(*runAccount) bool { return true }

func (w *world) cancelAny() {
	if id := w.anyRun(whichever); id != "" {
		w.cancel(id)
	}
}

func (w *world) cancel(id string) {
	w.try("cancel", func(ctx context.Context, s *service.Service) error { return s.Runs.Cancel(ctx, id) }, nothing)
}

func (w *world) resumeAny() {
	if id := w.anyRun(whichever); id != "" {
		w.try("resume", func(ctx context.Context, s *service.Service) error {
			return s.Runs.Resume(ctx, id, apitypes.ResumeOptions{})
		}, nothing)
	}
}

// rerunAny keeps to the reruns that do not ask for the same work twice, since the provider would take those for a fault.
func (w *world) rerunAny() {
	id := w.anyRun(func(run *runAccount) bool {
		return run.header.Status.Faulty() && run.header.AwaitedAt == "" && !run.rerunAsked
	})
	if id == "" {
		return
	}
	w.witness.runs[id].rerunAsked = true
	w.host.request("rerun", func(ctx context.Context, s *service.Service) error {
		_, err := s.Runs.Rerun(ctx, id, apitypes.RerunOptions{})
		return err
	}, func(err error) {
		if w.expect(err, refuse.ErrRefused) {
			w.saw("rerun by hand")
			w.witness.rerunsByHand++
		} else if !errors.Is(err, refuse.ErrRefused) {
			w.witness.rerunsInDoubt++
		}
	})
}

func (w *world) startBulk() {
	request := apitypes.BulkRequest{
		Action: pick(w.Rand, apitypes.RerunRuns, apitypes.RerunRuns, apitypes.RerunRuns, apitypes.ResumeRuns, apitypes.ResumeRuns, apitypes.ResumeRuns, apitypes.CancelRuns),
		// At the lower rate each run is a slice of its own.
		Rate: pick(w.Rand, 0, 0.5),
	}
	w.try("bulk", func(ctx context.Context, s *service.Service) error {
		_, err := s.Jobs.Start(ctx, request)
		return err
	}, nothing)
}

// pause pauses a workflow for a while. Pauses may overlap, and the last call is always an unpause.
func (w *world) pause(name string) {
	choice := pick(w.Rand, apitypes.RunNow, apitypes.RunNow, apitypes.Never)
	unpause := func() {
		w.insist("unpause", func(ctx context.Context, s *service.Service) error {
			_, err := s.Workflows.Unpause(ctx, name, choice)
			return err
		}, nothing)
	}
	w.insist("pause", func(ctx context.Context, s *service.Service) error {
		_, err := s.Workflows.Pause(ctx, name)
		return err
	}, func() {
		end := w.now.Add(pick(w.Rand, time.Second, 2*time.Minute, 10*time.Minute, 25*time.Minute))
		w.at(end, "unpause", unpause)
		// One trigger comes well within the pause, and one races its end.
		if trigger := map[string]func(){mainName: w.postWebhook, watcherName: w.setDate}[name]; trigger != nil {
			w.after(time.Minute, "trigger in a pause", trigger)
			w.at(end.Add(-w.within(20*time.Millisecond)), "trigger at an unpause", trigger)
		}
	})
}

// stopTicks disables the workflow that has a schedule. If it is to tick again, it is enabled after some ticks were left out.
func (w *world) stopTicks() {
	enable := func() {
		w.insist("enable", func(ctx context.Context, s *service.Service) error {
			_, err := s.Workflows.Enable(ctx, tickerName)
			return err
		}, nothing)
	}
	w.insist("disable", func(ctx context.Context, s *service.Service) error {
		_, err := s.Workflows.Disable(ctx, tickerName, apitypes.RunAtEnd)
		return err
	}, func() {
		if w.witness.ticks.spells < w.witness.schedule.spells {
			w.after(w.within(15*time.Minute), "enable", enable)
		}
	})
}

// planCallback has two callers race for a callback, perhaps just as it times out.
func (w *world) planCallback(run, path string) {
	answer := func(ctx context.Context, s *service.Service) error {
		address, err := s.Callbacks.AddressOf(ctx, run, path)
		if err != nil {
			return err
		}
		return s.Callbacks.Answer(ctx, address, apitypes.Request{Body: "yes"})
	}
	at := w.now.Add(pick(w.Rand, 0, time.Minute, 10*time.Minute-time.Second, 2*waitTimeout))
	for range 2 {
		w.at(at.Add(w.within(2*time.Second)), "callback "+run+" "+path, func() {
			w.host.request("callback", answer, func(err error) {
				if w.expect(err, refuse.ErrGone) {
					w.witness.calledBack(run, path)
				}
			})
		})
	}
}
