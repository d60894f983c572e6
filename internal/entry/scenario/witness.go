package scenario

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/base/mask"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/service"
)

// witness fills in the report, and is the service's notifier.
type witness struct {
	now      func() time.Time
	story    *story
	follower *follower
	report   *Report
	// notices gives each notification's place in the report.
	notices map[string]int
}

// noteOutcome notes that an entry was accepted, or with an error that it was refused.
func (w *witness) noteOutcome(outcome *Outcome, refusal error) {
	outcome.At = w.now()
	outcome.OK = refusal == nil
	if refusal != nil {
		outcome.Error = w.report.masker.Text(refusal.Error())
		w.story.tell(nil, "refused: "+outcome.Error)
	}
}

func (w *witness) noteAdmitted(outcome *Outcome, admitted apitypes.Admitted) {
	outcome.Run = admitted.Run
	switch {
	case admitted.Run == "":
		w.story.tell(nil, "no run, since the workflow's if is false")
	case admitted.Duplicate:
		w.story.tell(nil, fmt.Sprintf("no run, since it repeats the delivery of run %d", w.follower.byID[admitted.Run].number))
	}
}

// noteCall notes an attempt that starts now. The statuses of its replies are noted only when answered is called,
// since the attempt may be aborted before they arrive.
func (w *witness) noteCall(run *followedRun, attempt *engine.Attempt, requests []Request) (answered func()) {
	_, index := engine.SplitPath(attempt.Path)
	call := Call{At: apitypes.Shown(w.now()), Run: run.id, Step: attempt.Step.ID, Index: index, Kind: attempt.Step.Kind}
	place := len(w.report.sent)
	w.report.sent = append(w.report.sent, call)
	if len(requests) == 0 {
		w.story.tell(run, attempt.Path+" makes its "+attempt.Step.Kind+" call")
		w.report.sent[place].Input = attempt.Call.Input()
		return func() {}
	}
	w.story.tell(run, attempt.Path+" sends "+requests[0].Method+" "+requests[0].URL)
	call.Request = requests[0]
	call.Redirects = requests[1:]
	w.report.sent[place].Request = requests[0]
	w.report.sent[place].Status = 0
	return func() { w.report.sent[place] = call }
}

// Notify implements notify.Notifier.
func (w *witness) Notify(_ context.Context, message workflow.Notification) *engine.Failure {
	place, known := w.notices[message.ID]
	if !known {
		place = len(w.report.Notifications)
		w.notices[message.ID] = place
		w.report.Notifications = append(w.report.Notifications, Notification{
			At: apitypes.Shown(w.now()), Workflow: message.Workflow, On: message.On, Count: message.Count,
			Run: message.Run, Step: message.Step, Reason: message.Reason, Link: message.Link,
		})
	}
	notification := &w.report.Notifications[place]
	address := w.report.masker.Text(message.Address)
	notification.To = append(notification.To, map[string]string{message.Channel: address})
	text := fmt.Sprintf("on_%s goes by %s to %s", message.On, message.Channel, address)
	if message.Count > 1 {
		text += fmt.Sprintf(", as a digest of %d", message.Count)
	}
	w.story.tell(w.follower.byID[message.Run], text)
	return nil
}

// conclude adds how things stand at the scenario's end.
func (w *witness) conclude(ctx context.Context, svc *service.Service) error {
	r := w.report
	for _, followed := range w.follower.runs {
		run, err := svc.History.Run(ctx, followed.id)
		if errors.Is(err, refuse.ErrNotFound) {
			continue // past its retention
		}
		if err != nil {
			return err
		}
		r.Runs = append(r.Runs, run)
	}
	for _, outcome := range r.Timeline {
		if outcome.Job == nil {
			continue
		}
		job, err := svc.Jobs.Get(ctx, outcome.Job.ID)
		if err == nil {
			*outcome.Job = job
		} else if !errors.Is(err, refuse.ErrNotFound) {
			return err
		}
	}
	for _, call := range r.sent {
		call.Request = call.masked(r.masker)
		call.Redirects = slices.Clone(call.Redirects)
		call.Input, _ = r.masker.Value(call.Input)
		for i, redirect := range call.Redirects {
			call.Redirects[i] = redirect.masked(r.masker)
		}
		r.Calls = append(r.Calls, call)
	}
	w.story.tell(nil, "the scenario ends with "+r.tally())
	return nil
}

func (r Request) masked(masker *mask.Masker) Request {
	if r.Method == "" {
		return r
	}
	headers, _ := masker.Value(r.Headers)
	r.URL = masker.Text(r.URL)
	r.Headers = headers.(map[string]any)
	r.Body, _ = masker.Value(r.Body)
	return r
}
