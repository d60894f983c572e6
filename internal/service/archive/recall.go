package archive

import (
	"bide/internal/base/mask"
	"bide/internal/base/value"
	"bide/internal/core/engine"
)

// triggerEntry stands for a run's trigger in a place.
const triggerEntry = -1

// Recalling is an archive that tells a run's masker the credentials in whatever the engine reads.
type Recalling struct {
	*Archive
	masker *mask.Masker
	// met, unless nil, gathers the credentials of the value that is being loaded.
	met             *[]string
	triggerRecalled bool
}

// Recalling returns the archive as one that keeps the masker informed.
func (a *Archive) Recalling(masker *mask.Masker) *Recalling {
	return &Recalling{Archive: a, masker: masker}
}

// Trigger implements engine.Archive.
func (r *Recalling) Trigger() (any, error) {
	trigger, err := r.OpenTrigger()
	if err != nil {
		return nil, err
	}
	return trigger.Value, nil
}

// OpenTrigger returns the run's trigger.
func (r *Recalling) OpenTrigger() (*Trigger, error) {
	trigger, err := r.Archive.OpenTrigger()
	if err != nil || r.triggerRecalled {
		return trigger, err
	}
	r.triggerRecalled = true
	if len(trigger.Data) < largeValue || trigger.HiddenByName && len(trigger.Hidden) == 0 {
		r.masker.Add(trigger.credentials()...)
		return trigger, nil
	}
	key := place{run: r.run.ID, entry: triggerEntry}
	set, cached := r.shared.credentials.Get(key)
	if !cached {
		set = mask.NewSet(trigger.credentials()...)
		r.shared.credentials.Add(key, set)
	}
	r.masker.Include(set)
	return trigger, nil
}

// Scan implements engine.Archive.
func (r *Recalling) Scan(from, to int, visit func(int, *engine.Entry) error) error {
	return r.Archive.Scan(from, to, func(number int, e *engine.Entry) error {
		for i := range e.Lines {
			if r.met != nil {
				*r.met = append(*r.met, e.Lines[i].Hidden...)
			} else {
				r.masker.Add(e.Lines[i].Hidden...)
			}
		}
		return visit(number, e)
	})
}

// Value implements engine.Archive.
func (r *Recalling) Value(of engine.Result, load func() (any, error)) (any, error) {
	key := place{r.run.ID, of.Entry, of.Line}
	if set, cached := r.shared.credentials.Get(key); cached {
		r.masker.Include(set)
		return r.Archive.Value(of, load)
	}
	data, met, err := r.loadWithCredentials(of, load)
	if err != nil {
		return nil, err
	}
	// What an earlier release stored has no credentials listed.
	met = append(met, mask.Named(data)...)
	if size, _ := value.Size(data); size < largeValue {
		r.masker.Add(met...)
		return data, nil
	}
	set := mask.NewSet(met...)
	r.shared.credentials.Add(key, set)
	r.masker.Include(set)
	return data, nil
}

func (r *Recalling) loadWithCredentials(of engine.Result, load func() (any, error)) (any, []string, error) {
	var met []string
	r.met = &met
	defer func() { r.met = nil }()
	loaded := false
	data, err := r.Archive.Value(of, func() (any, error) {
		loaded = true
		return load()
	})
	// The value may have stayed in its cache for longer than its credentials in theirs.
	if err == nil && !loaded {
		data, err = load()
	}
	return data, met, err
}
