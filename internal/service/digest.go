package service

import (
	"context"
	"strings"
	"time"

	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/wake"
)

// digestEvery is the least time between two messages about a workflow's failures.
const digestEvery = 15 * time.Minute

// addIncident notifies at once if no gate is up, and puts one up. Behind a gate it
// only leaves a marker, so that a burst of failures has no item in common.
func (s *Service) addIncident(ctx context.Context, b *batch, d *definition, on workflow.Occasion, incident ledger.Incident, now time.Time) error {
	if len(d.current.Settings.Notify[on]) == 0 {
		return nil
	}
	if on == workflow.OnSuccess {
		s.addNotice(b, d, on, 1, incident, now)
		return nil
	}
	key := ledger.GateKey(d.name, on)
	gate, version, err := ledger.Get[ledger.Gate](ctx, s.store, key)
	if err != nil {
		return err
	}
	if version == store.Absent {
		s.addNotice(b, d, on, 1, incident, now)
		b.raiseGate(key, now.Add(digestEvery))
		return nil
	}
	id := s.chance.id(now)
	marker := ledger.Put(store.Key{Partition: ledger.MarkerPartition(d.name, on, ledger.ShardOf(id)), Sort: id}, &incident)
	// Due, though with no wake, in case the gate comes down just as this is written.
	marker.Due = gate.Timer.At.Add(5 * time.Minute)
	b.add(marker)
	return nil
}

func (b *batch) raiseGate(key store.Key, until time.Time) {
	// Generations start from the time, so that they differ from those of the gate's forerunners.
	gate := &ledger.Gate{Timer: ledger.Timer{Generation: int(until.Unix())}}
	b.setTimer(key, &gate.Timer, until)
	b.addTimed(ledger.Put(key, gate).If(store.Absent), gate.Timer)
}

// occasionAt reads the workflow and occasion from the key of a gate or a marker.
func occasionAt(key store.Key) (string, workflow.Occasion) {
	parts := strings.Split(key.Partition, "/")
	return parts[1], workflow.Occasion(parts[2])
}

// digest counts the markers behind a gate whose time has come. It sends their digest, or with none takes the gate down.
func (s *Service) digest(ctx context.Context, w wake.Wake) error {
	name, on := occasionAt(w.Key)
	started := s.now()
	for commits, more := 0, true; more; commits++ {
		err := s.update(ctx, func(b *batch) error {
			gate, version, err := ledger.Get[ledger.Gate](ctx, s.store, w.Key)
			now := s.now()
			if more = false; err != nil || version == store.Absent || gate.Timer.At.After(now) && !spent(w, gate.Timer) {
				return err
			}
			if gate.Timer.At.After(now) {
				b.setTimer(w.Key, &gate.Timer, gate.Timer.At)
			} else if more, err = s.takeMarkers(ctx, b, name, on, gate, started); err != nil {
				return err
			} else if more && commits == pagesPerSlice*pageSize {
				b.arms, more = append(b.arms, readyWake(w.Key, now)), false
			} else if !more {
				return s.closeDigest(ctx, b, w.Key, gate, version, now)
			}
			b.addTimed(ledger.Put(w.Key, gate).If(version), gate.Timer)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// takeMarkers moves as many markers into the gate's count as one commit can, and says whether there were any.
func (s *Service) takeMarkers(ctx context.Context, b *batch, name string, on workflow.Occasion, gate *ledger.Gate, until time.Time) (bool, error) {
	end := firstID(until.Add(time.Millisecond))
	for shard := 0; shard < ledger.Shards && len(b.writes) < store.MaxAtomicWrites-1; shard++ {
		markers, err := s.store.Range(ctx, store.Range{Partition: ledger.MarkerPartition(name, on, shard), Limit: store.MaxAtomicWrites - 1 - len(b.writes)})
		for i := 0; err == nil && i < len(markers) && markers[i].Sort < end; i++ {
			var incident *ledger.Incident
			if incident, err = ledger.Decode[ledger.Incident](markers[i]); err == nil && markers[i].Sort > gate.LatestID {
				gate.Latest, gate.LatestID = *incident, markers[i].Sort
			}
			gate.Count++
			b.add(store.Delete(markers[i].Key))
		}
		if err != nil {
			return false, err
		}
	}
	return len(b.writes) > 0, nil
}

func (s *Service) closeDigest(ctx context.Context, b *batch, key store.Key, gate *ledger.Gate, version store.Version, now time.Time) error {
	if gate.Count == 0 {
		b.add(store.Delete(key).If(version))
		return nil
	}
	name, on := occasionAt(key)
	d, err := s.lookUp(ctx, name)
	if err != nil {
		return err
	}
	s.addNotice(b, d, on, gate.Count, gate.Latest, now)
	next := &ledger.Gate{Timer: gate.Timer}
	b.setTimer(key, &next.Timer, now.Add(digestEvery))
	b.addTimed(ledger.Put(key, next).If(version), next.Timer)
	return nil
}

// reopenGate puts a gate up for a marker that was left behind one that came down.
func (s *Service) reopenGate(ctx context.Context, marker store.Key) error {
	key := ledger.GateKey(occasionAt(marker))
	return s.update(ctx, func(b *batch) error {
		_, version, err := ledger.Get[ledger.Gate](ctx, s.store, key)
		if err == nil && version == store.Absent {
			b.raiseGate(key, s.now())
		}
		return err
	})
}
