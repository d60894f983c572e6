package engine

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"bide/internal/base/value"
	"bide/internal/core/workflow"
)

// A page of a loop's list aims at pageBytes, and has at most pageItems.
const (
	pageBytes = 32 << 10
	pageItems = 100
)

func (r *Run) beginLoop(b *Branch, loop *workflow.Loop, before EarlierStep) {
	progress := &Loop{FirstEntry: r.state.Entries}
	if before.Loop != nil && (before.Loop.List != "") == (loop.Over != nil) && r.progressed(b, b.step()) {
		// What succeeded before a resume is known by its index, so the list must stay the same.
		*progress = *before.Loop
		progress.Started = 0
	} else if loop.Over != nil && !r.list(b, loop, progress) {
		return
	}
	width := 1
	if loop.Over != nil {
		width = min(loop.Concurrency, progress.Items)
	}
	if !r.openLanes(b, max(width, 1)) {
		return
	}
	b.Open.Lanes.Loop = progress
	for range width {
		r.openItem(b, Result{})
	}
	if width == 0 {
		r.succeed(b, nil, nil)
	}
}

// list evaluates `over`, and stores its items.
func (r *Run) list(b *Branch, loop *workflow.Loop, progress *Loop) bool {
	over, err := loop.Over.Value(r.deciding(b))
	items, isList := over.([]any)
	if err == nil && !isList {
		err = fmt.Errorf("over must be a list, but is %s", value.Kind(over))
	}
	if r.failedOn(b, err) {
		return false
	}
	if len(items) > workflow.MaxLoopItems {
		r.fail(b, nil, &Failure{Code: "limit", Message: fmt.Sprintf("has %d items, past a loop's limit of 10,000", len(items))})
		return false
	}
	size, err := value.Size(over)
	_ = r.check(err)
	r.state.Totals.Bytes += size
	// The name is random, so that a stale worker cannot overwrite the list with another.
	progress.List = strconv.FormatInt(int64(r.env.Random()*math.MaxInt64), 36)
	progress.Items, progress.items = len(items), items
	progress.PageSize = min(max(pageBytes*len(items)/max(size, 1), 1), pageItems)
	for first := 0; first < len(items); first += progress.PageSize {
		page := items[first:min(first+progress.PageSize, len(items))]
		r.changes.Pages = append(r.changes.Pages, Page{List: progress.List, Number: first / progress.PageSize, Items: r.encode(page)})
	}
	r.storeListCredentials(progress)
	r.entrySize += size
	return true
}

func (r *Run) openItem(b *Branch, previous Result) {
	progress := b.Open.Lanes.Loop
	r.open(b, progress.Started).Previous = previous
	progress.Started++
}

// nextItem starts the item after one that has ended, if there is to be one. A failure is the loop's own.
func (r *Run) nextItem(b *Branch, loop *workflow.Loop, ended *Branch, halted bool) *Failure {
	lanes := b.Open.Lanes
	more := lanes.Loop.Started < lanes.Loop.Items
	if loop.Over == nil {
		// Each pass comes after the one before, so it lies behind that one's gates.
		if ended.Shut != nil && !ended.Shut.handledBy(loop.Until) {
			return nil
		}
		s := r.scope(ended)
		s.previous = &ended.Last
		if culprit := s.unreliable(loop.Until.Relies); halted || culprit != "" {
			if lanes.Cut = lanes.Cut || halted; !halted && !r.env.Workflow.ByID[culprit].Within(b.step()) {
				ended.BlockedBy = culprit
				r.blockLanes(b, culprit)
			}
			lanes.BlockedBy = cmp.Or(lanes.BlockedBy, ended.BlockedBy)
			if shut := r.ownShut(b); shut != nil && !halted {
				shut.Causes = ended.addCauses(shut.Causes, []workflow.Reliance{loop.Until.Relies})
				lanes.Shut = lanes.Shut.and(shut)
				lanes.Fault = cmp.Or(lanes.Fault, shut.fault())
			}
			return nil
		}
		done, decided := r.passDecidedBefore(b, ended)
		if !decided {
			var err error
			if done, err = loop.Until.Expression.Holds(s); err != nil {
				return expressionFailure(fmt.Errorf("until: %w", err))
			}
		}
		if more = !done; more && lanes.Loop.Started >= loop.Max {
			return &Failure{Code: "loop_max", Message: fmt.Sprintf("ran its max of %d times, and its until still does not hold", loop.Max)}
		}
	}
	if more && halted {
		lanes.Cut = true
	} else if more {
		r.openItem(b, ended.Last)
	}
	return nil
}

func (r *Run) item(b *Branch) (any, error) {
	loop := b.parent.Open.Lanes.Loop
	if b.Lane < loop.firstItem || b.Lane >= loop.firstItem+len(loop.items) {
		number := b.Lane / loop.PageSize
		items, err := r.env.Archive.Page(loop.List, number)
		if err != nil {
			return nil, r.check(err)
		}
		if err := r.recallListCredentials(loop, number, items); err != nil {
			return nil, err
		}
		loop.items, loop.firstItem = items, number*loop.PageSize
	}
	return loop.items[b.Lane-loop.firstItem], nil
}

// assemble builds a loop's output from the records of its items' last steps.
func (r *Run) assemble(record *Line, entry int) (any, error) {
	id, _ := SplitPath(record.Path)
	outputs := make([]any, record.Loop.Started)
	step, known := r.env.Workflow.ByID[id]
	if !known || step.Kind != "loop" {
		return outputs, nil
	}
	last := workflow.Last(step.Action.(*workflow.Loop).Steps)
	prefix, room := last.ID+indicesOf(record.Path)+".", value.MaxSize
	var tooLarge error
	err := r.scan(record.Loop.FirstEntry, entry+1, func(number int, e *Entry) error {
		for i := range e.Lines {
			item := &e.Lines[i]
			digits, isLast := strings.CutPrefix(item.Path, prefix)
			if item.Status != Succeeded || !isLast {
				continue
			}
			index, err := strconv.Atoi(digits)
			if err != nil || index >= len(outputs) {
				continue
			}
			if outputs[index], tooLarge = r.data(item, number); tooLarge != nil {
				return tooLarge
			}
			size, _ := value.Size(outputs[index])
			if room -= size; room < 0 {
				tooLarge = fmt.Errorf("the output of loop %s: %w", id, value.ErrTooLarge)
				return tooLarge
			}
		}
		return nil
	})
	if tooLarge != nil {
		return nil, tooLarge
	}
	return outputs, r.check(err)
}
