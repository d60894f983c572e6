package engine

import (
	"slices"

	"bide/internal/base/value"
)

// An entry is closed at these sizes, so that reading one step's data stays cheap.
const (
	maxEntryLines = 100
	maxEntryBytes = 48 << 10
)

// maxEntryWork closes an entry after about a quarter of a second in expressions. Time passes
// only between entries, and only then are max_runtime, a cancel and the lease seen to.
const maxEntryWork = 250_000_000

// Changes is what must be stored, and then done, since the last call of Take.
type Changes struct {
	// Entry is nil if there is nothing to add to the journal. Otherwise the caller must put it as number
	// State.Entries-1, and only if that is free. It shares memory with the state, so the caller must
	// encode it before it calls the run again.
	Entry *Entry
	// Pages must be stored no later than the entry, which may refer to them.
	Pages []Page
	// Reply is the answer for the caller of a sync webhook. It must be stored with the entry, since no
	// later worker is given it again.
	Reply *Reply
	// Start lists the attempts to make. The caller must start none of them until all the rest is stored.
	Start []*Attempt
}

// Reply is what a respond step gives.
type Reply struct {
	Status int
	// Body is JSON, or nil.
	Body []byte
}

// draft collects the next Changes. Whoever changes the state tells the draft, so that the entry repeats the change.
type draft struct {
	state  *State
	failed *firstError

	entry Entry
	pages []Page
	reply *Reply
	// bytes and work are what has gone into the entry so far.
	bytes, work int
	// changed says that the state differs from what is stored, and fenced that an entry is wanted even if it does not.
	changed, fenced bool
}

// touch notes that the branch has changed, or will before the next take.
func (d *draft) touch(b *Branch) {
	b.changed = true
	d.changed = true
}

// discard removes a branch from the state.
func (d *draft) discard(b *Branch) {
	d.state.remove(b.ID)
	d.entry.Closed = append(d.entry.Closed, b.ID)
	d.changed = true
}

// end notes how the run has ended.
func (d *draft) end(ending *Ending) {
	d.state.Totals.Ending = ending
	d.changed = true
}

// owe adds an effect to the outbox.
func (d *draft) owe(effect Effect) {
	d.state.Totals.Outbox = append(d.state.Totals.Outbox, effect)
	d.changed = true
}

// noteResult gives a step's result to the branch that holds it for later steps.
func (d *draft) noteResult(owner *Branch, id string, result Result) {
	owner.note(id, result)
	d.entry.Results = append(d.entry.Results, NotedResult{Branch: owner.ID, Step: id, Result: result})
}

// nextLine returns where in the journal the next line will be.
func (d *draft) nextLine() (entry, line int) { return d.state.Entries, len(d.entry.Lines) }

// addLine adds a line of history, and returns the result that points to it.
func (d *draft) addLine(line *Line) Result {
	result := line.result(d.nextLine())
	d.entry.Lines = append(d.entry.Lines, *line)
	d.count(line.size())
	d.changed = true
	return result
}

// addPage adds a page, in place of an earlier form of it that has not been taken.
func (d *draft) addPage(page Page) {
	d.pages = slices.DeleteFunc(d.pages, func(other Page) bool {
		return other.List == page.List && other.Number == page.Number
	})
	d.pages = append(d.pages, page)
}

// count holds stored data against the limits of the entry and of the run.
func (d *draft) count(bytes int) {
	d.bytes += bytes
	d.state.Totals.Bytes += bytes
}

// spend holds the work of an expression against the limit of the entry.
func (d *draft) spend(work int) { d.work += work }

// answer sets the reply, unless the entry has one already.
func (d *draft) answer(reply *Reply) {
	if d.reply == nil {
		d.reply = reply
	}
}

func (d *draft) fence() { d.fenced = true }

// coverBySnapshot notes that the whole state is stored, so that a change to it needs no entry.
func (d *draft) coverBySnapshot() { d.changed = false }

func (d *draft) full() bool {
	return len(d.entry.Lines) >= maxEntryLines || d.bytes >= maxEntryBytes || d.work >= maxEntryWork
}

// encode returns data as the JSON to store, or nil for none.
func (d *draft) encode(data any) []byte {
	if data == nil {
		return nil
	}
	encoded, err := value.Encode(data)
	d.failed.keep(err)
	return encoded
}

// take returns the changes, and begins the next ones.
func (d *draft) take() Changes {
	changes := Changes{Pages: d.pages, Reply: d.reply}
	entry := d.entry
	for _, b := range d.state.Branches {
		if b.changed {
			b.changed = false
			entry.Branches = append(entry.Branches, b.withoutResults())
		}
		if b.attempting() && !b.Open.attempt.taken {
			b.Open.attempt.taken = true
			changes.Start = append(changes.Start, b.Open.attempt)
		}
	}
	if len(entry.Lines) > 0 || d.changed || d.fenced {
		entry.Totals = d.state.Totals
		changes.Entry = &entry
		d.state.Entries++
	}
	*d = draft{state: d.state, failed: d.failed}
	return changes
}

// outbox returns the effects that are owed, oldest first.
func (d *draft) outbox() []Effect { return d.state.Totals.Outbox }
