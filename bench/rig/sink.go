//go:build linux

package rig

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

const steps = 5

// Sink is the service that each run calls: {"id": n} to /step/1 up to /step/5. It
// checks that every step comes once, and in order. Ids count from 1.
type Sink struct {
	mu   sync.Mutex
	runs []run
	// These count the calls that should not have come as they did.
	doubled, reordered, unknown int
}

type run struct {
	seen  [steps]bool
	ended chan time.Time
}

// NewSink returns a sink for that many runs.
func NewSink(runs int) *Sink {
	s := &Sink{runs: make([]run, runs)}
	for i := range s.runs {
		s.runs[i].ended = make(chan time.Time, 1)
	}
	return s
}

func (s *Sink) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// What is malformed leaves a zero, which record counts as unknown.
	var body struct{ ID int }
	_ = json.NewDecoder(r.Body).Decode(&body)
	step, _ := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/step/"))
	s.record(body.ID, step)
	w.Header().Set("Content-Type", "application/json")
	_, _ = fmt.Fprintf(w, `{"ok":true,"id":%d,"step":%d}`, body.ID, step)
}

func (s *Sink) record(id, step int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if id < 1 || id > len(s.runs) || step < 1 || step > steps {
		s.unknown++
		return
	}
	r := &s.runs[id-1]
	if r.seen[step-1] {
		s.doubled++
		return
	}
	if step > 1 && !r.seen[step-2] {
		s.reordered++
	}
	r.seen[step-1] = true
	if step == steps {
		r.ended <- time.Now()
	}
}

// ended gives the time at which a run's last step came.
func (s *Sink) ended(id int) <-chan time.Time { return s.runs[id-1].ended }

// Faults reports the calls that should not have come as they did.
func (s *Sink) Faults() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.doubled+s.reordered+s.unknown == 0 {
		return nil
	}
	return fmt.Errorf("steps went wrong: %d doubled, %d without the step before, %d of no known run", s.doubled, s.reordered, s.unknown)
}
