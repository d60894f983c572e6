package admission

import (
	"cmp"
	"context"
	"fmt"

	"bide/internal/apitypes"
	"bide/internal/base/value"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service/catalog"
	"bide/internal/service/runstate"
	"bide/internal/service/txn"
)

// candidate is a run that is not stored yet.
type candidate struct {
	passage
	request   Request
	installed *catalog.Snapshot
	scope     *catalog.Scope
	// fault, unless nil, is the first reason for which the run fails before it starts.
	fault *engine.Fault
}

func (a *Admitter) newCandidate(ctx context.Context, b *txn.Batch, r Request) (*candidate, error) {
	now := a.DB.Now()
	run := &ledger.Run{
		ID:          a.DB.IDs.New(now),
		Workflow:    r.Definition.Name,
		Version:     cmp.Or(r.Version, r.Definition.Version),
		Status:      engine.Queued,
		Source:      r.Source,
		Parent:      r.Parent,
		TriggeredAt: now,
		KeyRoot:     r.Keys.Root,
		Since:       r.Since,
		Restarts:    r.Restarts,
		AnswerBy:    r.AnswerBy,
	}
	run.State.Totals.Depth = r.Depth
	run.State.Totals.KnowsGates = true
	if r.Caller != nil {
		run.AwaitedAt = r.Caller.Path
	}
	version, err := a.Catalog.Workflows.CompiledOrStandIn(ctx, run.Workflow, run.Version)
	if err != nil {
		return nil, err
	}
	installed, err := a.Catalog.Installation.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	run.Logs = logsFor(version, r)
	run.Family = familyOf(run, version, r)

	c := &candidate{
		passage:   passage{admitter: a, batch: b, run: run, definition: r.Definition, version: version, now: now},
		request:   r,
		installed: installed,
		scope:     installed.Scope(ctx, run, version.Zone, r.Trigger),
		fault:     r.Fault,
	}
	// A webhook or a start by hand is refused earlier if the version does not compile. A tick or an
	// event has nobody to refuse, so it makes a failed run, which keeps its data for a rerun.
	if version.Flaw != "" {
		c.fault = &engine.Fault{Code: "document", Reason: "The run cannot start, since " + version.Flaw}
	}
	return c, nil
}

func logsFor(w *workflow.Workflow, r Request) workflow.Logs {
	switch {
	case r.Source == apitypes.FromManual:
		return workflow.LogsAlways
	case r.NoLogs:
		return workflow.LogsNever
	}
	return w.Settings.Logs
}

func familyOf(run *ledger.Run, w *workflow.Workflow, r Request) ledger.Family {
	family := r.Family
	switch {
	case family.Root == "" && w.Calls:
		family.Root = run.ID
	case family.Root != "" && r.Source == apitypes.FromCall:
		family.Joined = run.ID
	}
	return family
}

// failOn notes that the expression under a key of the document could not be evaluated, unless the run has failed already.
func (c *candidate) failOn(key string, err error) {
	if c.fault != nil {
		return
	}
	reason := "The workflow's " + key + " cannot be evaluated"
	if c.run.Logs != workflow.LogsNever {
		reason += ": " + err.Error()
	}
	c.fault = &engine.Fault{Code: key, Reason: reason}
}

// wanted is false only if the workflow's `if` is.
func (c *candidate) wanted() bool {
	if c.fault != nil || c.version.If == nil || c.request.Vetted {
		return true
	}
	holds, err := c.version.If.Holds(c.scope)
	if err != nil {
		c.failOn("if", err)
		return true
	}
	return holds
}

func (c *candidate) checkDepth() {
	if depth := c.request.Depth; c.fault == nil && depth >= engine.MaxDepth {
		c.fault = &engine.Fault{Code: "depth", Reason: fmt.Sprintf(
			"This run is at depth %d in a chain of runs that cause runs, which is the limit; a wait of an hour or more resets the depth", depth)}
	}
}

// store adds the run and its trigger data to the batch.
func (c *candidate) store(ctx context.Context) error {
	run, b := c.run, c.batch
	masker := c.installed.Masker(c.request.Credentials...)
	data, err := value.Encode(c.request.Trigger)
	if err != nil {
		return err
	}
	trigger := &ledger.Trigger{Data: data, Hidden: masker.Found(c.request.Trigger), HiddenByName: true, Rejections: c.request.Keys.Rejections}
	run.TriggerMatters = len(trigger.Hidden) > 0 || len(trigger.Rejections) > 0

	var inherited []store.Write
	if c.request.Inheritance != nil {
		inherited = run.Inherit(c.request.Inheritance)
		runstate.ForwardCallbacks(b, run, c.version, c.now)
	}
	if c.fault != nil {
		engine.Load(engine.Env{Workflow: c.version, Masker: masker}, &run.State, c.now).Abort(engine.Failed, c.fault)
	}
	run.State.Totals.Bytes = len(data)
	dueNow, err := c.enter(ctx)
	if err != nil {
		return err
	}

	expiry := c.now.Add(expirySlack + c.version.Settings.Retention)
	if c.admitter.ExpireItems && (dueNow || runstate.ExpiryIsSafe(expiry, run.Due, c.version)) {
		run.ItemsExpire = expiry
	}
	b.Add(run.Own(ledger.Put(ledger.InRun(run.ID, ledger.TriggerSort), trigger)).WrittenAhead())
	if dueNow {
		runstate.Wake(b, run, c.now)
	} else {
		b.Add(run.Write())
	}
	for _, page := range inherited {
		b.Add(run.Own(page))
	}
	return nil
}

// enter takes the run through its first stages, and says whether it needs a worker now. One that has failed needs one for its outbox.
func (c *candidate) enter(ctx context.Context) (dueNow bool, err error) {
	if c.fault != nil {
		runstate.Conclude(c.admitter.DB, c.batch, c.run, c.version, c.definition.Current)
		return true, nil
	}
	if c.run.Flow.Debounce != "" {
		if err := c.supersede(ctx); err != nil {
			return false, err
		}
	}
	c.run.Stage = ledger.AtPause
	return c.pass(ctx)
}
