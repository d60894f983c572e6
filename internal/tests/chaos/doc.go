// Package chaos is the fault simulation, and has only tests. It plays generated
// workflows on the real service and store while workers crash, stall and race,
// commits fail, and wakes come early, late, twice or never.
//
// A seed is a world: one queue of moves, made one at a time on one goroutine. The
// generator, the outsiders who call Bide, the provider that Bide calls and the witness
// are the same in every world. The host, which runs the service, is one of three:
//
//   - stepped drives each run's work itself and starts no goroutine, so a seed replays exactly.
//   - server is `bide serve`: the real driver and the local waker, in one process that has the store to itself.
//   - functions is AWS: the real driver in a process for each wake, with leases, deadlines and the sweep.
//
// The last two run in a testing/synctest bubble, where each call to the store or to the
// outside world waits for its move. The seed decides the order of those moves. It does not decide
// which of a select's ready cases wins, or how long a conflict is waited out, so a replay may differ.
// Time stands still in a bubble while a goroutine waits for a mutex, so code that holds one across a store call hangs there.
package chaos
