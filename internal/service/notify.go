package service

import (
	"context"
	"time"

	"bide/internal/base/expression"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
)

const (
	// noticeTimeout bounds one attempt to reach one recipient.
	noticeTimeout = 30 * time.Second
	// noticeLife is how long a notification is tried before it is given up.
	noticeLife = 3 * 24 * time.Hour
)

// Notifier delivers notifications.
type Notifier interface {
	// Notify sends one message to one recipient, and returns nil if it arrived.
	Notify(ctx context.Context, message workflow.Notification) *engine.Failure
}

func occasionOf(run *ledger.Run) workflow.Occasion {
	switch {
	case run.Status.Faulty():
		return workflow.OnFailure
	case run.Status == engine.Succeeded:
		return workflow.OnSuccess
	}
	return ""
}

// addNotice adds a message to the current version's recipients, if it has any.
func (s *Service) addNotice(b *batch, d *definition, on workflow.Occasion, count int, latest ledger.Incident, now time.Time) {
	notice := &ledger.Notice{Workflow: d.name, On: on, Count: count, Latest: latest, At: now}
	for _, recipient := range d.current.Settings.Notify[on] {
		notice.Recipients = append(notice.Recipients, ledger.Recipient{Channel: recipient.Channel, Address: recipient.Written})
	}
	if len(notice.Recipients) > 0 {
		b.addDue(ledger.Put(ledger.NoticeKey(s.chance.id(now)), notice), now)
	}
}

// sendNotice tries each recipient that has not had the notice yet.
func (s *Service) sendNotice(ctx context.Context, w wake.Wake) error {
	notice, version, err := ledger.Get[ledger.Notice](ctx, s.store, w.Key)
	if err != nil || version == store.Absent {
		return err
	}
	var b batch
	if notice.Timer.At.After(s.now()) {
		if spent(w, notice.Timer) {
			b.setTimer(w.Key, &notice.Timer, notice.Timer.At)
			b.addTimed(ledger.Put(w.Key, notice).If(version), notice.Timer)
		}
		return s.commitUnlessOvertaken(ctx, &b)
	}
	for left := len(notice.Recipients); left > 0; left-- {
		// Claimed first, so that a doubled wake sends nothing twice, and a worker that dies is made up for.
		notice.Timer.At = s.now().Add(2 * noticeTimeout)
		b = batch{}
		b.addTimed(ledger.Put(w.Key, notice).If(version), notice.Timer)
		if version, err = s.commit(ctx, &b); err != nil {
			return ignoreConflict(err)
		}
		recipient := notice.Recipients[0]
		notice.Recipients = notice.Recipients[1:]
		again, err := s.tell(ctx, w.Key, notice, recipient)
		if err != nil {
			return err
		}
		if again {
			notice.Recipients = append(notice.Recipients, recipient)
		}
	}
	if b = (batch{}); len(notice.Recipients) == 0 {
		b.add(store.Delete(w.Key))
	} else {
		b.setTimer(w.Key, &notice.Timer, s.now().Add(min(10*time.Second<<min(notice.Attempts, 10), time.Hour)))
		notice.Attempts++
		b.addTimed(ledger.Put(w.Key, notice).If(version), notice.Timer)
	}
	return s.commitUnlessOvertaken(ctx, &b)
}

// tell sends the notice to one recipient, and says whether to try that one again.
func (s *Service) tell(ctx context.Context, key store.Key, notice *ledger.Notice, to ledger.Recipient) (again bool, err error) {
	installed, err := s.installed(ctx)
	if err != nil {
		return false, err
	}
	_, id := ledger.Kind(key)
	message := workflow.Notification{
		ID: id, Channel: to.Channel, Workflow: notice.Workflow, On: notice.On, Count: notice.Count, At: notice.At,
		Run: notice.Latest.Run, Step: notice.Latest.Step, Reason: installed.masker().Text(notice.Latest.Reason), Link: s.runLink(notice.Latest.Run),
	}
	var failure *engine.Failure
	if message.Address, err = address(to, &triggerScope{installation: installed, run: &ledger.Run{TriggeredAt: s.now()}, zone: time.UTC}); err != nil {
		// Transient, since setting the missing secret mends it.
		failure = &engine.Failure{Code: "expression", Message: "has no address: " + err.Error(), Transient: true}
	} else {
		attempt, cancel := context.WithTimeout(ctx, noticeTimeout)
		defer cancel()
		failure = s.config.Notifier.Notify(attempt, message)
	}
	if failure == nil || ctx.Err() != nil {
		return false, ctx.Err()
	}
	again = failure.Transient && s.now().Sub(notice.At) < noticeLife
	s.log.ErrorContext(ctx, "a notification was not delivered", "workflow", notice.Workflow, "run", message.Run,
		"channel", to.Channel, "error", installed.masker().Text(failure.Message), "will_retry", again)
	return again, nil
}

func address(to ledger.Recipient, scope expression.Scope) (string, error) {
	template, err := expression.CompileTemplate(to.Address)
	if err != nil {
		return "", err
	}
	if to.Channel != "slack" && to.Channel != "webhook" {
		return template.Text(scope)
	}
	url, _, err := template.URL(scope)
	if err != nil {
		return "", err
	}
	return url.String(), nil
}

func (s *Service) runLink(id string) string { return s.config.PublicURL + "/console/runs/" + id }
