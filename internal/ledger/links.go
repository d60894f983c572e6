package ledger

import "bide/internal/seam/store"

// LinksKey is that of the installation's Links.
var LinksKey = store.Key{Partition: "links", Sort: Head}

// Links is how far stored runs have been searched, newest first, for reruns and restarts
// whose predecessors do not name them. Earlier versions of Bide stored only the link back.
type Links struct {
	// After is the oldest run that has been looked at.
	After string `cbor:"1,keyasint,omitempty"`
	Done  bool   `cbor:"2,keyasint,omitempty"`
	// Job is the one that finishes the search, once there is one.
	Job string `cbor:"3,keyasint,omitempty"`
}

// Cover says whether the run's Successor can be relied on. A successor is newer than the run that it repeats,
// so once the search has come down to a run, it has seen any successor of that run.
func (l *Links) Cover(run string) bool {
	reached := l.After != "" && l.After <= run
	return l.Done || reached
}
