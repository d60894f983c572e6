package subject

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/base/value"
	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/ids"
	"bide/internal/service/runstate"
	"bide/internal/service/txn"
)

var (
	errNoCallback   = refuse.Errorf(refuse.ErrNotFound, "there is no such callback; check that the link is complete")
	errAnswered     = refuse.Errorf(refuse.ErrGone, "this callback has already been answered")
	errExpired      = refuse.Errorf(refuse.ErrGone, "this callback has expired")
	errNothingWaits = refuse.Errorf(refuse.ErrGone, "nothing waits for this callback any more")
)

// Callbacks takes the answers to callbacks. An answer and the wait's timeout race on one item, so only one of them counts.
type Callbacks struct {
	DB        *txn.DB
	PublicURL string
}

func addressOf(run *ledger.Run, firstPath string) apitypes.CallbackAddress {
	mac := hmac.New(sha256.New, run.Seed)
	mac.Write([]byte(firstPath))
	return apitypes.CallbackAddress{Run: cmp.Or(run.FirstRun, run.ID), Path: firstPath, Token: ids.FormatToken("cb", mac.Sum(nil))}
}

// URL returns that of the callback of a run's step.
func (cs Callbacks) URL(run *ledger.Run, firstPath string) string {
	address := addressOf(run, firstPath)
	return cs.PublicURL + "/callbacks/" + address.Run + "/" + address.Path + "/" + address.Token
}

// AddressOf returns the address of the callback that a run's step at path waits for. It is for
// simulations, whose callers were never sent the URL.
func (cs Callbacks) AddressOf(ctx context.Context, id, path string) (apitypes.CallbackAddress, error) {
	run, err := runstate.Find(ctx, cs.DB, id)
	if err != nil {
		return apitypes.CallbackAddress{}, err
	}
	return addressOf(run, run.State.FirstPath(path)), nil
}

// Check says whether a POST to the address would be accepted, and changes nothing.
func (cs Callbacks) Check(ctx context.Context, address apitypes.CallbackAddress) error {
	_, _, err := cs.open(ctx, address)
	return err
}

// Answer answers a callback, before or during its wait. Only the first answer is accepted.
func (cs Callbacks) Answer(ctx context.Context, address apitypes.CallbackAddress, r apitypes.Request) error {
	output, err := value.Encode(map[string]any{"data": r.Body, "query": r.QueryValue()})
	if err != nil {
		return err
	}
	return cs.DB.Update(ctx, func(b *txn.Batch) error {
		run, version, err := cs.open(ctx, address)
		if err != nil {
			return err
		}
		b.Add(putCallback(run, address.Path, &ledger.Callback{State: ledger.CallbackAnswered, Output: output}).If(version))
		run.NoteNews(run.State.PresentPath(address.Path))
		runstate.Wake(b, run, cs.DB.Now())
		return nil
	})
}

func putCallback(run *ledger.Run, firstPath string, callback *ledger.Callback) store.Write {
	return run.Own(ledger.Put(ledger.CallbackKey(run.ID, firstPath), callback))
}

// open returns the run that would take an answer, and the version of the callback's item.
func (cs Callbacks) open(ctx context.Context, address apitypes.CallbackAddress) (*ledger.Run, store.Version, error) {
	run, err := cs.runAt(ctx, address.Run)
	if refuse.Is(err) {
		return nil, store.Absent, errNoCallback
	}
	if err != nil {
		return nil, store.Absent, err
	}
	if run.Seed == nil || !hmac.Equal([]byte(address.Token), []byte(addressOf(run, address.Path).Token)) {
		return nil, store.Absent, errNoCallback
	}
	callback, version, err := ledger.Get[ledger.Callback](ctx, cs.DB.Store, ledger.CallbackKey(run.ID, address.Path))
	if err != nil {
		return nil, store.Absent, err
	}
	before, err := ledger.GetHandover(ctx, cs.DB.Store, run, address.Path)
	if err != nil {
		return nil, store.Absent, err
	}

	overdue := callback.State == ledger.CallbackOpen && !callback.Timeout.IsZero() && cs.DB.Now().After(callback.Timeout)
	timedOutBefore := before.Precedent.TimedOut && (version == store.Absent || callback.State == ledger.CallbackClosed)
	switch {
	case callback.State == ledger.CallbackAnswered || before.Answer != nil:
		err = errAnswered
	case callback.State == ledger.CallbackExpired || overdue || timedOutBefore:
		err = errExpired
	case callback.State == ledger.CallbackLost || version == store.Absent && before.Lost:
		err = errNothingWaits
	case !run.RestartAt.IsZero():
		// The restart will take the answer over.
	case callback.State == ledger.CallbackClosed || run.Status.Ended():
		err = errNothingWaits
	}
	return run, version, err
}

// runAt returns the run that a URL names, or once that has ended or is gone the one that repeats it.
func (cs Callbacks) runAt(ctx context.Context, named string) (*ledger.Run, error) {
	id, valid := ids.Parse(named)
	if !valid {
		return nil, errNoCallback
	}
	run, err := runstate.Find(ctx, cs.DB, id)
	if refuse.IgnoreNotFound(err) != nil {
		return nil, err
	}
	if run != nil && !run.Status.Ended() {
		return run, nil
	}
	forward, version, err := ledger.Get[ledger.Forward](ctx, cs.DB.Store, ledger.ForwardKey(id))
	switch {
	case err != nil:
		return nil, err
	case version != store.Absent:
		return runstate.Find(ctx, cs.DB, forward.Run)
	case run == nil:
		return nil, errNoCallback
	}
	return run, nil
}

// Look takes the answer for a waiting step, if there is one. At the timeout it expires the callback, in the commit that ends the wait.
func (cs Callbacks) Look(ctx context.Context, step Step, op *engine.StoreOp) (engine.OpResult, error) {
	run, path := step.Run, step.Run.State.FirstPath(op.Path)
	callback, version, err := ledger.Get[ledger.Callback](ctx, cs.DB.Store, ledger.CallbackKey(run.ID, path))
	if err != nil {
		return engine.OpResult{}, err
	}
	answer := callback.Output
	if answer == nil {
		before, err := ledger.GetHandover(ctx, cs.DB.Store, run, path)
		if err != nil {
			return engine.OpResult{}, err
		}
		answer = before.Answer
	}
	switch {
	case answer != nil:
		output, err := value.LoadObject(answer)
		return engine.OpResult{Arrived: true, Outcome: engine.Outcome{Output: output}}, err
	case op.Look.Last:
		step.Batch.Add(putCallback(run, path, &ledger.Callback{State: ledger.CallbackExpired}).If(version))
	case op.Look.First:
		step.Batch.Add(putCallback(run, path, &ledger.Callback{Timeout: op.Look.Timeout}).If(version))
		runstate.ForwardCallbacks(step.Batch, run, step.Version, step.Now)
	}
	return engine.OpResult{}, nil
}

// Close closes the callback of a wait that was cut off.
func (cs Callbacks) Close(ctx context.Context, step Step, effect engine.Effect) error {
	run, path := step.Run, step.Run.State.FirstPath(effect.Path)
	callback, version, err := ledger.Get[ledger.Callback](ctx, cs.DB.Store, ledger.CallbackKey(run.ID, path))
	switch {
	case err != nil:
		return err
	case effect.LostRace:
		step.Batch.Add(putCallback(run, path, &ledger.Callback{State: ledger.CallbackLost}).If(version))
	case callback.State == ledger.CallbackOpen:
		step.Batch.Add(putCallback(run, path, &ledger.Callback{State: ledger.CallbackClosed}).If(version))
	}
	return nil
}
