package ledger

import (
	"bide/internal/core/engine"
	"bide/internal/seam/store"
)

// The listing indexes. Those by status are sparse, so that claiming a new run and ending it well changes neither.
const (
	All store.Index = iota
	ByOwner
	ByStatus
	ByOwnerAndStatus
)

// listed says whether the run is in the indexes by status. One that is only waiting for a worker is not.
func (r *Run) listed() bool {
	if r.Status == engine.Queued {
		return r.Stage == Debouncing || r.Stage == InPaceQueue || r.Stage == InSlotQueue || r.Stage == InThrottleQueue
	}
	return r.Status != engine.Running && r.Status != engine.Succeeded
}

// RunGroup returns the index and group that list runs. Either filter may be empty.
func RunGroup(workflow string, status engine.Status) (store.Index, string) {
	switch {
	case workflow == "" && status == "":
		return All, "runs"
	case status == "":
		return ByOwner, "runs/" + workflow
	case workflow == "":
		return ByStatus, string(status)
	}
	return ByOwnerAndStatus, workflow + "/" + string(status)
}
