// Package notify tells a workflow's recipients of its runs' ends and retries.
//
// A notice is stored in the commit of what it tells of, and stays due until every recipient has had it, so none is lost.
// Failures that follow each other closely are gathered into a digest.
package notify

import (
	"context"
	"time"

	"bide/internal/base/expression"
	"bide/internal/base/times"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
	"bide/internal/service/catalog"
	"bide/internal/service/txn"
)

const (
	// attemptTimeout bounds one attempt to reach one recipient.
	attemptTimeout = 30 * time.Second
	// noticeLife is how long a notice is tried before it is given up.
	noticeLife = 3 * 24 * time.Hour
)

// Notifier delivers notifications.
type Notifier interface {
	// Notify sends one message to one recipient, and returns nil if it arrived.
	Notify(ctx context.Context, message workflow.Notification) *engine.Failure
}

// addNotice stores a notice for the recipients of the workflow's current version, if it has any.
func addNotice(db *txn.DB, b *txn.Batch, d *catalog.Definition, notice ledger.Notice) {
	notice.Workflow = d.Name
	for _, recipient := range d.Current.Settings.Notify[notice.On] {
		notice.Recipients = append(notice.Recipients, ledger.Recipient{Channel: recipient.Channel, Address: recipient.Written})
	}
	if len(notice.Recipients) > 0 {
		b.AddDue(ledger.Put(ledger.NoticeKey(db.IDs.New(notice.At)), &notice), notice.At)
	}
}

// Sender sends the stored notices.
type Sender struct {
	DB           *txn.DB
	Installation *catalog.Installation
	Notifier     Notifier
	PublicURL    string
}

// Send handles the wake of a notice. It tries each recipient that has not had it yet.
func (s Sender) Send(ctx context.Context, w wake.Wake) error {
	notice, version, err := ledger.Get[ledger.Notice](ctx, s.DB.Store, w.Key)
	if err != nil || version == store.Absent {
		return err
	}
	switch txn.TimingOf(w, notice.Timer, s.DB.Now()) {
	case txn.Stray:
		return nil
	case txn.Early:
		return s.postpone(ctx, w.Key, notice, version, notice.Timer.At)
	}
	for range len(notice.Recipients) {
		if version, err = s.claim(ctx, w.Key, notice, version); err != nil {
			return txn.IgnoreConflict(err)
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
	if len(notice.Recipients) == 0 {
		_, err := s.DB.Store.Commit(ctx, store.Delete(w.Key))
		return txn.IgnoreConflict(err)
	}
	pause := times.Backoff(10*time.Second, notice.Attempts, time.Hour)
	notice.Attempts++
	return s.postpone(ctx, w.Key, notice, version, s.DB.Now().Add(pause))
}

// claim puts the notice's due time off for the length of an attempt. A doubled wake then sends
// nothing twice, and if this worker dies the sweep finds the notice.
func (s Sender) claim(ctx context.Context, key store.Key, notice *ledger.Notice, version store.Version) (store.Version, error) {
	notice.Timer.At = s.DB.Now().Add(2 * attemptTimeout)
	var b txn.Batch
	b.AddTimed(ledger.Put(key, notice).If(version), notice.Timer)
	return s.DB.Commit(ctx, &b)
}

func (s Sender) postpone(ctx context.Context, key store.Key, notice *ledger.Notice, version store.Version, until time.Time) error {
	var b txn.Batch
	notice.Timer = b.NextTimer(key, notice.Timer, until)
	b.AddTimed(ledger.Put(key, notice).If(version), notice.Timer)
	return s.DB.CommitUnlessOvertaken(ctx, &b)
}

// tell sends the notice to one recipient, and says whether to try that one again.
func (s Sender) tell(ctx context.Context, key store.Key, notice *ledger.Notice, to ledger.Recipient) (again bool, err error) {
	installed, err := s.Installation.Snapshot(ctx)
	if err != nil {
		return false, err
	}
	_, id := ledger.Kind(key)
	message := workflow.Notification{
		ID:       id,
		Channel:  to.Channel,
		Workflow: notice.Workflow,
		On:       notice.On,
		Count:    notice.Count,
		At:       notice.At,
		Run:      notice.Latest.Run,
		Step:     notice.Latest.Step,
		Reason:   installed.Masker().Text(notice.Latest.Reason),
		Link:     s.PublicURL + "/console/runs/" + notice.Latest.Run,
	}
	scope := installed.Scope(ctx, &ledger.Run{TriggeredAt: s.DB.Now()}, time.UTC, nil)
	failure := s.attempt(ctx, message, to, scope)
	if failure == nil || ctx.Err() != nil {
		return false, ctx.Err()
	}
	again = failure.Transient && s.DB.Now().Sub(notice.At) < noticeLife
	s.DB.Log.ErrorContext(ctx, "a notification was not delivered", "workflow", notice.Workflow, "run", message.Run,
		"channel", to.Channel, "error", installed.Masker().Text(failure.Message), "will_retry", again)
	return again, nil
}

func (s Sender) attempt(ctx context.Context, message workflow.Notification, to ledger.Recipient, scope expression.Scope) *engine.Failure {
	address, err := addressOf(to, scope)
	if err != nil {
		// The failure is transient, since setting the missing secret mends it.
		return &engine.Failure{Code: "expression", Message: "has no address: " + err.Error(), Transient: true}
	}
	message.Address = address
	ctx, cancel := context.WithTimeout(ctx, attemptTimeout)
	defer cancel()
	return s.Notifier.Notify(ctx, message)
}

func addressOf(to ledger.Recipient, scope expression.Scope) (string, error) {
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
