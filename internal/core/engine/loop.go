package engine

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"bide/internal/base/value"
	"bide/internal/core/engine/credentials"
	"bide/internal/core/workflow"
)

// loops opens the items of a loop over a list, and the passes of a loop with until.
type loops struct {
	workflow    *workflow.Workflow
	state       *State
	random      func() float64
	pages       *pages
	credentials *credentials.Tracker
	tree        *tree
	past        *past
	evaluator   *evaluator
	keyring     *keyring
	settler     *settler
}

func (l *loops) begin(b *Branch, loop *workflow.Loop) {
	progress, failure := l.newProgress(b, loop)
	if failure != nil {
		l.settler.failUnstarted(b, failure)
		return
	}
	width := 1
	if loop.Over != nil {
		width = min(loop.Concurrency, progress.Items)
	}
	if failure := l.tree.openContainer(b, max(width, 1)); failure != nil {
		l.settler.failUnstarted(b, failure)
		return
	}
	b.container().Loop = progress
	if width == 0 {
		l.settler.succeed(b, nil, nil)
		return
	}
	for range width {
		l.openItem(b, Result{})
	}
}

// newProgress returns the progress of a loop that has started no item.
func (l *loops) newProgress(b *Branch, loop *workflow.Loop) (*Loop, *Failure) {
	before := l.past.of(b).Loop
	sameForm := before != nil && (before.List != "") == (loop.Over != nil)
	if sameForm && (l.past.progressed(b, b.step()) || l.past.mayHaveActed(b, b.step())) {
		// An item's results and keys go by its index. In another list it could be skipped, or be sent under a second key.
		progress := *before
		progress.Started = 0
		return &progress, nil
	}
	progress := &Loop{FirstEntry: l.state.Entries}
	if loop.Over == nil {
		return progress, nil
	}
	items, failure := l.evaluateList(b, loop)
	if failure != nil {
		return nil, failure
	}
	l.storeList(progress, items)
	return progress, nil
}

func (l *loops) evaluateList(b *Branch, loop *workflow.Loop) ([]any, *Failure) {
	s := l.evaluator.decidingScope(b)
	use := l.keyring.pin(s)
	over, err := loop.Over.Value(s)
	if err != nil {
		return nil, expressionFailure(err)
	}
	b.Open.Key = use
	items, isList := over.([]any)
	if !isList {
		return nil, expressionFailure(fmt.Errorf("over must be a list, but is %s", value.Kind(over)))
	}
	if len(items) > workflow.MaxLoopItems {
		return nil, &Failure{Code: "limit", Message: fmt.Sprintf("has %d items, past a loop's limit of 10,000", len(items))}
	}
	return items, nil
}

func (l *loops) storeList(progress *Loop, items []any) {
	// The name is random, so that a stale worker cannot overwrite the list with another.
	progress.List = strconv.FormatInt(int64(l.random()*math.MaxInt64), 36)
	progress.Items = len(items)
	progress.items = items
	progress.PageSize = l.pages.writeList(progress.List, items)

	// Most lists hold no credentials, and get no pages for them.
	progress.Hidden = len(l.credentials.Masker().Found(items)) > 0
	if !progress.Hidden {
		return
	}
	number := 0
	for page := range slices.Chunk(items, progress.PageSize) {
		l.state.Totals.Bytes += l.credentials.StoreBeside(progress.List, number, page)
		number++
	}
}

func (l *loops) openItem(b *Branch, previous Result) {
	progress := b.loop()
	item := l.tree.open(b, progress.Started)
	item.Previous = previous
	progress.Started++
}

// itemEnded starts the item after one that has ended, if there is to be one.
func (l *loops) itemEnded(b *Branch, loop *workflow.Loop, ended *Branch) {
	container := b.container()
	if ended.Last.Blocked {
		container.BlockedBy = cmp.Or(container.BlockedBy, ended.BlockedBy)
	}
	if loop.Over == nil {
		l.passEnded(b, loop, ended)
		return
	}
	if container.Loop.Started >= container.Loop.Items {
		return
	}
	if l.tree.halted(ended) {
		container.Cut = true
		return
	}
	l.openItem(b, ended.Last)
}

// passEnded starts another pass of a loop with until, unless that holds or cannot be asked.
func (l *loops) passEnded(b *Branch, loop *workflow.Loop, pass *Branch) {
	// Each pass comes after the one before, so it lies behind that one's gates.
	if pass.Shut != nil && !pass.Shut.handledBy(loop.Until) {
		return
	}
	if l.tree.halted(pass) {
		container := b.container()
		container.Cut = true
		container.BlockedBy = cmp.Or(container.BlockedBy, pass.BlockedBy)
		return
	}
	if culprit := pass.undelivered(loop.Until.Relies, pass.Last); culprit != "" {
		l.stopUndecided(b, loop, pass, culprit)
		return
	}
	done, err := l.untilHolds(b, loop, pass)
	switch {
	case err != nil:
		l.fail(b, expressionFailure(fmt.Errorf("until: %w", err)))
	case done:
		// No pass is open, so the container ends.
	case b.loop().Started >= loop.Max:
		message := fmt.Sprintf("ran its max of %d times, and its until still does not hold", loop.Max)
		l.fail(b, &Failure{Code: "loop_max", Message: message})
	default:
		l.openItem(b, pass.Last)
	}
}

func (l *loops) untilHolds(b *Branch, loop *workflow.Loop, pass *Branch) (bool, error) {
	if done, known := l.past.untilGave(b, pass); known {
		return done, nil
	}
	s := l.evaluator.scope(pass)
	s.previous = &pass.Last
	return loop.Until.Expression.Holds(s)
}

// stopUndecided lets a loop end whose until relies on a step that did not deliver. If it holds a gate, it is shut.
func (l *loops) stopUndecided(b *Branch, loop *workflow.Loop, pass *Branch, culprit string) {
	container := b.container()
	if !l.workflow.ByID[culprit].Within(b.step()) {
		pass.BlockedBy = culprit
		l.settler.blockOutwards(b, culprit)
	}
	container.BlockedBy = cmp.Or(container.BlockedBy, pass.BlockedBy)

	shut := ownShut(b)
	if shut == nil {
		return
	}
	shut.Causes = addCauses(shut.Causes, pass, []workflow.Reliance{loop.Until.Relies})
	container.Shut = container.Shut.and(shut)
	container.Fault = cmp.Or(container.Fault, shut.fault())
}

// fail ends the loop with a failure of its own. If it holds a gate, it is shut.
func (l *loops) fail(b *Branch, failure *Failure) {
	container := b.container()
	container.Shut = container.Shut.and(ownShut(b))
	l.settler.fail(b, nil, failure)
}
