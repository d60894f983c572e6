package scenario

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/base/mask"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
)

// The methods of this file fill in the report.

func (p *player) admitted(outcome *Outcome, admitted apitypes.Admitted) {
	switch outcome.Run = admitted.Run; {
	case admitted.Run == "":
		p.tell(nil, "no run, since the workflow's if is false")
	case admitted.Duplicate:
		p.tell(nil, fmt.Sprintf("no run, since it repeats the delivery of run %d", p.byID[admitted.Run].number))
	}
}

// noteCall notes an attempt that starts now. Its statuses are noted by answered, since it may be cut off before.
func (p *player) noteCall(run *followedRun, attempt *engine.Attempt, requests []Request) (answered func()) {
	_, index := engine.SplitPath(attempt.Path)
	call := Call{At: apitypes.Shown(p.now), Run: run.id, Step: attempt.Step.ID, Index: index, Kind: attempt.Step.Kind}
	place := len(p.report.sent)
	p.report.sent = append(p.report.sent, call)
	if len(requests) == 0 {
		p.tell(run, attempt.Path+" makes its "+attempt.Step.Kind+" call")
		p.report.sent[place].Input = attempt.Call.Input()
		return func() {}
	}
	p.tell(run, attempt.Path+" sends "+requests[0].Method+" "+requests[0].URL)
	call.Request, call.Redirects = requests[0], requests[1:]
	p.report.sent[place].Request = requests[0]
	p.report.sent[place].Status = 0
	return func() { p.report.sent[place] = call }
}

// Notify implements notify.Notifier.
func (p *player) Notify(_ context.Context, message workflow.Notification) *engine.Failure {
	place, known := p.notices[message.ID]
	if !known {
		place = len(p.report.Notifications)
		p.notices[message.ID] = place
		p.report.Notifications = append(p.report.Notifications, Notification{
			At: apitypes.Shown(p.now), Workflow: message.Workflow, On: message.On, Count: message.Count,
			Run: message.Run, Step: message.Step, Reason: message.Reason, Link: message.Link,
		})
	}
	notification, address := &p.report.Notifications[place], p.report.masker.Text(message.Address)
	notification.To = append(notification.To, map[string]string{message.Channel: address})
	text := fmt.Sprintf("on_%s goes by %s to %s", message.On, message.Channel, address)
	if message.Count > 1 {
		text += fmt.Sprintf(", as a digest of %d", message.Count)
	}
	p.tell(p.byID[message.Run], text)
	return nil
}

// conclude adds how things stand at the scenario's end.
func (p *player) conclude(ctx context.Context) error {
	r := p.report
	for _, followed := range p.runs {
		run, err := p.service.History.Run(ctx, followed.id)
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
		job, err := p.service.Jobs.Get(ctx, outcome.Job.ID)
		if err == nil {
			*outcome.Job = job
		} else if !errors.Is(err, refuse.ErrNotFound) {
			return err
		}
	}
	for _, call := range r.sent {
		call.Request, call.Redirects = call.masked(r.masker), slices.Clone(call.Redirects)
		call.Input, _ = r.masker.Value(call.Input)
		for i, redirect := range call.Redirects {
			call.Redirects[i] = redirect.masked(r.masker)
		}
		r.Calls = append(r.Calls, call)
	}
	p.tell(nil, "the scenario ends with "+r.tally())
	return nil
}

func (r Request) masked(masker *mask.Masker) Request {
	if r.Method == "" {
		return r
	}
	headers, _ := masker.Value(r.Headers)
	r.URL, r.Headers = masker.Text(r.URL), headers.(map[string]any)
	r.Body, _ = masker.Value(r.Body)
	return r
}
