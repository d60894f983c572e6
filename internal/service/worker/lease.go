package worker

import (
	"time"

	"bide/internal/ledger"
	"bide/internal/service/worker/trial"
)

// lease is one worker's side of the lease in a run's header.
type lease struct {
	workers *Workers
	worker  uint64
	// everHeld says that this worker has at some time held it.
	everHeld bool
	// pass is the worker's place among the process's trials (see package trial). It is nil for a
	// worker that has its process to itself, as a Lambda function has.
	pass *trial.Pass
}

func (l *lease) held(header *ledger.Run) bool { return header.Lease.Worker == l.worker }

// renewAt is half-way through the lease.
func (l *lease) renewAt(header *ledger.Run) time.Time {
	return header.Lease.Until.Add(-l.workers.config.Lease / 2)
}

// keep takes the lease, or renews it if it is time, and says whether that changed the header.
func (l *lease) keep(header *ledger.Run, now time.Time) (changed bool) {
	if l.held(header) && now.Before(l.renewAt(header)) {
		return false
	}
	l.claim(header, now)
	return true
}

// claim takes or renews the lease. The run is due by its end, so that it is found if this worker dies.
func (l *lease) claim(header *ledger.Run, now time.Time) {
	renewal := l.held(header)
	header.Lease = ledger.Lease{Worker: l.worker, Until: now.Add(l.workers.config.Lease)}
	// A first claim leaves an earlier due time as it is, which saves a write to the due index.
	if renewal || header.Due.IsZero() || header.Due.After(header.Lease.Until) {
		header.Due = header.Lease.Until
	}
	header.MarkRunning()
	l.everHeld = true
}

// stuck says whether the run has made no progress since it was last taken over.
func stuck(header *ledger.Run) bool {
	return header.Takeovers > 0 && header.TakenOverAt == header.State.Entries
}

// easeTrial notes in the header that the trial's time is up, and says whether that changed it.
// Others go on only after the commit, or a crash of theirs could count against this run.
func (l *lease) easeTrial(header *ledger.Run, now time.Time) (changed bool) {
	if l.pass == nil || !stuck(header) {
		return false
	}
	left := l.pass.Left(now)
	if left >= header.Trial {
		return false
	}
	header.Trial = left
	return true
}

// followTrial lets others go on as far as the stored run allows, and returns when the trial next changes, or zero.
func (l *lease) followTrial(run *loadedRun) time.Time {
	if l.pass == nil || run == nil || !l.held(run.header) {
		return time.Time{}
	}
	if !stuck(run.header) {
		return l.pass.Lower(ledger.NoTrial)
	}
	return l.pass.Lower(run.header.Trial)
}
