package chaos

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/seam/task"
	"bide/internal/service"
)

// maxMoves is far more than any generated workflow needs, so a seed that reaches it would never end.
const maxMoves = 200_000

// world is one seed. Everything that happens is a move in one queue, and only moves may touch the world.
type world struct {
	ctx  context.Context
	seed uint64
	*rand.Rand
	now   time.Time
	moves []move
	// calm turns the faults off.
	calm bool

	host host
	disk *disk
	// processes counts the services that were made, so that each has random numbers of its own.
	processes uint64
	// tasks is the real executor, whose requests all go to the provider.
	tasks    *task.Executor
	provider *provider

	witness *witness
	tally   tally
	// sources and history explain a failure: the generated workflows, and what happened to them.
	sources, history []string
	err              error
}

type move struct {
	at   time.Time
	name string
	do   func()
}

// host runs the service in a world.
type host interface {
	// request makes an outsider's call, and then passes its error to answered, in this move or a later one.
	request(name string, do call, answered func(error))
	// next lets the next thing happen, and returns false if nothing is left.
	next() bool
}

// call uses the service. It may run on a goroutine of its own, so it must not touch the world.
type call func(context.Context, *service.Service) error

func newWorld(ctx context.Context, seed uint64, seen tally) *world {
	w := &world{ctx: ctx, seed: seed, Rand: rand.New(rand.NewPCG(seed, 0)), now: start, tally: seen, calm: true}
	w.provider = newProvider(w)
	w.witness = newWitness(w)
	w.tasks, w.err = task.New(task.Config{Transport: w.provider})
	return w
}

// play generates the workflows, makes every move, and gives the verdict.
func (w *world) play(on host) {
	w.host = on
	w.sources, w.witness.rules = generate(w.Rand)
	w.apply(w.sources)
	for count := 0; w.err == nil && on.next(); count++ {
		if count == maxMoves {
			w.fail("the runs never end")
		}
	}
	if w.err == nil {
		w.witness.verdict(service.New(service.Config{Store: w.disk, Now: func() time.Time { return w.now }}))
	}
}

// newService returns the service of a new process.
func (w *world) newService(config service.Config) *service.Service {
	w.processes++
	var key [32]byte
	copy(key[:], fmt.Sprint(w.seed, " ", w.processes))
	config.Entropy = rand.NewChaCha8(key)
	config.PublicURL = "https://bide.test"
	config.TickGrace = w.witness.tickGrace
	return service.New(config)
}

func (w *world) at(t time.Time, name string, do func()) {
	i, _ := slices.BinarySearchFunc(w.moves, t, func(m move, t time.Time) int { return cmp.Or(m.at.Compare(t), -1) })
	w.moves = slices.Insert(w.moves, i, move{t, name, do})
}

func (w *world) after(d time.Duration, name string, do func()) { w.at(w.now.Add(d), name, do) }

func (w *world) take(i int) move {
	m := w.moves[i]
	w.moves = slices.Delete(w.moves, i, i+1)
	return m
}

func (w *world) within(d time.Duration) time.Duration { return time.Duration(w.Int64N(int64(d))) }

// fault is true in that many cases of a hundred.
func (w *world) fault(percent float64) bool { return !w.calm && w.Float64()*100 < percent }

// expect fails the seed on an error that no fault explains, and says whether there was none.
func (w *world) expect(err error, allowed ...error) bool {
	for _, kind := range append(allowed, errInjected) {
		if errors.Is(err, kind) {
			return false
		}
	}
	if err != nil && !strings.Contains(err.Error(), errInjected.Error()) {
		w.fail("unexpected error: %v", err)
	}
	return err == nil
}

func (w *world) saw(happening string) {
	w.tally[happening]++
	w.log("  (%s)", happening)
}

func (w *world) fail(format string, args ...any) { w.err = cmp.Or(w.err, fmt.Errorf(format, args...)) }

func (w *world) log(format string, args ...any) {
	line := w.now.Format("02 15:04:05.000 ") + fmt.Sprintf(format, args...)
	w.history = append(w.history, line)
	if *trace {
		fmt.Println(line)
	}
}

// send makes an attempt that leaves for the outside world, and returns its outcome and how long that takes to come.
func (w *world) send(run, path string, number int, request workflow.Call) (engine.Outcome, time.Duration) {
	w.witness.attempted(run, path, number, request)
	w.provider.buying = w.witness.orderOf(run).name + " " + path
	outcome := w.tasks.Perform(w.ctx, request)
	if w.provider.took > cutOffWithin && w.fault(15) {
		w.after(w.within(5*time.Second), "cancel during an attempt", func() { w.cancel(run) })
	}
	return outcome, w.provider.took
}

// Notify implements notify.Notifier.
func (w *world) Notify(_ context.Context, message workflow.Notification) *engine.Failure {
	if w.fault(20) {
		return &engine.Failure{Code: "http_status", Transient: true}
	}
	w.witness.notified[message.ID] = message.Count
	return nil
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
