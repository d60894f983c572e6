package local

import (
	"context"
	"sync"
	"time"

	"bide/internal/seam/store"
	"bide/internal/seam/store/rules"
	"bide/internal/seam/wake"
)

// maxWaiting is how many of a lane's wakes wait in memory. The rest are found again in the due index.
const maxWaiting = 1024

// lanes shares the workers out, so that a workflow whose endpoint hangs cannot take them all.
// A lane may hold no more than is left free: half of them when it is alone, and less as others fill up.
type lanes struct {
	mu     sync.Mutex
	free   int
	byName map[string]*lane
}

type lane struct {
	held    int
	waiting []wake.Wake
	// behind says that more wait in the due index, after cursor. Only one worker at a time is reading it.
	behind, reading bool
	cursor          store.DueEntry
}

// advanceInLane calls Advance if the wake's lane has room, and else leaves the wake for the lane's next call to end.
func (w *Waker) advanceInLane(ctx context.Context, wk wake.Wake) (err error) {
	if wk.Share.Weight == 0 {
		if wk.Share, err = w.shareOf(ctx, wk.Key); err != nil {
			return err
		}
	}
	own, entered := w.lanes.enter(wk)
	if !entered {
		return nil
	}
	defer w.leave(ctx, own, wk.Share)
	return w.advance(ctx, wk)
}

func (ls *lanes) enter(wk wake.Wake) (*lane, bool) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	l := ls.byName[wk.Share.Owner]
	if l == nil {
		l = &lane{}
		ls.byName[wk.Share.Owner] = l
	}
	if l.held > 0 && l.held >= ls.free {
		l.queue(wk)
		return nil, false
	}
	l.held, ls.free = l.held+wk.Share.Weight, ls.free-wk.Share.Weight
	return l, true
}

// joinQueue leaves a wake with its lane if that has a backlog, which takes no worker. It says whether it did.
func (ls *lanes) joinQueue(wk wake.Wake) bool {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	l := ls.byName[wk.Share.Owner]
	if l == nil || l.held == 0 || len(l.waiting) == 0 && !l.behind {
		return false
	}
	l.queue(wk)
	return true
}

func (l *lane) queue(wk wake.Wake) {
	switch at := rules.RoundUp(wk.At); {
	case len(l.waiting) < maxWaiting && (!l.behind || !at.After(l.cursor.At)):
		l.waiting = append(l.waiting, wk)
	case !l.behind || !at.After(l.cursor.At):
		l.behind, l.cursor = true, store.DueEntry{At: at}
	}
}

// leave gives a call's share back, and starts up to two of the lane's waiting wakes, so that it grows into any room.
func (w *Waker) leave(ctx context.Context, l *lane, share wake.Share) {
	ls := &w.lanes
	ls.mu.Lock()
	for l.behind && !l.reading && len(l.waiting) < pageSize {
		if !w.readOn(ctx, l, share.Owner) {
			break
		}
	}
	l.held, ls.free = l.held-share.Weight, ls.free+share.Weight
	next := l.waiting[:min(len(l.waiting), 2, max(ls.free-l.held+1, 0)/2)]
	if l.held == 0 {
		next = l.waiting[:min(len(l.waiting), 2)]
	}
	l.waiting = l.waiting[len(next):]
	if l.held == 0 && len(next) == 0 && ls.byName[share.Owner] == l {
		delete(ls.byName, share.Owner)
	}
	ls.mu.Unlock()
	for _, wk := range next {
		_ = w.Arm(ctx, wk) // it cannot fail
	}
}

// readOn takes the lane's wakes from the next page of the due index. The caller holds the lanes' lock, which it lets go meanwhile.
// After an error it returns false, and the sweep finds what is left.
func (w *Waker) readOn(ctx context.Context, l *lane, name string) bool {
	from, now := l.cursor, time.Now()
	// Until the page is read the lane counts as caught up to now, so that a wake turned away meanwhile is noted anew.
	l.reading, l.behind = true, false
	w.lanes.mu.Unlock()
	entries, err := w.store.Due(ctx, from, now, pageSize)
	var found []wake.Wake
	for i := 0; err == nil && i < len(entries); i++ {
		var share wake.Share
		if share, err = w.shareOf(ctx, entries[i].Key); share.Owner == name {
			found = append(found, wake.Wake{Key: entries[i].Key, At: entries[i].At, Cause: wake.Ready, Share: share})
		}
	}
	w.lanes.mu.Lock()
	l.reading, l.waiting = false, append(found, l.waiting...)
	if len(entries) == pageSize && (!l.behind || entries[pageSize-1].At.Before(l.cursor.At)) {
		l.behind, l.cursor = true, entries[pageSize-1]
	}
	return err == nil
}
