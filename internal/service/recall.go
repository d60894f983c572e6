package service

import (
	"bide/internal/base/mask"
	"bide/internal/base/value"
	"bide/internal/core/engine"
)

// triggerEntry stands for a run's trigger in a resultKey.
const triggerEntry = -1

// recallingArchive tells a run's masker the credentials in whatever the engine reads.
type recallingArchive struct {
	*archive
	masker *mask.Masker
	// met, unless nil, gathers the credentials of the value that is being loaded.
	met             *[]string
	triggerRecalled bool
}

func (a *recallingArchive) Trigger() (any, error) {
	trigger, err := a.openTrigger()
	if err != nil {
		return nil, err
	}
	a.recallTrigger(trigger)
	return trigger.value, nil
}

func (a *recallingArchive) recallTrigger(trigger *openTrigger) {
	if a.triggerRecalled {
		return
	}
	a.triggerRecalled = true
	if len(trigger.Data) < largeValue || trigger.HiddenByName && len(trigger.Hidden) == 0 {
		a.masker.Add(credentialsIn(trigger)...)
		return
	}
	key := resultKey{run: a.run, entry: triggerEntry}
	set, cached := a.service.large.credentials.Get(key)
	if !cached {
		set = mask.NewSet(credentialsIn(trigger)...)
		a.service.large.credentials.Add(key, set)
	}
	a.masker.Include(set)
}

func credentialsIn(trigger *openTrigger) []string {
	if trigger.HiddenByName {
		return trigger.Hidden
	}
	return append(mask.Named(trigger.value), trigger.Hidden...)
}

func (a *recallingArchive) Scan(from, to int, visit func(int, *engine.Entry) error) error {
	return a.archive.Scan(from, to, func(number int, e *engine.Entry) error {
		for i := range e.Lines {
			if hidden := e.Lines[i].Hidden; a.met != nil {
				*a.met = append(*a.met, hidden...)
			} else {
				a.masker.Add(hidden...)
			}
		}
		return visit(number, e)
	})
}

func (a *recallingArchive) Value(of engine.Result, load func() (any, error)) (any, error) {
	key := resultKey{a.run, of.Entry, of.Line}
	if set, cached := a.service.large.credentials.Get(key); cached {
		a.masker.Include(set)
		return a.archive.Value(of, load)
	}

	var met []string
	a.met = &met
	loaded := false
	data, err := a.archive.Value(of, func() (any, error) {
		loaded = true
		return load()
	})
	// The value may have stayed in its cache for longer than its credentials in theirs.
	if err == nil && !loaded {
		data, err = load()
	}
	a.met = nil
	if err != nil {
		return nil, err
	}
	// What an earlier release stored has no credentials listed.
	met = append(met, mask.Named(data)...)
	if size, _ := value.Size(data); size < largeValue {
		a.masker.Add(met...)
		return data, nil
	}
	set := mask.NewSet(met...)
	a.service.large.credentials.Add(key, set)
	a.masker.Include(set)
	return data, nil
}

// recall tells the run's masker the credentials in a record or an event that the run has read.
func (w *Work) recall(data any, hidden []string) {
	masker := w.machine.Masker()
	masker.Add(hidden...)
	masker.Add(mask.Named(data)...)
}

// output returns an ended run's output, and the credentials in it.
func (w *Work) output() (output any, hidden []string, err error) {
	archive := &recallingArchive{archive: w.archive, masker: mask.Following()}
	env := engine.Env{Workflow: w.version, Archive: archive, Masker: archive.masker}
	output, err = engine.Load(env, &w.run.State, w.run.EndedAt).Output()
	return output, archive.masker.Found(output), err
}
