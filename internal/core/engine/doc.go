// Package engine decides what a run does next. It does no I/O, reads no clock and starts no
// goroutine, so a worker, a scenario and the fault simulation all drive the same code.
//
// # What goes in and what comes out
//
// [Load] takes a run's [State] and its [Env], and returns a [Run]. The caller tells the run what has
// happened: the time, the outcome of an attempt, news for a wait, a cancel. [Run.Advance] then does
// all that can be done without the outside world, and [Run.Take] returns the [Changes]: an [Entry]
// for the journal, pages of lists, a reply, and the attempts to make. One commit goes like this:
//
//	run.SetTime(now)
//	run.Complete(attempt, outcome) // for each attempt that has ended
//	run.NoteNews(path)             // for each wait that has news
//	for {
//		op, err := run.Advance()
//		if err != nil {
//			return err // and load the run anew
//		}
//		if op == nil || commit.HasWrites() {
//			break
//		}
//		run.Resolve(op, commit.Do(op))
//	}
//	changes := run.Take()
//	if err := run.Err(); err != nil {
//		return err
//	}
//	// Store the commit with changes.Pages and changes.Entry. Only then make changes.Start.
//
// The caller goes round again while [Run.Busy], and waits for outcomes or [Run.NextTimer] while
// [Run.Attempting]. Otherwise the run has ended, or [Run.Parking] says until when it sleeps.
//
// # What the caller must do
//
//  1. Store the changes durably before it starts any of their attempts. They say that the step is running,
//     and under which idempotency key. A worker that finds them after a crash makes the same attempt
//     again, with the same key, now() and uuid(), and never renews that key. Were the attempt sent
//     first, a crash would leave no sign that it may have had its effect.
//  2. Put each entry only if its number is free. That is what stops a worker that has lost the run,
//     and [Run.Fence] takes the next number on purpose. If there are attempts but nothing to store,
//     as after a takeover, the caller must check in some other way that the run is still its own.
//  3. Store the pages no later than their entry, and make the writes of a [StoreOp] atomic with
//     the entry that holds its result. A record is then written, and a child started, exactly once.
//  4. Carry out the effects in [Totals.Outbox], and remove each in the commit that carries it out.
//  5. Throw the Run and its State away after an error, a panic or a commit that failed, and load
//     them again. They are ahead of the store by then.
//  6. Use a Run from one goroutine at a time.
//
// # What the engine promises
//
//   - A snapshot of the state, with each later entry given to [State.Apply], is the state. Nothing
//     is evaluated on the way.
//   - An outcome or result that comes twice or too late changes nothing, and neither does a wake that comes early.
//   - A step costs the same however many came before it. The state holds where results are, and the
//     [Archive] is read only where an expression reaches it.
//   - Nothing but a handler runs behind a gate that is shut. See [Shut].
//   - A key is renewed only if every attempt under it was refused. See [KeyUse].
//   - A restart keeps the winners of races, and the timeouts that were acted on. See [Precedent].
//
// # Where things are
//
// The stored format is in state.go, journal.go and status.go. Run only hands each call to one of
// the engine's parts; parts.go lists them, each after those that it uses.
package engine
