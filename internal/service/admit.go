package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"bide/internal/base/value"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
)

const (
	// dedupeWindow is how long a delivery is remembered.
	dedupeWindow = 7 * 24 * time.Hour
	// expirySlack is how long a run can live before its items must be kept from expiring.
	expirySlack = 35 * 24 * time.Hour
)

// admission is a run that is asked for.
type admission struct {
	definition *definition
	// version is the current one if zero.
	version int
	source  ledger.Source
	trigger map[string]any
	// credentials are those of the caller or parent that may occur in trigger.
	credentials []string
	// deliveryID is the key for duplicates, unless the workflow has its own.
	deliveryID string
	// vetted says that `if` has already held for this data.
	vetted bool
	// fault, unless nil, makes the run a failed one.
	fault *engine.Fault

	parent, awaitedAt string
	// caller is set for an awaited child.
	caller caller
	// family is that of the parent, or of the run that is restarted.
	family ledger.Family
	// inheritance is nil unless the run repeats another.
	inheritance *ledger.Inheritance
	// noLogs says that the parent's log level binds the run.
	noLogs   bool
	depth    int
	keys     engine.Keys
	since    string
	restarts int
	answerBy time.Time
}

// Admitted is the answer to a trigger.
type Admitted struct {
	// Run is empty if the workflow's `if` was false.
	Run string
	// Duplicate says that Run is that of an earlier delivery.
	Duplicate bool

	created *ledger.Run
}

// admitNow admits a run of the current version in a commit of its own. It may find the workflow disabled or deleted meanwhile.
func (s *Service) admitNow(ctx context.Context, a admission, also func(*batch, Admitted)) (Admitted, error) {
	var admitted Admitted
	a.version = a.definition.Version
	again := false
	err := retryConflicts(ctx, func() (err error) {
		// A pause holds the commit to the head as it was read, so that may be what has changed.
		if again && a.definition.Paused {
			if a.definition, err = s.enabled(ctx, a.definition.name); err != nil {
				return err
			}
		}
		again = true
		var b batch
		if admitted, err = s.admit(ctx, &b, a); err != nil || admitted.created == nil {
			return err
		}
		if also != nil {
			also(&b, admitted)
		}
		if _, err = s.commit(ctx, &b); errors.Is(err, store.ErrConflict) {
			// The trigger's data may have gone ahead, and now belongs to no run.
			_, _ = s.store.Commit(ctx, store.Delete(ledger.InRun(admitted.Run, ledger.TriggerSort)))
		}
		return err
	})
	if err != nil {
		return Admitted{}, err
	}
	return admitted, nil
}

