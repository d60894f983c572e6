package engine

import (
	"cmp"

	"bide/internal/core/workflow"
)

// containers opens the branches of branch and parallel steps, and ends every kind of container once its branches have ended.
type containers struct {
	draft     *draft
	tree      *tree
	past      *past
	evaluator *evaluator
	settler   *settler
	races     *races
	loops     *loops
}

// beginCases enters the first case of a branch step whose condition holds.
func (c *containers) beginCases(b *Branch, cases []workflow.Case) {
	// Behind a shut gate only the cases that handle it count, unless the step as a whole does.
	onlyHandlers := b.Shut != nil && !b.Shut.handledBy(b.step().If)
	if index, taken := c.past.caseTaken(b, cases); taken && !onlyHandlers {
		c.enterCase(b, index)
		return
	}
	// The cases share one scope, and so one budget.
	s := c.evaluator.decidingScope(b)
	for index, candidate := range cases {
		if onlyHandlers && !b.Shut.handledBy(candidate.If) {
			continue
		}
		if c.settler.skipIfBlocked(b, candidate.If.Relies) {
			return
		}
		holds, err := caseHolds(s, candidate)
		if err != nil {
			c.settler.failOnExpression(b, err)
			return
		}
		if holds {
			c.enterCase(b, index)
			return
		}
	}
	if onlyHandlers {
		c.settler.skipBehindGate(b)
	} else {
		c.settler.succeed(b, nil, nil)
	}
}

func caseHolds(s *scope, c workflow.Case) (bool, error) {
	if c.If.Expression == nil {
		return true, nil
	}
	return c.If.Expression.Holds(s)
}

func (c *containers) enterCase(b *Branch, index int) {
	if failure := c.tree.openContainer(b, 1); failure != nil {
		c.settler.failUnstarted(b, failure)
		return
	}
	c.tree.open(b, index)
}

func (c *containers) beginParallel(b *Branch, parallel *workflow.Parallel) {
	if failure := c.tree.openContainer(b, len(parallel.Branches)); failure != nil {
		c.settler.failUnstarted(b, failure)
		return
	}
	if parallel.First && (c.races.reopenIfWon(b, parallel) || c.races.repeatIfWon(b, parallel)) {
		return
	}
	for index := range parallel.Branches {
		c.tree.open(b, index)
	}
}

// closeBranch tells a container that one of its branches has ended.
func (c *containers) closeBranch(ended *Branch) {
	b := ended.parent
	container := b.container()
	container.absorb(ended)
	c.draft.touch(b)
	c.draft.discard(ended)

	if isRace(b.step()) {
		c.races.branchEnded(b, ended)
	} else if loop, ok := b.step().Action.(*workflow.Loop); ok {
		c.loops.itemEnded(b, loop, ended)
	}
	// The race or the loop may have ended the step, or opened another branch.
	if b.Open != nil && container.Open == 0 {
		c.end(b)
	}
}

// absorb keeps what the container needs to know of a branch that has ended.
func (c *OpenContainer) absorb(ended *Branch) {
	c.Open--
	c.Fault = cmp.Or(c.Fault, ended.Fault)
	c.Cut = c.Cut || ended.Cut || !ended.atEnd()
	c.Anew = c.Anew || ended.Anew
	c.Shut = c.Shut.and(ended.Shut)
}

// end ends a container that has no branch left.
func (c *containers) end(b *Branch) {
	container := b.container()
	switch {
	case container.Fault != nil:
		if container.Halted {
			c.settler.blockInside(b)
		}
		c.settler.failFor(b, container.Fault, verdict{failure: innerFailure(container.Fault)})
	case container.Cut:
		c.settler.cutOff(b)
	case container.BlockedBy != "" && container.Loop == nil:
		// It is a race that no branch could win.
		c.settler.settle(b, verdict{status: Skipped, blockedBy: container.BlockedBy})
	default:
		c.settler.settle(b, verdict{status: Succeeded, blockedBy: container.BlockedBy})
	}
}
