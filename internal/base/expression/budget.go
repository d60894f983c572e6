package expression

import (
	"errors"

	"bide/internal/base/value"
)

// The budget of one evaluation is counted, not timed, so that an expression fails
// or succeeds alike on every machine. A unit of work is about a nanosecond. Memory
// counts all that is built, kept or not.
const (
	maxWork   = 1_500_000_000
	maxMemory = 128 << 20
)

// maxSharedWork bounds the evaluations of one Meter. It is checked as each ends.
const maxSharedWork = 3 * maxWork

// Meter is a Scope whose evaluations also share a budget, as those of one step do.
type Meter interface {
	// Spend adds to the work that was done in the scope, and returns the sum.
	Spend(work int) int
}

// Room is a Scope whose evaluations draw on the memory of the process.
type Room interface {
	// Take returns once there is room for that many more bytes.
	Take(bytes int) error
}

// roomStep is how much an evaluation builds before it takes room for that, so that most never do.
const roomStep = 64 << 10

// What things cost in units of work.
const (
	nodeCost   = 60    // one operator, access or call
	itemCost   = 30    // looking at one item of a list
	scanCost   = 1     // searching or comparing one byte
	decodeCost = 10    // working through one byte of text, character by character
	jsonCost   = 40    // reading or writing one byte of JSON
	parseCost  = 3_000 // reading or formatting a time, a duration or a decimal
)

var (
	errTooMuchWork   = errors.New("the expression does more work than the limit allows; avoid going through a large list or text once for every item of another")
	errTooMuchMemory = errors.New("the expression builds more than the limit of 128 MB; avoid growing or copying a large value once for every item of a list")
	errSharedWork    = errors.New("the step's expressions together do more work than the limit allows; compute what they share once, in an earlier set step")
)

// An evaluation is one run of an expression, or of all those in a template.
type evaluation struct {
	scope        Scope
	work, memory int
	// metered is the part of work that the scope has been told of.
	metered int
	// roomFor is the part of memory that room has been taken for.
	roomFor  int
	patterns map[string]pattern
}

// meter charges the work so far to the budget that the evaluation shares, if any.
func (ev *evaluation) meter() error {
	meter, shares := ev.scope.(Meter)
	if !shares {
		return nil
	}
	work := min(ev.work-ev.metered, maxWork) // more was refused, and not done
	ev.metered = ev.work
	if meter.Spend(work) > maxSharedWork {
		return errSharedWork
	}
	return nil
}

// spend is called before the work is done.
func (ev *evaluation) spend(work int) error {
	ev.work += work
	if ev.work > maxWork {
		return errTooMuchWork
	}
	return nil
}

// allocate is called before the memory is taken, unless that is a few MB at most.
func (ev *evaluation) allocate(bytes int) error {
	ev.memory += bytes
	if ev.memory > maxMemory {
		return errTooMuchMemory
	}
	if ev.memory-ev.roomFor >= roomStep {
		if err := ev.takeRoom(); err != nil {
			return err
		}
	}
	return ev.spend(bytes)
}

func (ev *evaluation) takeRoom() error {
	more := ev.memory - ev.roomFor
	ev.roomFor = ev.memory
	if room, draws := ev.scope.(Room); draws {
		return room.Take(more)
	}
	return nil
}

// newText accounts for text that was just built.
func (ev *evaluation) newText(s string) (any, error) {
	if len(s) > value.MaxSize {
		return nil, value.ErrTooLarge
	}
	return s, ev.allocate(len(s))
}

// listBytes allows for each item's slot, and for a number or header that it points to.
func listBytes(items int) int {
	return 24 + 32*items
}

// objectBytes follows Go's maps, which have at least eight slots.
func objectBytes(fields int) int {
	return max(336, 80*fields)
}

// searchCost allows for a long needle that almost matches at many places.
func searchCost(haystack, needle string) int {
	return len(haystack)*scanCost + max(len(haystack)-len(needle), 0)*len(needle)/256
}

func compareCost(a, b string) int {
	return min(len(a), len(b)) * scanCost
}
