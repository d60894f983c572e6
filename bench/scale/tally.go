//go:build linux

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"

	"bide/bench/rig"
)

// tallyStep reports its run's id to the tally.
const tallyStep = `{id: report, http: {url: "${{ vars.SINK }}/tally", json: "${{ trigger.body.id }}"}}`

// tally notes when each id was reported.
type tally struct {
	mu    sync.Mutex
	times map[int][]time.Time
}

func newTally() *tally { return &tally{times: map[int][]time.Time{}} }

func (t *tally) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	now := time.Now()
	var id int
	if err := json.NewDecoder(r.Body).Decode(&id); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.times[id] = append(t.times[id], now)
}

func (t *tally) of(id int) []time.Time {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.times[id]
}

// await returns once that many ids were reported.
func (t *tally) await(ctx context.Context, count int) error {
	return rig.Poll(ctx, fmt.Sprint(count, " runs to report"), func() (bool, error) {
		t.mu.Lock()
		defer t.mu.Unlock()
		return len(t.times) >= count, nil
	})
}

// lateness wants the ids 0 to count-1 reported once each, and none before its time.
func (t *tally) lateness(count int, dueAt func(id int) time.Time) ([]time.Duration, error) {
	late := make([]time.Duration, count)
	for id := range late {
		times := t.of(id)
		if len(times) != 1 {
			return nil, fmt.Errorf("run %d reported %d times", id, len(times))
		}
		late[id] = times[0].Sub(dueAt(id))
		if late[id] < 0 {
			return nil, fmt.Errorf("run %d reported %s early", id, -late[id])
		}
	}
	return late, nil
}
