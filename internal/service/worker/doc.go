// Package worker moves runs on. It loads a run, lets the engine decide, stores what was decided, and only then acts on it.
//
// # What must be durable before what
//
//  1. An attempt is stored as running before it is made. After a crash, the next worker then knows
//     that the call may have had its effect, and sends it again under the same key.
//  2. A result is stored before any step that follows it starts, so a step that has succeeded is never repeated.
//     The worker keeps a result until its commit succeeds, so a failed commit repeats no attempt.
//  3. A write to Bide's own data (a record, an event, a child run) shares the commit of the step's result, so it happens exactly once.
//  4. A run is stored with the time at which it is next due before a wake is asked for. A lost wake is
//     then only late, since the sweep finds the run. While a worker has the run, that time is the end of its lease at the latest.
//  5. What a run owes to others is stored in its outbox together with its cause, and leaves it in the commit that does it.
//     An ended run stays due until its outbox is empty.
//
// # Why a stale worker cannot write
//
// A run's results form a journal. Each entry has the next number, and is put only if that slot is empty.
// Whoever takes a run from a worker, by a takeover or a cancel, fills that slot in the same commit as the header.
// The old worker's next entry therefore fails, and so does any header, which is conditional on the version that it read.
// It then loads the run again, finds that the lease is not its own, and drops its results. No clock has to be
// right for this: the lease only says when another worker may try. commit.go has the three kinds of commit.
//
// A stale worker can still leave writes that need no condition, since they change no result: the pages of a list or the
// trigger data of a child that no entry names, a watcher, and the pages of a resumed run's past, which are the same whoever makes them.
//
// # The parts
//
// Workers is what a process's workers share. A Work is one worker's time with one run, and moves it on one commit at a time.
// The driver calls it in real time, and makes the attempts. The simulator and the fault simulation call it in virtual time.
package worker
