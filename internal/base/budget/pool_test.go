package budget

import (
	"fmt"
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// fill asks for one unit after another in a share, and returns how many it got.
func fill(p *Pool, share string, count int) (granted int) {
	for range count {
		if p.Claim(share).Ask(1) == nil {
			granted++
		}
	}
	return granted
}

func isClosed(granted <-chan struct{}) bool {
	select {
	case <-granted:
		return true
	default:
		return false
	}
}

func TestSharesThatHoardLeaveRoomForASmallOne(t *testing.T) {
	for _, hoarders := range []int{1, 2, 45} {
		p := NewPool(1000, 0)
		for share := range hoarders {
			if got := fill(p, fmt.Sprint(share), 1000); got == 0 || got > 501 {
				t.Errorf("share %d of %d got %d", share, hoarders, got)
			}
		}
		if fill(p, "payments", 1) != 1 {
			t.Errorf("a payment waits beside %d shares", hoarders)
		}
	}
}

func TestSharesAreServedInTurn(t *testing.T) {
	p := NewPool(100, 0)
	first := p.Claim("a")
	second := p.Claim("a")
	other := p.Claim("b")
	holder := p.Claim("c")
	holder.Ask(1000)
	waits := []<-chan struct{}{first.Ask(1000), other.Ask(1000)}
	waits = append(waits, second.Ask(1000))
	for i, done := range []*Claim{holder, first, other} {
		done.Close()
		if !isClosed(waits[i]) || slices.ContainsFunc(waits[i+1:], isClosed) {
			t.Fatalf("turn %d went to another claim", i)
		}
	}
}

func TestAClaimWithinItsAllowanceNeverWaits(t *testing.T) {
	p := NewPool(100, 10)
	for share := range 50 {
		p.Claim(fmt.Sprint(share)).Ask(60)
	}
	if !p.Claim("0").TryTake(10) || p.Claim("0").TryTake(11) {
		t.Error("the allowance is not 10")
	}
}

func TestWhatAVeryLargeClaimLeftIsCollectedBeforeTheNextGoesOn(t *testing.T) {
	p := NewPool(100, 10)
	collects := func(amount int) bool {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		claim := p.Claim("a")
		defer claim.Close()
		if err := claim.Take(t.Context(), amount); err != nil {
			t.Fatal(err)
		}
		runtime.ReadMemStats(&after)
		return after.NumForcedGC > before.NumForcedGC
	}
	if collects(100) || collects(101) {
		t.Error("a claim that fits the pool causes a collection")
	}
	if collects(10) {
		t.Error("small work pays for the collection")
	}
	if !collects(50) || collects(50) {
		t.Error("the garbage is not collected exactly once")
	}
}

// Each piece of work grows a few times, in any order, and then ends.
func TestGrowingClaimsAllFinishWithinTheCapacityAndOneClaim(t *testing.T) {
	type work struct {
		claim   *Claim
		total   int
		growths []int
		granted <-chan struct{}
	}
	rapid.Check(t, func(t *rapid.T) {
		const capacity = 1000
		p := NewPool(capacity, rapid.IntRange(0, 20).Draw(t, "allowance"))
		var open []*work
		for range rapid.IntRange(1, 30).Draw(t, "claims") {
			share := rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "share")
			open = append(open, &work{claim: p.Claim(share), growths: rapid.SliceOfN(rapid.IntRange(1, 700), 1, 4).Draw(t, "growths")})
		}
		for len(open) > 0 {
			able := slices.DeleteFunc(slices.Clone(open), func(w *work) bool { return w.granted != nil && !isClosed(w.granted) })
			if len(able) == 0 {
				t.Fatal("all are waiting")
			}
			w := able[rapid.IntRange(0, len(able)-1).Draw(t, "next")]
			if held := w.claim.Held(); held < w.total && w.total > p.allowance {
				t.Fatalf("a claim goes on with %d of %d", held, w.total)
			}
			if len(w.growths) == 0 {
				w.claim.Close()
				open = slices.DeleteFunc(open, func(other *work) bool { return other == w })
				continue
			}
			w.total += w.growths[0]
			w.growths = w.growths[1:]
			w.granted = w.claim.Ask(w.total)
			sum, largest := 0, 0
			for _, w := range open {
				sum += w.claim.Held()
				largest = max(largest, w.claim.Held())
			}
			if sum-largest > capacity {
				t.Fatalf("%d are held, %d of them by one claim", sum, largest)
			}
		}
		if p.free != capacity || len(p.shares) > 0 || p.Contended() {
			t.Fatalf("%d are free at the end, in %d shares", p.free, len(p.shares))
		}
	})
}

func TestACacheKeepsTheLatestValuesThatFit(t *testing.T) {
	cache := NewCache[string](10, func(v int) int { return v })
	cache.Add("a", 4)
	cache.Add("a", 4)
	cache.Add("b", 4)
	cache.Get("a")
	cache.Add("c", 4)
	cache.Add("huge", 11)
	for key, want := range map[string]bool{"a": true, "b": false, "c": true, "huge": false} {
		if _, kept := cache.Get(key); kept != want {
			t.Errorf("%s is kept: %t", key, kept)
		}
	}
}

func TestConnectionsLeaveDescriptorsForTheStore(t *testing.T) {
	for _, files := range []int{256, 1024, 4096, 1 << 20} {
		b := ForServer(Limits{Heap: 64 << 30, Files: files})
		if sockets := b.Inbound + b.Attempts.Capacity() + 2*b.Idle; b.Idle == 0 || files-sockets < min(1000, files/3) {
			t.Errorf("%d of %d descriptors may be sockets", sockets, files)
		}
	}
}
