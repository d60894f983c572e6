package chaos

import (
	"time"

	"bide/internal/apitypes"
)

// order is one piece of work that somebody asked for. A restart works on the same
// order as the run before it, and so do their children at the same step.
type order struct {
	name string
	// root is the order that led to this one by calls. first is the id of its first run.
	root  *order
	first string
	// heard has the index of the event that each wait consumed, and consumed how many of each key's are behind it.
	heard    map[string]int
	consumed map[string]int
	// usedUp is, in a root, consumed for all the orders that it led to.
	usedUp       map[string]int
	calledBackAt map[string]time.Time
	// timedOutIn has the first run in which each wait timed out.
	timedOutIn map[string]string
}

// orderOf names a run's order by how it came about. Two reruns of one run get the same name, as do
// a rerun of an awaited child and the child of its parent's rerun, so the provider sees those pay twice.
func (x *witness) orderOf(id string) *order {
	run := x.runs[id]
	if run.order != nil {
		return run.order
	}
	name, parent := id, run.header.Parent
	var root *order
	switch run.header.Source {
	case apitypes.FromRestart:
		name = x.orderOf(parent).name
	case apitypes.FromRerun:
		name = x.rerunName(parent)
	case apitypes.FromCall:
		name, root = x.orderOf(parent).name+"/"+x.calledAt[id], x.orderOf(parent).root
	}
	if x.orders[name] == nil {
		o := &order{name: name, root: root, first: id, heard: map[string]int{}, consumed: map[string]int{}, usedUp: map[string]int{}, calledBackAt: map[string]time.Time{}}
		o.timedOutIn = map[string]string{}
		if root == nil {
			o.root = o
		}
		x.orders[name] = o
	}
	run.order = x.orders[name]
	return run.order
}

func (x *witness) rerunName(id string) string {
	if header := x.runs[id].header; header.AwaitedAt != "" {
		return x.rerunName(header.Parent) + "/" + header.AwaitedAt
	}
	return x.orderOf(id).name + " again"
}
