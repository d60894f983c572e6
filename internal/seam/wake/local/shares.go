package local

import (
	"context"
	"sync"
	"time"

	"bide/internal/seam/store"
	"bide/internal/seam/store/rules"
	"bide/internal/seam/wake"
)

const (
	// maxWaiting is how many of an owner's wakes wait in memory. The rest are found again in the due index.
	maxWaiting = 1024
	// maxResumed is how many waiting wakes a worker starts as it leaves. With more than one, a share grows into any room.
	maxResumed = 2
)

// shares divides the workers among the owners of work, so that a workflow whose endpoint hangs cannot take them all.
// An owner may hold no more than is left free: half of the workers when it is alone, and less as others fill up.
type shares struct {
	// mu guards each share too.
	mu      sync.Mutex
	free    int
	byOwner map[string]*share
}

// share is what one owner holds, and its backlog. Only a worker that leaves the share takes wakes from the backlog.
type share struct {
	owner   string
	held    int
	waiting []wake.Wake
	// overflowed says that more wakes wait in the due index, after cursor.
	overflowed bool
	cursor     store.DueEntry
	// reading says that a worker is fetching those, so that no other does.
	reading bool
}

func newShares(workers int) *shares {
	return &shares{free: workers, byOwner: map[string]*share{}}
}

// advanceInShare calls Advance if the wake's owner has room, and else adds the wake to that owner's backlog.
func (w *Waker) advanceInShare(ctx context.Context, wk wake.Wake) error {
	if wk.Share.Weight == 0 {
		var err error
		if wk.Share, err = w.shareOf(ctx, wk.Key); err != nil {
			return err
		}
	}
	own, entered := w.shares.enter(wk)
	if !entered {
		return nil
	}
	defer w.leaveShare(ctx, own, wk.Share.Weight)
	return w.advance(ctx, wk)
}

// leaveShare gives a worker's weight back, and has the share's backlog go on.
func (w *Waker) leaveShare(ctx context.Context, own *share, weight int) {
	w.refill(ctx, own)
	started := false
	for _, resumed := range w.shares.leave(own, weight) {
		if w.startIfFree(resumed) {
			started = true
		} else {
			w.armed.note(resumed.At)
		}
	}
	if started {
		return
	}
	// The timer will not find a resumed wake whose item is no longer due. If the share is
	// empty, no worker would then come for the rest of the backlog, so the timer looks for that too.
	if oldest, unattended := w.shares.unattended(own); unattended {
		w.armed.note(oldest)
	}
}

// enter takes the wake's weight for its owner. If there is no room, the wake joins the backlog.
// An owner that holds nothing always has room.
func (s *shares) enter(wk wake.Wake) (own *share, entered bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	own = s.byOwner[wk.Share.Owner]
	if own == nil {
		own = &share{owner: wk.Share.Owner}
		s.byOwner[own.owner] = own
	}
	if own.held > 0 && own.held >= s.free {
		own.queue(wk)
		return nil, false
	}
	own.held += wk.Share.Weight
	s.free -= wk.Share.Weight
	return own, true
}

// joinBacklog adds a wake to its owner's backlog, if there is one that a worker will get to, and says whether it did.
func (s *shares) joinBacklog(wk wake.Wake) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	own := s.byOwner[wk.Share.Owner]
	if own == nil || own.held == 0 {
		return false
	}
	if len(own.waiting) == 0 && !own.overflowed {
		return false
	}
	own.queue(wk)
	return true
}

func (s *share) queue(wk wake.Wake) {
	at := rules.RoundUp(wk.At)
	switch {
	case s.overflowed && at.After(s.cursor.At):
		// Reading on from the cursor will find it.
	case len(s.waiting) < maxWaiting:
		s.waiting = append(s.waiting, wk)
	default:
		s.overflowAfter(store.DueEntry{At: at})
	}
}

func (s *share) overflowAfter(cursor store.DueEntry) {
	s.overflowed = true
	s.cursor = cursor
}

// leave gives a worker's weight back, and returns the waiting wakes that are to start in its place.
func (s *shares) leave(own *share, weight int) []wake.Wake {
	s.mu.Lock()
	defer s.mu.Unlock()
	own.held -= weight
	s.free += weight

	count := min(len(own.waiting), maxResumed)
	if own.held > 0 {
		// Each worker that enters adds one to held and takes one from free, so half of the difference is room.
		room := max(s.free-own.held+1, 0) / 2
		count = min(count, room)
	}
	resumed := own.waiting[:count]
	own.waiting = own.waiting[count:]
	if own.held == 0 && count == 0 {
		delete(s.byOwner, own.owner)
	}
	return resumed
}

// unattended says whether the share has a backlog and no worker, and if so returns the time of its oldest wake.
func (s *shares) unattended(own *share) (oldest time.Time, unattended bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if own.held > 0 {
		return time.Time{}, false
	}
	oldest = never
	if own.overflowed {
		oldest = own.cursor.At
	}
	for _, wk := range own.waiting {
		if wk.At.Before(oldest) {
			oldest = wk.At
		}
	}
	return oldest, oldest.Before(never)
}

// refill brings an overflowed backlog back from the due index, until a page of it waits in memory.
// After an error the sweep finds what is left.
func (w *Waker) refill(ctx context.Context, own *share) {
	for {
		cursor, wanted := w.shares.beginReading(own)
		if !wanted {
			return
		}
		entries, err := w.store.Due(ctx, cursor, time.Now(), pageSize)
		var found []wake.Wake
		if err == nil {
			found, err = w.wakesOf(ctx, own.owner, entries)
		}
		w.shares.endReading(own, entries, found)
		if err != nil {
			return
		}
	}
}

// wakesOf returns the wakes of those entries that are the owner's. With an error it returns those before it.
func (w *Waker) wakesOf(ctx context.Context, owner string, entries []store.DueEntry) ([]wake.Wake, error) {
	var found []wake.Wake
	for _, entry := range entries {
		wk := wakeOf(entry)
		var err error
		if wk.Share, err = w.shareOf(ctx, entry.Key); err != nil {
			return found, err
		}
		if wk.Share.Owner == owner {
			found = append(found, wk)
		}
	}
	return found, nil
}

// beginReading says whether the caller is to read a page of the due index for the share, and from where.
func (s *shares) beginReading(own *share) (cursor store.DueEntry, wanted bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !own.overflowed || own.reading || len(own.waiting) >= pageSize {
		return store.DueEntry{}, false
	}
	own.reading = true
	// The page may be the last. A wake that is turned away during the read must then not count on the cursor.
	own.overflowed = false
	return own.cursor, true
}

// endReading puts the wakes that were found in a page at the front of the backlog, since they are older.
func (s *shares) endReading(own *share, page []store.DueEntry, found []wake.Wake) {
	s.mu.Lock()
	defer s.mu.Unlock()
	own.reading = false
	own.waiting = append(found, own.waiting...)
	if len(page) < pageSize {
		return
	}
	// The backlog may have overflowed again during the read. The earlier cursor covers both.
	last := page[pageSize-1]
	if !own.overflowed || last.At.Before(own.cursor.At) {
		own.overflowAfter(last)
	}
}
