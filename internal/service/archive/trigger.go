package archive

import (
	"bide/internal/base/budget"
	"bide/internal/base/mask"
	"bide/internal/base/value"
	"bide/internal/ledger"
)

// Trigger is a run's trigger item, with its data decoded. It is shared, so nobody may change it.
type Trigger struct {
	*ledger.Trigger
	Value any
}

func triggerBytes(t *ledger.Trigger) int { return len(t.Data) + budget.Decoded(t.Data) }

// credentials also finds those that an earlier release did not list.
func (t *Trigger) credentials() []string {
	if t.HiddenByName {
		return t.Hidden
	}
	return append(mask.Named(t.Value), t.Hidden...)
}

// Trigger implements engine.Archive.
func (a *Archive) Trigger() (any, error) {
	trigger, err := a.OpenTrigger()
	if err != nil {
		return nil, err
	}
	return trigger.Value, nil
}

// OpenTrigger returns the run's trigger.
func (a *Archive) OpenTrigger() (*Trigger, error) {
	if a.trigger != nil {
		return a.trigger, nil
	}
	if cached, found := a.shared.triggers.Get(a.run.ID); found && a.room.TryKeep(triggerBytes(cached.Trigger)) {
		a.trigger = cached
		return cached, nil
	}
	stored, err := a.readTrigger()
	if err != nil {
		return nil, err
	}
	data, err := value.Load(stored.Data)
	if err != nil {
		return nil, err
	}
	a.trigger = &Trigger{Trigger: stored, Value: data}
	if len(stored.Data) >= largeValue {
		a.shared.triggers.Add(a.run.ID, a.trigger)
	}
	return a.trigger, nil
}

// readTrigger takes room for decoding the trigger. If it must wait for that it reads the item again, so that those who wait hold nothing.
func (a *Archive) readTrigger() (*ledger.Trigger, error) {
	key := ledger.InRun(a.run.ID, ledger.TriggerSort)
	stored, err := ledger.Require[ledger.Trigger](a.ctx, a.shared.store, key)
	if err != nil {
		return nil, err
	}
	bytes := triggerBytes(stored)
	if a.room.TryKeep(bytes) {
		return stored, nil
	}
	if err := a.room.Keep(bytes); err != nil {
		return nil, err
	}
	return ledger.Require[ledger.Trigger](a.ctx, a.shared.store, key)
}
