package engine

import "bide/internal/core/workflow"

// PanicFailure is the failure of a step on which Bide itself has panicked. It says nothing of the cause, which may hold data.
func PanicFailure() *Failure {
	return &Failure{Code: "internal", Message: "met a fault in Bide itself; the server's log has the details"}
}

// blame makes a panic fail its own step and no other. It knows which step is being worked on. After
// a panic the caller asks for that, loads the run anew, and names the step among the broken ones.
type blame struct {
	totals  *Totals
	clock   *clock
	settler *settler

	// step is nil between steps. Its path is only worked out after a panic.
	step   *workflow.Step
	branch *Branch
	broken map[string]bool
}

// enter notes that the branch's step is being worked on. If the step is broken, it fails it and returns false.
func (l *blame) enter(b *Branch) bool {
	l.step = b.step()
	l.branch = b
	if len(l.broken) == 0 || !l.broken[b.path()] {
		return true
	}
	if b.Open == nil {
		b.Open = &OpenStep{Status: Pending, StartedAt: l.clock.now}
		l.totals.Steps++
	}
	l.settler.failUnstarted(b, PanicFailure())
	return false
}

// leave notes that no step is being worked on.
func (l *blame) leave() {
	l.step = nil
	l.branch = nil
}

func (l *blame) path() string {
	if l.step == nil {
		return ""
	}
	return l.branch.pathOf(l.step)
}
