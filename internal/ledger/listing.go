package ledger

import (
	"bide/internal/core/engine"
	"bide/internal/seam/store"
)

// The listing indexes. Those by status are sparse, so that claiming a new run and ending it well changes neither.
const (
	All              store.Index = 0
	ByOwner          store.Index = 1
	ByStatus         store.Index = 2
	ByOwnerAndStatus store.Index = 3
)

// RecordsGroup lists records in the index All. Followed by "/" and a type, it lists those of that type in ByOwner.
const RecordsGroup = "records"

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
