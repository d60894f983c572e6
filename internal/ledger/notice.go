package ledger

import (
	"fmt"
	"time"

	"bide/internal/core/workflow"
	"bide/internal/seam/store"
)

// Incident is one run's failure, success or retrying.
type Incident struct {
	Run    string `cbor:"1,keyasint"`
	Step   string `cbor:"2,keyasint,omitempty"`
	Reason string `cbor:"3,keyasint,omitempty"`
}

// Notice is a notification that has not yet reached all its recipients.
type Notice struct {
	Workflow string            `cbor:"1,keyasint"`
	On       workflow.Occasion `cbor:"2,keyasint"`
	// Count is how many incidents it stands for, of which Latest is the last.
	Count      int         `cbor:"3,keyasint"`
	Latest     Incident    `cbor:"4,keyasint"`
	At         time.Time   `cbor:"5,keyasint"`
	Recipients []Recipient `cbor:"6,keyasint"`
	Attempts   int         `cbor:"7,keyasint,omitempty"`
	Timer      Timer       `cbor:"8,keyasint,omitzero"`
}

// Recipient is an entry of a notify list, as it was written.
type Recipient struct {
	Channel string `cbor:"1,keyasint"`
	Address string `cbor:"2,keyasint"`
}

// DigestWindow exists while a workflow's incidents are gathered for a digest.
type DigestWindow struct {
	Timer Timer `cbor:"1,keyasint"`
	// Count and Latest cover the markers that have been taken in so far.
	Count    int      `cbor:"2,keyasint,omitempty"`
	Latest   Incident `cbor:"3,keyasint,omitzero"`
	LatestID string   `cbor:"4,keyasint,omitempty"`
}

// NoticeKey is that of a notice.
func NoticeKey(id string) store.Key { return store.Key{Partition: NoticeKind + "/" + id, Sort: Head} }

// DigestWindowKey is that of the window for one occasion of a workflow.
func DigestWindowKey(name string, on workflow.Occasion) store.Key {
	return store.Key{Partition: fmt.Sprintf("%s/%s/%s", DigestKind, name, on), Sort: Head}
}

// MarkerPartition is one shard of the incidents in a window.
func MarkerPartition(name string, on workflow.Occasion, shard int) string {
	return fmt.Sprintf("%s/%s/%s/%d", MarkerKind, name, on, shard)
}
