// Package metrics is what the service reports of its work. Package emf writes
// it for CloudWatch, and package prom keeps it for Prometheus.
package metrics

import (
	"time"

	"bide/internal/core/engine"
	"bide/internal/seam/wake"
)

// Observer is told of each thing once it is stored, so a crash at that moment leaves it uncounted.
// Its methods are called concurrently and on the hot path.
type Observer interface {
	// RunEnded is called again if the run is resumed and ends again.
	RunEnded(Run)
	// Retried says that an attempt failed, and that the step will be tried again.
	Retried(Attempt)
	// Woken says that a parked run or a schedule went on, that long after its timer's time.
	Woken(cause wake.Cause, late time.Duration)
	// Recovered says that the sweep made up for a wake that had not come, or for a worker that died.
	Recovered(missing wake.Wake)
}

// Run is a run that has ended. It holds none of the run's data.
type Run struct {
	ID, Workflow string
	Status       engine.Status
	// Step and Code are those of the fault, if there was one.
	Step, Code string
	// Took counts from the trigger, so it includes holds and waits.
	Took time.Duration
}

// Attempt is a failed try of a step.
type Attempt struct {
	Run, Workflow, Step, Code string
}

// Discard is an Observer that does nothing.
type Discard struct{}

// RunEnded implements Observer.
func (Discard) RunEnded(Run) {}

// Retried implements Observer.
func (Discard) Retried(Attempt) {}

// Woken implements Observer.
func (Discard) Woken(wake.Cause, time.Duration) {}

// Recovered implements Observer.
func (Discard) Recovered(wake.Wake) {}