// admit drops a duplicate, evaluates `if`, takes the run as far through the gate as it can go, and adds the run to the batch.
func (s *Service) admit(ctx context.Context, b *batch, a admission) (Admitted, error) {
	d, now := a.definition, s.now()
	run := &ledger.Run{
		ID: s.chance.id(now), Workflow: d.name, Version: cmp.Or(a.version, d.Version), Status: engine.Queued,
		Source: a.source, Parent: a.parent, AwaitedAt: a.awaitedAt, TriggeredAt: now,
		KeyRoot: a.keys.Root, Since: a.since, Restarts: a.restarts, AnswerBy: a.answerBy,
	}
	run.State.Totals.Depth = a.depth
	w, err := s.compiledOrStandIn(ctx, d.name, run.Version)
	if err != nil {
		return Admitted{}, err
	}
	installed, err := s.installed(ctx)
	if err != nil {
		return Admitted{}, err
	}
	run.Logs, run.Family = logsFor(w, a), familyOf(run, w, a)
	if a.source == ledger.FromEvent {
		a.trigger, a.credentials = takeCredentials(a.trigger)
	}
	scope := &triggerScope{installation: installed, run: run, zone: w.Zone, trigger: a.trigger}
	masker := installed.masker(a.credentials...)

	key, fault := dedupeKey(w, a, scope)
	fault = cmp.Or(faultOf(w), a.fault, fault)
	var first store.Version
	if key != "" {
		var earlier *ledger.Dedupe
		if earlier, first, err = ledger.Get[ledger.Dedupe](ctx, s.store, ledger.DedupeKey(d.name, key)); err != nil {
			return Admitted{}, err
		}
		if earlier.Until.After(now) {
			return Admitted{Run: earlier.Run, Duplicate: true}, nil
		}
	}
	if fault == nil && w.If != nil && !a.vetted {
		holds, err := w.If.Holds(scope)
		if fault = admissionFault("if", err, run); fault == nil && !holds {
			return Admitted{}, nil
		}
	}
	if fault == nil && a.depth >= engine.MaxDepth {
		fault = &engine.Fault{Code: "depth", Reason: fmt.Sprintf(
			"This run is at depth %d in a chain of runs that cause runs, which is the limit; a wait of an hour or more resets the depth", a.depth)}
	}
	if fault == nil {
		flow := w.Settings.Flow
		// Old data must not take a newer trigger's place, and a newer trigger must not cancel what a parent waits for.
		if a.source == ledger.FromRerun || a.source == ledger.FromRestart || a.awaitedAt != "" {
			flow.Debounce = nil
		}
		run.Flow, fault = flowKeys(flow, scope)
	}
	if fault == nil && a.awaitedAt != "" {
		if err := s.queueFor(ctx, a.caller, run, w, now); err != nil {
			return Admitted{}, err
		}
	}
	var inherited []store.Write
	if a.inheritance != nil {
		inherited = run.Inherit(a.inheritance)
		b.forwardCallbacks(run, w, now)
	}
	if key != "" {
		write := ledger.Put(ledger.DedupeKey(d.name, key), &ledger.Dedupe{Run: run.ID, Until: now.Add(dedupeWindow)}).If(first)
		write.Expires = now.Add(dedupeWindow)
		b.add(write)
	}
	trigger := &ledger.Trigger{Hidden: masker.Found(a.trigger), HiddenByName: true, Rejections: a.keys.Rejections}
	if trigger.Data, err = value.Encode(a.trigger); err != nil {
		return Admitted{}, err
	}
	if fault != nil {
		engine.Load(engine.Env{Workflow: w, Masker: masker}, &run.State, now).Abort(engine.Failed, fault)
	}
	err = gate{s, b, run, d, w, now}.enter(ctx, trigger)
	for _, page := range inherited {
		b.add(run.Own(page))
	}
	// Only what a webhook was sent is sure to be what loading the stored data would give.
	if s.config.Exclusive && a.source == ledger.FromWebhook && run.Cleared() && len(trigger.Data) < largeValue {
		s.admitted.Add(run.ID, &openTrigger{trigger, a.trigger})
	}
	return Admitted{Run: run.ID, created: run}, err
}

// enter adds a new run and its trigger data to the batch.
func (g gate) enter(ctx context.Context, trigger *ledger.Trigger) (err error) {
	run, b, due := g.run, g.batch, true
	run.TriggerMatters = len(trigger.Hidden) > 0 || len(trigger.Rejections) > 0
	run.State.Totals.Bytes = len(trigger.Data)
	if run.State.Totals.Ending != nil {
		b.conclude(run, g.version, g.definition.current)
	} else {
		if run.Flow.Debounce != "" {
			err = g.supersede(ctx)
		}
		if run.Stage = ledger.AtPause; err == nil {
			due, err = g.pass(ctx)
		}
	}
	if expiry := g.now.Add(expirySlack + g.version.Settings.Retention); g.service.config.ExpireItems && (due || keptUntil(run.Due, expiry, g.version)) {
		run.ItemsExpire = expiry
	}
	b.add(run.Own(ledger.Put(ledger.InRun(run.ID, ledger.TriggerSort), trigger)).WrittenAhead())
	if due {
		b.wakeRun(run, g.now)
	} else {
		b.add(run.Write())
	}
	return err
}

func familyOf(run *ledger.Run, w *workflow.Workflow, a admission) ledger.Family {
	family := a.family
	switch {
	case family.Root == "" && w.Calls:
		family.Root = run.ID
	case family.Root != "" && a.source == ledger.FromCall:
		family.Joined = run.ID
	}
	return family
}

func logsFor(w *workflow.Workflow, a admission) workflow.Logs {
	switch {
	case a.source == ledger.FromManual:
		return workflow.LogsAlways
	case a.noLogs:
		return workflow.LogsNever
	}
	return w.Settings.Logs
}

// admissionFaults are the codes of runs that failed before their first step.
var admissionFaults = []string{"if", "dedupe", "depth", "debounce", "concurrency", "throttle", "calendar", "document", queuedTooLong}

func admissionFault(key string, err error, run *ledger.Run) *engine.Fault {
	if err == nil {
		return nil
	}
	reason := []string{"The workflow's " + key + " cannot be evaluated"}
	if run.Logs != workflow.LogsNever {
		reason = append(reason, err.Error())
	}
	return &engine.Fault{Code: key, Reason: strings.Join(reason, ": ")}
}

func failedAtAdmission(run *ledger.Run) bool {
	ending := run.State.Totals.Ending
	return run.StartedAt.IsZero() && ending != nil && ending.Fault != nil && slices.Contains(admissionFaults, ending.Fault.Code)
}
