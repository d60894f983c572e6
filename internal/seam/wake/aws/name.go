package aws

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"time"

	"bide/internal/seam/wake"
)

// The longest names that the services take.
const (
	maxExecutionName = 80
	maxScheduleName  = 64
)

// plainRunID matches an id that both services take, and that leaves room for the rest of a name.
var plainRunID = regexp.MustCompile(`^[A-Za-z0-9-]{1,32}$`)

// timerName returns WORKFLOW_RUN_CAUSE_GENERATION, with the workflow cut to
// fit. The same wake always gets the same name, which makes arming it twice
// harmless and lets it be disarmed with nothing remembered.
func timerName(w wake.Wake, limit int) string {
	label, id := w.Workflow, w.Run
	if label == "" {
		label = "item"
	}
	if !plainRunID.MatchString(id) {
		// The time is part of the digest because an item may be deleted and made again with its
		// generations starting over, while Step Functions keeps a name taken for 90 days.
		digest := sha256.Sum256(fmt.Appendf(nil, "%s\x00%s\x00%d", w.Key.Partition, w.Key.Sort, roundUp(w.At, time.Second).Unix()))
		id = fmt.Sprintf("%x", digest[:12])
	}
	unique := fmt.Sprintf("_%s_%s_%d", id, w.Cause, w.Generation)
	return label[:min(len(label), limit-len(unique))] + unique
}
