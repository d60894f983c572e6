package dynamo

import (
	"context"
	"errors"
	"slices"

	"bide/internal/seam/store"
	"bide/internal/seam/store/rules"
)

// Commit implements store.Store.
func (s *Store) Commit(ctx context.Context, writes ...store.Write) (store.Version, error) {
	if err := errors.Join(rules.CheckCommit(writes), ctx.Err()); err != nil {
		return store.Absent, err
	}
	version := rules.NewVersion()
	var ahead, atomic []change
	for _, w := range writes {
		w.Version = version
		switch {
		case w.Op == store.OpCheck && !w.Conditional:
		case w.Ahead:
			ahead = append(ahead, change{Write: w})
		default:
			atomic = append(atomic, change{Write: w})
		}
	}
	err := inParallel(len(ahead), func(i int) error { return s.apply(ctx, ahead[i:i+1]) })
	if err == nil && len(atomic) > 0 {
		err = s.apply(ctx, atomic)
	}
	if err != nil {
		return store.Absent, err
	}
	return version, nil
}

// apply makes all of the changes or none.
func (s *Store) apply(ctx context.Context, changes []change) error {
	if c := &changes[0]; len(changes) == 1 && c.Op == store.OpCheck {
		current, err := s.getRow(ctx, c.Key)
		if err == nil && !c.holdsFor(current) {
			return store.ErrConflict
		}
		return err
	}
	if err := s.putObjects(ctx, changes); err != nil {
		s.tidy(ctx, changes, notMade)
		return err
	}
	result, err := s.send(ctx, changes)
	s.tidy(ctx, changes, result)
	return err
}

// putObjects stores the large values of the changes, once it has noted them as loose.
func (s *Store) putObjects(ctx context.Context, changes []change) error {
	if err := s.note(ctx, changes); err != nil {
		return err
	}
	large := slices.DeleteFunc(slices.Clone(changes), func(c change) bool { return !c.hasObject() })
	return inParallel(len(large), func(i int) error { return s.objects.put(ctx, large[i].Item) })
}
