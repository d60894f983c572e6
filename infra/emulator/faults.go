package emulator

import (
	"encoding/json"
	"slices"
	"sync"

	"bide/internal/seam/wake"
)

const workerLabel = "worker"

// DropWakes makes Lambda accept and then lose each invoke of the worker that
// matches, from whichever source, until restore is called. Calls of match do not overlap.
func (s *Stack) DropWakes(match func(wake.Wake) bool) (restore func()) {
	d := &s.lambda.drops
	d.mu.Lock()
	defer d.mu.Unlock()
	d.rules = append(d.rules, &match)
	return func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.rules = slices.DeleteFunc(d.rules, func(rule *func(wake.Wake) bool) bool { return rule == &match })
	}
}

// DroppedWakes returns every wake that DropWakes has lost, oldest first.
func (s *Stack) DroppedWakes() []wake.Wake {
	d := &s.lambda.drops
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.dropped)
}

// KillWorkers sends SIGKILL to each worker that is in an invocation, and
// returns how many. Their invocations fail, and later ones get new workers.
func (s *Stack) KillWorkers() (killed int) {
	s.lambda.mu.Lock()
	defer s.lambda.mu.Unlock()
	for _, f := range s.lambda.functions {
		if f.label == workerLabel {
			killed += f.killBusy()
		}
	}
	return killed
}

type drops struct {
	mu      sync.Mutex
	rules   []*func(wake.Wake) bool
	dropped []wake.Wake
}

// drop reports whether the worker's event is to be lost.
func (d *drops) drop(event []byte) bool {
	var w wake.Wake
	if json.Unmarshal(event, &w) != nil {
		return false
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, match := range d.rules {
		if (*match)(w) {
			d.dropped = append(d.dropped, w)
			return true
		}
	}
	return false
}
