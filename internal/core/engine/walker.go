package engine

import "bide/internal/core/workflow"

// walker takes a branch through its list of steps, and hands each step to the part for its kind.
type walker struct {
	tree       *tree
	settler    *settler
	blame      *blame
	starter    *starter
	instants   *instants
	tasks      *tasks
	timeWaits  *timeWaits
	watches    *watches
	storeOps   *storeOps
	loops      *loops
	containers *containers
}

// move takes a ready branch one move further. It returns a StoreOp if the move needs one.
func (w *walker) move(b *Branch) *StoreOp {
	if b.Open == nil && (b.atEnd() || w.tree.halted(b)) {
		w.blame.leave()
		w.close(b)
		return nil
	}
	if !w.blame.enter(b) {
		return nil
	}
	if b.Open == nil {
		w.begin(b)
		return nil
	}
	return w.carryOn(b)
}

// begin starts the branch's next step, if it is to run. A task or a store operation is left pending for the next move.
func (w *walker) begin(b *Branch) {
	if !w.starter.start(b) {
		return
	}
	switch action := b.step().Action.(type) {
	case *workflow.Set:
		w.instants.set(b, action)
	case *workflow.End:
		w.instants.end(b, action)
	case *workflow.Respond:
		w.instants.respond(b, action)
	case *workflow.Wait:
		if waitsForTime(action) {
			w.timeWaits.begin(b, action)
		} else {
			w.watches.begin(b, action)
		}
	case *workflow.Branch:
		w.containers.beginCases(b, action.Cases)
	case *workflow.Parallel:
		w.containers.beginParallel(b, action)
	case *workflow.Loop:
		w.loops.begin(b, action)
	}
}

// carryOn works on a step that is open already.
func (w *walker) carryOn(b *Branch) *StoreOp {
	if b.Open.Watch != nil {
		return w.watches.look(b)
	}
	switch action := b.step().Action.(type) {
	case workflow.Task:
		w.tasks.work(b, action)
	case *workflow.Wait:
		w.timeWaits.timeCame(b, action)
	default:
		return w.storeOps.prepare(b)
	}
	return nil
}

// close ends a branch that has nothing more to run.
func (w *walker) close(b *Branch) {
	if b.parent == nil {
		w.settler.finishAfterLastStep(b)
	} else {
		w.containers.closeBranch(b)
	}
}
