package pebble

import (
	"hash/maphash"
	"slices"
	"sync"

	"bide/internal/seam/store"
)

// stripeCount is large because a stripe is held through a sync, and partitions that share one wait for each other.
const stripeCount = 4096

var stripeSeed = maphash.MakeSeed()

// stripes are the locks of the partitions. A commit holds them from reading its
// conditions until it is synced. Pebble shows a batch before that, so reads take them too.
type stripes [stripeCount]stripe

type stripe struct {
	sync.RWMutex
	fronts fronts
}

func stripeOf(partition string) int {
	return int(maphash.String(stripeSeed, partition) % stripeCount)
}

func (s *stripes) of(partition string) *stripe { return &s[stripeOf(partition)] }

// claim is a commit's need for one stripe.
type claim struct {
	stripe int
	shared bool
}

// lock takes the stripes of the writes in ascending order, so that commits cannot deadlock.
func (s *stripes) lock(writes []store.Write) []claim {
	claims := make([]claim, len(writes))
	for i := range writes {
		claims[i] = claim{stripe: stripeOf(writes[i].Partition), shared: writes[i].Op == store.OpCheck}
	}
	slices.SortFunc(claims, func(a, b claim) int { return a.stripe - b.stripe })
	held := claims[:0]
	for _, c := range claims {
		if last := len(held) - 1; last >= 0 && held[last].stripe == c.stripe {
			held[last].shared = held[last].shared && c.shared
		} else {
			held = append(held, c)
		}
	}
	for _, c := range held {
		if c.shared {
			s[c.stripe].RLock()
		} else {
			s[c.stripe].Lock()
		}
	}
	return held
}

func (s *stripes) unlock(held []claim) {
	for _, c := range held {
		if c.shared {
			s[c.stripe].RUnlock()
		} else {
			s[c.stripe].Unlock()
		}
	}
}

// holdCommits waits for the commits under way, and keeps others from starting until unlock. Reads go on.
func (s *stripes) holdCommits() []claim {
	all := make([]claim, stripeCount)
	for i := range all {
		all[i] = claim{stripe: i, shared: true}
		s[i].RLock()
	}
	return all
}
