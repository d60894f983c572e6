package aws

import (
	"time"

	"bide/internal/seam/wake"
)

// LatestArrival is when a wake that was armed has come, if all goes well. Only Scheduler's are later than their time.
func (c Config) LatestArrival(w wake.Wake) time.Time {
	switch {
	case w.Cause == wake.Held:
		// If it was armed just before its time, its schedule was put off by scheduleLead.
		return roundUp(w.At.Add(scheduleLead), time.Minute).Add(time.Minute)
	case w.Cause == wake.Tick || c.ScheduleLongWaits && w.Cause != wake.Ready:
		return roundUp(w.At, time.Minute).Add(time.Minute)
	}
	return w.At
}
