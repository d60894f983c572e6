package aws

import (
	"time"

	"bide/internal/seam/metrics"
	"bide/internal/seam/wake"
	awswake "bide/internal/seam/wake/aws"
)

// observer knows that the sweep may get to an item before Scheduler does, which is no sign of trouble.
type observer struct {
	metrics.Observer
	wakes awswake.Config
}

func (o observer) Recovered(missing wake.Wake) {
	if time.Now().After(o.wakes.LatestArrival(missing)) {
		o.Observer.Recovered(missing)
	}
}
