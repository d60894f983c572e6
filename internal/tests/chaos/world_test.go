package chaos

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/seam/store"
	"bide/internal/seam/store/pebble"
	"bide/internal/seam/task"
	"bide/internal/seam/wake"
	"bide/internal/service"
)

const (
	sweepAfter = 2 * time.Minute
	// maxMoves is far more than any generated workflow needs, so a seed that reaches it would never end.
	maxMoves = 200_000
	// nesting is how deep one move may interrupt another.
	nesting = 2
)

// world is one seed. Everything that happens is a move in one queue; a move that
// interrupts another at a store call stands for another process.
type world struct {
	ctx context.Context
	*rand.Rand
	now   time.Time
	moves []move
	depth int
	// calm turns the faults off.
	calm bool

	disk store.Store
	// files and pebble are nil if the disk is another store, whose power cannot be cut.
	files  *vfs.MemFS
	pebble *pebble.Store
	// processes has one service for each depth, so that nothing in memory is shared between those that race.
	processes [nesting + 1]*service.Service
	workers   []*worker

	// tasks is the real executor, whose requests all go to the provider.
	tasks    *task.Executor
	provider *provider

	witness *witness
	tally   tally
	err     error
}

type move struct {
	at   time.Time
	name string
	do   func()
}

// play plays one seed on the given empty store, or with nil on Pebble.
func play(ctx context.Context, seed uint64, seen tally, disk store.Store) (err error) {
	w := &world{ctx: ctx, Rand: rand.New(rand.NewPCG(seed, 0)), now: start, disk: disk, tally: seen, calm: true}
	if disk == nil {
		if err := w.mount(vfs.NewCrashableMem()); err != nil {
			return err
		}
		defer func() { err = cmp.Or(err, w.pebble.Close()) }()
	}
	for i := range w.processes {
		w.processes[i] = service.New(service.Config{
			Store: faultyStore{w}, Waker: w, Notifier: w, PublicURL: "https://bide.test", ExpireItems: seed%2 == 0,
			Now: func() time.Time { return w.now }, Entropy: rand.NewChaCha8([32]byte{byte(i), byte(seed), byte(seed >> 8)}),
		})
	}
	w.provider = newProvider(w)
	if w.tasks, err = task.New(task.Config{Transport: w.provider}); err != nil {
		return err
	}
	main, mainRules := generateMain(w.Rand)
	w.witness = newWitness(w, mainRules)
	for _, source := range []string{generateChild(w.Rand), main} {
		w.log("%s", source)
		compiled, _, err := workflow.Parse("generated", []byte(source))
		if err == nil {
			w.witness.workflows[compiled.Name] = compiled
			_, err = w.service().Apply(ctx, compiled, service.ApplyOptions{})
		}
		if err != nil {
			return err
		}
	}
	w.calm = false
	w.planOutsiders()
	w.run()
	if w.calm = true; w.err == nil {
		w.witness.verdict()
	}
	return w.err
}

func (w *world) run() {
	for count := 0; w.err == nil; count++ {
		if count == maxMoves {
			w.fail("the runs never end")
		}
		switch due := w.witness.firstDue().Add(time.Millisecond); {
		case len(w.witness.due) > 0 && (len(w.moves) == 0 || due.Add(sweepAfter).Before(w.moves[0].at)):
			w.make(move{due.Add(sweepAfter), "sweep", w.sweep})
		case len(w.moves) == 0:
			return
		case w.files != nil && w.fault(0.2):
			w.cutPower()
		default:
			w.make(w.take(0))
		}
	}
}

func (w *world) take(i int) move {
	m := w.moves[i]
	w.moves = slices.Delete(w.moves, i, i+1)
	return m
}

// make gives each move a millisecond of its own, as ids from different processes need in order to be ordered.
func (w *world) make(m move) {
	if w.now = w.now.Add(time.Millisecond); m.at.After(w.now) {
		w.now = m.at
	}
	w.log("%*s%s", 2*w.depth, "", m.name)
	m.do()
}

// interleave lets a move that is about to happen do so now, in the middle of another.
func (w *world) interleave() {
	soon := slices.IndexFunc(w.moves, func(m move) bool { return m.at.After(w.now.Add(3 * time.Second)) })
	if soon < 0 {
		soon = len(w.moves)
	}
	if soon > 0 && w.depth < nesting {
		w.depth++
		w.make(w.take(w.IntN(soon)))
		w.now = w.now.Add(time.Millisecond)
		w.depth--
	}
}

func (w *world) at(t time.Time, name string, do func()) {
	i, _ := slices.BinarySearchFunc(w.moves, t, func(m move, t time.Time) int { return cmp.Or(m.at.Compare(t), -1) })
	w.moves = slices.Insert(w.moves, i, move{t, name, do})
}

func (w *world) within(d time.Duration) time.Duration { return time.Duration(w.Int64N(int64(d))) }

// fault is true in that many cases of a hundred.
func (w *world) fault(percent float64) bool { return !w.calm && w.Float64()*100 < percent }

func (w *world) service() *service.Service { return w.processes[w.depth] }

func (w *world) saw(happening string) {
	w.tally[happening]++
	w.log("%*s(%s)", 2*w.depth+2, "", happening)
}

func (w *world) fail(format string, args ...any) { w.err = cmp.Or(w.err, fmt.Errorf(format, args...)) }

func (w *world) log(format string, args ...any) {
	if *trace {
		fmt.Printf(w.now.Format("02 15:04:05.000 ")+format+"\n", args...)
	}
}

func (w *world) sweep() {
	// An injected error leaves the item for the next sweep.
	if recovered, _ := w.service().Sweep(w.ctx, sweepAfter); recovered > 0 {
		w.saw("wake swept")
	}
}

// cutPower kills every worker, and drops every write that was not synced.
func (w *world) cutPower() {
	w.saw("power cut")
	for _, worker := range w.workers {
		worker.dead = true
	}
	w.workers = nil
	files := w.files.CrashClone(vfs.CrashCloneCfg{})
	if err := cmp.Or(w.pebble.Close(), w.mount(files)); err != nil {
		w.fail("after a power cut: %v", err)
	}
}

func (w *world) mount(files *vfs.MemFS) (err error) {
	w.pebble, err = pebble.Open(pebble.Config{Dir: "data", FS: files})
	w.files, w.disk = files, w.pebble
	return err
}

// Arm implements wake.Waker, as badly as its contract allows.
func (w *world) Arm(_ context.Context, armed wake.Wake) error {
	deliver := func(at time.Time) {
		w.at(at, fmt.Sprint("wake ", armed.Key.Partition, " ", armed.Cause), func() { w.wake(armed) })
	}
	switch {
	case w.fault(8):
		w.saw("wake lost")
	case w.fault(8):
		w.saw("wake doubled")
		deliver(armed.At)
		deliver(armed.At.Add(w.within(time.Second)))
	case w.fault(8):
		w.saw("wake late")
		deliver(armed.At.Add(w.within(10 * time.Minute)))
	case armed.At.After(w.now) && w.fault(15):
		w.saw("wake early")
		deliver(w.now.Add(w.within(armed.At.Sub(w.now))))
	default:
		deliver(armed.At)
	}
	return nil
}

// Disarm implements wake.Waker. It always comes too late.
func (w *world) Disarm(context.Context, wake.Wake) error { return nil }

// Notify implements service.Notifier.
func (w *world) Notify(_ context.Context, message workflow.Notification) *engine.Failure {
	if w.fault(20) {
		return &engine.Failure{Code: "http_status", Transient: true}
	}
	w.witness.notified[message.ID] = message.Count
	return nil
}
