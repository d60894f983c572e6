package service

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"time"

	"bide/internal/base/value"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
)

// forwardLife is how long after a run was admitted, or began its latest wait, the URLs that it took over lead to it.
const forwardLife = 400 * 24 * time.Hour

var errNothingWaits = errorf(ErrGone, "nothing waits for this callback any more")

// CallbackAddress is the three parts of a callback's URL after /callbacks/. So that the URL
// never changes, it names the first of the runs that repeat each other, and the step's first path.
type CallbackAddress struct{ Run, Path, Token string }

func (s *Service) callbackURL(run *ledger.Run, path string) string {
	return s.config.PublicURL + "/callbacks/" + cmp.Or(run.FirstRun, run.ID) + "/" + path + "/" + callbackToken(run, path)
}

func callbackToken(run *ledger.Run, path string) string {
	mac := hmac.New(sha256.New, run.Seed)
	mac.Write([]byte(path))
	return formatToken("cb", mac.Sum(nil))
}

func callbackKey(run, firstPath string) store.Key {
	return ledger.InRun(run, ledger.CallbackPrefix+firstPath)
}

// forwardCallbacks leads the URLs of the runs that a run repeats to that run.
func (b *batch) forwardCallbacks(run *ledger.Run, version *workflow.Workflow, now time.Time) {
	if run.FirstRun != "" && len(version.Callbacks) > 0 {
		write := ledger.Put(ledger.ForwardKey(run.FirstRun), &ledger.Forward{Run: run.ID})
		write.Expires = now.Add(forwardLife)
		b.add(write)
	}
}

// calledBack returns the run that a URL names, or once that has ended the one that repeats it.
func (s *Service) calledBack(ctx context.Context, named string) (*ledger.Run, error) {
	run, err := s.findRun(ctx, named)
	id, valid := parseID(named)
	if ignoreNotFound(err) != nil || !valid || err == nil && !run.Status.Ended() {
		return run, err
	}
	forward, version, forwardErr := ledger.Get[ledger.Forward](ctx, s.store, ledger.ForwardKey(id))
	if forwardErr != nil {
		return nil, forwardErr
	}
	if version == store.Absent {
		return run, err
	}
	return s.findRun(ctx, forward.Run)
}

// CheckCallback says whether a POST to the address would be accepted, and changes nothing.
func (s *Service) CheckCallback(ctx context.Context, address CallbackAddress) error {
	_, _, err := s.openCallback(ctx, address)
	return err
}

func (s *Service) openCallback(ctx context.Context, address CallbackAddress) (*ledger.Run, store.Version, error) {
	run, err := s.calledBack(ctx, address.Run)
	if err != nil && !isCallers(err) {
		return nil, 0, err
	}
	if err != nil || run.Seed == nil || !hmac.Equal([]byte(address.Token), []byte(callbackToken(run, address.Path))) {
		return nil, 0, errorf(ErrNotFound, "there is no such callback; check that the link is complete")
	}
	callback, version, err := ledger.Get[ledger.Callback](ctx, s.store, callbackKey(run.ID, address.Path))
	if err != nil {
		return nil, 0, err
	}
	before, err := s.inherited(ctx, run, address.Path)
	switch {
	case err != nil:
	case callback.State == ledger.CallbackAnswered || before.Answer != nil:
		err = errorf(ErrGone, "this callback has already been answered")
	case callback.State == ledger.CallbackExpired || callback.State == ledger.CallbackOpen && !callback.Timeout.IsZero() && s.now().After(callback.Timeout):
		err = errorf(ErrGone, "this callback has expired")
	case callback.State == ledger.CallbackLost || version == store.Absent && before.Lost:
		err = errNothingWaits
	case !run.RestartAt.IsZero():
		// The restart will take the answer over.
	case callback.State == ledger.CallbackClosed || run.Status.Ended():
		err = errNothingWaits
	}
	return run, version, err
}

// Callback answers a callback, before or during its wait. Only the first answer is accepted.
func (s *Service) Callback(ctx context.Context, address CallbackAddress, r Request) error {
	output, err := value.Encode(map[string]any{"data": r.Body, "query": queryValue(r.Query)})
	if err != nil {
		return err
	}
	return s.update(ctx, func(b *batch) error {
		run, version, err := s.openCallback(ctx, address)
		if err != nil {
			return err
		}
		b.add(run.Own(ledger.Put(callbackKey(run.ID, address.Path), &ledger.Callback{State: ledger.CallbackAnswered, Output: output})).If(version))
		run.Poke(run.State.PresentPath(address.Path))
		b.wakeRun(run, s.now())
		return nil
	})
}

// lookAtCallback takes the answer if there is one. At the timeout it expires the callback, in the commit that ends the wait.
func (w *Work) lookAtCallback(ctx context.Context, e *engine.StoreOp, now time.Time) (engine.OpResult, error) {
	key := callbackKey(w.id, w.run.State.FirstPath(e.Path))
	callback, version, err := ledger.Get[ledger.Callback](ctx, w.service.store, key)
	if err != nil {
		return engine.OpResult{}, err
	}
	answer := callback.Output
	if answer == nil {
		var before ledger.Handover
		before, err = w.inherited(ctx, e.Path)
		answer = before.Answer
	}
	switch {
	case err != nil:
	case answer != nil:
		output, err := loadObject(answer)
		return engine.OpResult{Arrived: true, Outcome: engine.Outcome{Output: output}}, err
	case e.Look.Last:
		w.batch.add(w.run.Own(ledger.Put(key, &ledger.Callback{State: ledger.CallbackExpired})).If(version))
	case e.Look.First:
		w.batch.add(w.run.Own(ledger.Put(key, &ledger.Callback{Timeout: e.Look.Timeout})).If(version))
		w.batch.forwardCallbacks(w.run, w.version, now)
	}
	return engine.OpResult{}, err
}

func (w *Work) closeCallback(ctx context.Context, duty engine.Effect) error {
	key := callbackKey(w.id, w.run.State.FirstPath(duty.Path))
	callback, version, err := ledger.Get[ledger.Callback](ctx, w.service.store, key)
	switch {
	case err != nil:
	case duty.LostRace:
		w.batch.add(w.run.Own(ledger.Put(key, &ledger.Callback{State: ledger.CallbackLost})).If(version))
	case callback.State == ledger.CallbackOpen:
		w.batch.add(w.run.Own(ledger.Put(key, &ledger.Callback{State: ledger.CallbackClosed})).If(version))
	}
	return err
}

// CallbackOf returns the address of the callback that a run's step at path waits for. It is for
// simulations, whose callers were never sent the URL.
func (s *Service) CallbackOf(ctx context.Context, id, path string) (CallbackAddress, error) {
	run, err := s.findRun(ctx, id)
	if err != nil {
		return CallbackAddress{}, err
	}
	path = run.State.FirstPath(path)
	return CallbackAddress{Run: cmp.Or(run.FirstRun, run.ID), Path: path, Token: callbackToken(run, path)}, nil
}
