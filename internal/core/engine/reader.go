package engine

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"bide/internal/base/value"
	"bide/internal/core/calendar"
	"bide/internal/core/engine/credentials"
	"bide/internal/core/workflow"
)

// firstError keeps the first error of the archive or the room. Such an error is no fault of the step
// that meets it. The step may fail in memory, but Advance and Err return the error, and so that is never stored.
type firstError struct{ err error }

func (f *firstError) keep(err error) {
	if f.err == nil {
		f.err = err
	}
}

// note keeps the error and returns it.
func (f *firstError) note(err error) error {
	f.keep(err)
	return err
}

var errLineMissing = errors.New("the run's journal lacks a step's line")

// reader reads the run's data when an expression reaches it, and keeps what it has decoded in the branches.
type reader struct {
	workflow    *workflow.Workflow
	archive     Archive
	state       *State
	draft       *draft
	credentials *credentials.Tracker
	capacity    *capacity
	failed      *firstError
}

func (r *reader) trigger() (any, error) {
	trigger, err := r.archive.Trigger()
	return trigger, r.failed.note(err)
}

// calendar returns nil if there is none of that name.
func (r *reader) calendar(name string) (*calendar.Calendar, error) {
	days, err := r.archive.Calendar(name)
	return days, r.failed.note(err)
}

// item returns the item of a loop's list that the branch is for.
func (r *reader) item(b *Branch) (any, error) {
	loop := b.parent.loop()
	index := b.Index
	if index < loop.firstItem || index >= loop.firstItem+len(loop.items) {
		if err := r.turnToPage(loop, index/loop.PageSize); err != nil {
			return nil, err
		}
	}
	return loop.items[index-loop.firstItem], nil
}

func (r *reader) turnToPage(loop *Loop, number int) error {
	items, err := r.archive.Page(loop.List, number)
	if err != nil {
		return r.failed.note(err)
	}
	if !loop.Hidden {
		r.credentials.RecallNamed(items)
	} else if err := r.credentials.RecallBeside(loop.List, number); err != nil {
		return err
	}
	loop.items = items
	loop.firstItem = number * loop.PageSize
	return nil
}

// stepData returns the output or error of a step whose result the branch holds.
func (r *reader) stepData(holder *Branch, id string) (any, error) {
	if data, known := holder.values[id]; known {
		return data, nil
	}
	data, err := r.load(holder.Results[id])
	if err != nil {
		return nil, err
	}
	holder.remember(id, data)
	return data, nil
}

// output returns a result's output, which is nil unless the step succeeded.
func (r *reader) output(result Result) (any, error) {
	if result.Status != Succeeded {
		return nil, nil
	}
	return r.load(result)
}

// load returns a result's output or error. Only what is stored may go through the archive's cache.
func (r *reader) load(result Result) (any, error) {
	if result.Entry == r.state.Entries {
		return r.readResult(result)
	}
	return r.archive.Value(result, func() (any, error) { return r.readResult(result) })
}

func (r *reader) readResult(result Result) (any, error) {
	var line *Line
	err := r.scan(result.Entry, result.Entry+1, func(_ int, e *Entry) error {
		if result.Line < len(e.Lines) {
			line = &e.Lines[result.Line]
		}
		return nil
	})
	if err != nil {
		return nil, r.failed.note(err)
	}
	if line == nil {
		return nil, r.failed.note(errLineMissing)
	}
	return r.lineData(line, result.Entry)
}

// lineData returns the output or error of a line in that entry.
func (r *reader) lineData(line *Line, entry int) (any, error) {
	if line.Loop != nil && line.Status == Succeeded {
		return r.loopOutput(line, entry)
	}
	encoded := line.Data()
	if encoded == nil {
		return nil, nil
	}
	if err := r.capacity.hold(encoded); err != nil {
		return nil, err
	}
	data, err := value.Load(encoded)
	return data, r.failed.note(err)
}

// loopOutput builds a loop's output, which is never stored, from the lines of its items' last steps.
func (r *reader) loopOutput(loopLine *Line, entry int) (any, error) {
	id, _ := SplitPath(loopLine.Path)
	outputs := make([]any, loopLine.Loop.Started)
	step := r.workflow.ByID[id]
	if step == nil || !isLoop(step) {
		// The run has moved to a version without this loop.
		return outputs, nil
	}
	last := workflow.Last(listsOf(step)[0])
	prefix := last.ID + indicesOf(loopLine.Path) + "."

	total := 0
	// itemErr is kept apart from the archive's error, since an output that is too large is the step's own fault.
	var itemErr error
	err := r.scan(loopLine.Loop.FirstEntry, entry+1, func(number int, e *Entry) error {
		for i := range e.Lines {
			line := &e.Lines[i]
			index, isLast := itemIndex(line.Path, prefix)
			if !isLast || line.Status != Succeeded || index >= len(outputs) {
				continue
			}
			outputs[index], itemErr = r.lineData(line, number)
			if itemErr != nil {
				return itemErr
			}
			size, _ := value.Size(outputs[index])
			total += size
			if total > value.MaxSize {
				itemErr = fmt.Errorf("the output of loop %s: %w", id, value.ErrTooLarge)
				return itemErr
			}
		}
		return nil
	})
	if itemErr != nil {
		return nil, itemErr
	}
	return outputs, r.failed.note(err)
}

// itemIndex returns the index of a path that is the prefix and one index more.
func itemIndex(path, prefix string) (int, bool) {
	digits, found := strings.CutPrefix(path, prefix)
	if !found {
		return 0, false
	}
	index, err := strconv.Atoi(digits)
	return index, err == nil
}

// scan is Archive.Scan under today's ids of steps, and with the entry that is not stored yet.
func (r *reader) scan(from, to int, visit func(int, *Entry) error) error {
	stored := min(to, r.state.Entries)
	if from < stored {
		if err := r.archive.Scan(from, stored, r.state.Renamings.Before(visit)); err != nil {
			return err
		}
	}
	if to > r.state.Entries {
		return visit(r.state.Entries, &r.draft.entry)
	}
	return nil
}

// forget drops all that has been decoded.
func (r *reader) forget() {
	for _, b := range r.state.Branches {
		b.values = nil
		if loop := b.loop(); loop != nil {
			loop.items = nil
		}
	}
}
