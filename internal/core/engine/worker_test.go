package engine_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"

	"bide/internal/base/mask"
	"bide/internal/base/value"
	"bide/internal/core/calendar"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
)

// This file is the least caller that keeps the engine's contract. The tests are scripts for it.

var epoch = time.Date(2027, time.March, 1, 9, 0, 0, 0, time.UTC)

var encoder, _ = cbor.EncOptions{Time: cbor.TimeRFC3339Nano}.EncMode()

func encode(t *testing.T, v any) []byte {
	t.Helper()
	encoded, err := encoder.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func decode[T any](t *testing.T, encoded []byte) *T {
	t.Helper()
	v := new(T)
	if err := cbor.Unmarshal(encoded, v); err != nil {
		t.Fatal(err)
	}
	return v
}

// archive holds a run's stored data, encoded, so that it shares no memory with any worker.
type archive struct {
	t         *testing.T
	trigger   map[string]any
	snapshot  []byte
	journal   [][]byte
	pages     map[string][]byte
	inherited map[string]engine.KeyUse
	// earlier is nil until the present worker has asked for the past.
	earlier *engine.Earlier
	// reads counts the entries and pages that the engine has read.
	reads int
	// broken, unless nil, is the error of every read of the journal.
	broken error
}

func pageName(list string, number int) string { return fmt.Sprint(list, "#", number) }

func (a *archive) Trigger() (any, error) { return a.trigger, nil }

func (a *archive) Page(list string, number int) ([]any, error) {
	a.reads++
	items, err := value.Load(a.pages[pageName(list, number)])
	if err != nil {
		return nil, err
	}
	return items.([]any), nil
}

func (a *archive) Scan(from, to int, visit func(int, *engine.Entry) error) error {
	if a.broken != nil {
		return a.broken
	}
	for number := from; number < to; number++ {
		a.reads++
		if err := visit(number, decode[engine.Entry](a.t, a.journal[number])); err != nil {
			return err
		}
	}
	return nil
}

func (a *archive) Value(_ engine.Result, load func() (any, error)) (any, error) { return load() }

func (a *archive) Past(path string) (engine.PathPast, error) {
	if a.earlier == nil {
		state := a.state()
		earlier, err := engine.ReadEarlier(a, state.Totals.ResumedAt, state.Renamings)
		if err != nil {
			return engine.PathPast{}, err
		}
		a.earlier = earlier
	}
	return a.earlier.At(path), nil
}

func (a *archive) InheritedKey(path string) (engine.KeyUse, error) { return a.inherited[path], nil }

func (a *archive) Precedent(string) (engine.Precedent, error) { return engine.Precedent{}, nil }

func (a *archive) Calendar(string) (*calendar.Calendar, error) { return nil, nil }

// state returns the snapshot, brought forward by the entries after it.
func (a *archive) state() *engine.State {
	state := decode[engine.State](a.t, a.snapshot)
	for _, entry := range a.journal[state.Entries:] {
		state.Apply(decode[engine.Entry](a.t, entry))
	}
	return state
}

// worker drives one run.
type worker struct {
	t        *testing.T
	workflow *workflow.Workflow
	archive  *archive
	random   *rand.Rand
	now      time.Time

	run   *engine.Run
	state *engine.State
	// inFlight has the attempts that have no outcome yet, by path, and sent all that were ever started.
	inFlight map[string]*engine.Attempt
	sent     []*engine.Attempt
	// afterCommit, unless nil, is called after each one.
	afterCommit func()

	// news is what the next look of the step at a path finds.
	news    map[string]engine.OpResult
	records map[string]map[string]any
	own     engine.OwnWrites
}

func compile(t *testing.T, document string) *workflow.Workflow {
	t.Helper()
	w, _, err := workflow.Parse("test.yaml", []byte("name: test\n"+document))
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// load returns a worker with a stored run of the document that has not started.
func load(t *testing.T, document string) *worker {
	t.Helper()
	w := &worker{
		t:        t,
		workflow: compile(t, document),
		archive:  &archive{t: t, trigger: map[string]any{"body": map[string]any{}}, pages: map[string][]byte{}},
		random:   rand.New(rand.NewPCG(1, 2)),
		now:      epoch,
		news:     map[string]engine.OpResult{},
		records:  map[string]map[string]any{},
		own:      engine.OwnWrites{},
	}
	w.archive.snapshot = encode(t, &engine.State{})
	w.loseMemory()
	return w
}

// start returns a worker whose run has gone as far as it can.
func start(t *testing.T, document string) *worker {
	t.Helper()
	w := load(t, document)
	w.run.Start()
	w.work()
	return w
}

// reload takes the run up again from the store. The attempts in flight stay so.
func (w *worker) reload() {
	w.state = w.archive.state()
	w.archive.earlier = nil
	w.run = engine.Load(engine.Env{
		Workflow: w.workflow, ID: "run", Logs: workflow.LogsAlways,
		Keys: engine.Keys{Root: "run"}, Seed: []byte("seed"),
		Masker: mask.Following(), Archive: w.archive, Random: w.random.Float64,
	}, w.state, w.now)
	for _, attempt := range w.inFlight {
		w.run.Awaits(attempt)
	}
}

// loseMemory leaves only what is stored.
func (w *worker) loseMemory() {
	w.inFlight = map[string]*engine.Attempt{}
	w.reload()
}

// crash lets another worker take the run over.
func (w *worker) crash() {
	w.loseMemory()
	w.work()
}

// work commits until the run has nothing more to do now.
func (w *worker) work() {
	w.t.Helper()
	for {
		op, err := w.run.Advance()
		if err != nil {
			w.t.Fatal(err)
		}
		if op != nil {
			w.run.Resolve(op, w.perform(op))
		}
		w.commit()
		if !w.run.Busy() {
			return
		}
	}
}

// commit stores the changes without a snapshot, and starts their attempts.
func (w *worker) commit() { w.store(w.run.Take()) }

// checkpoint is commit with a snapshot.
func (w *worker) checkpoint() {
	changes := w.run.TakeWithSnapshot()
	w.archive.snapshot = encode(w.t, w.state)
	w.store(changes)
}

func (w *worker) store(changes engine.Changes) {
	for _, page := range changes.Pages {
		w.archive.pages[pageName(page.List, page.Number)] = page.Items
	}
	if changes.Entry != nil {
		w.archive.journal = append(w.archive.journal, encode(w.t, changes.Entry))
	}
	if len(w.archive.journal) != w.state.Entries {
		w.t.Fatalf("the state reflects %d entries, but %d were given", w.state.Entries, len(w.archive.journal))
	}
	maps.DeleteFunc(w.inFlight, func(_ string, a *engine.Attempt) bool { return !w.run.Awaits(a) })
	for _, attempt := range changes.Start {
		w.inFlight[attempt.Path] = attempt
		w.sent = append(w.sent, attempt)
	}
	if w.afterCommit != nil {
		w.afterCommit()
	}
}

func (w *worker) perform(op *engine.StoreOp) engine.OpResult {
	switch {
	case op.Look != nil:
		news := w.news[op.Path]
		delete(w.news, op.Path)
		return news
	case op.Child != nil:
		return engine.OpResult{Child: "child-" + op.Path}
	case op.Record != nil:
		return engine.OpResult{Outcome: w.performOnRecord(op)}
	}
	return engine.OpResult{}
}

// performOnRecord knows only records whose fields are not objects.
func (w *worker) performOnRecord(op *engine.StoreOp) engine.Outcome {
	key := op.Record.Key.String()
	fields := map[string]any{}
	maps.Copy(fields, w.records[key])
	if op.Record.Writes {
		patch, failure := w.run.Patch(op, w.records[key], w.own)
		if failure != nil {
			return engine.Outcome{Failure: failure}
		}
		maps.Copy(fields, patch)
		w.records[key] = fields
	}
	return engine.Outcome{Output: fields}
}

// The outcomes of an http step.
var (
	ok          = replied(map[string]any{})
	refused     = status(402)
	conflicting = status(409)
	unavailable = engine.Outcome{Failure: &engine.Failure{Code: "http_status", Message: "got 503", Status: 503, Transient: true}}
	throttled   = engine.Outcome{Failure: &engine.Failure{Code: "http_status", Message: "got 429", Status: 429, Transient: true}}
	unanswered  = engine.Outcome{Failure: &engine.Failure{Code: "timeout", Message: "got no answer"}}
	unreachable = engine.Outcome{Failure: &engine.Failure{Code: "no_connection", Message: "could not connect", Transient: true}}
)

func replied(body map[string]any) engine.Outcome {
	return engine.Outcome{Output: map[string]any{"status": 200, "body": body}}
}

func status(code int) engine.Outcome {
	return engine.Outcome{Failure: &engine.Failure{Code: "http_status", Message: fmt.Sprint("got ", code), Status: code}}
}

// attempt returns the one in flight for the step at path.
func (w *worker) attempt(path string) *engine.Attempt {
	w.t.Helper()
	attempt := w.inFlight[path]
	if attempt == nil {
		w.t.Fatalf("%s is not in flight; the history is %s", path, w.history())
	}
	return attempt
}

// request returns what the attempt in flight at path sends.
func (w *worker) request(path string) request {
	w.t.Helper()
	call := w.attempt(path).Call.(*workflow.HTTPCall)
	return request{key: call.Header.Get("Idempotency-Key"), body: string(call.Body)}
}

type request struct{ key, body string }

// answer ends the attempt in flight at path.
func (w *worker) answer(path string, outcome engine.Outcome) {
	w.t.Helper()
	w.run.Complete(w.attempt(path), outcome)
	w.work()
}

// deliver gives news to the step that waits at path.
func (w *worker) deliver(path string, outcome engine.Outcome) {
	w.t.Helper()
	w.news[path] = engine.OpResult{Arrived: true, Outcome: outcome}
	w.run.NoteNews(path)
	w.work()
}

func event() engine.Outcome { return engine.Outcome{Output: map[string]any{}} }

// wakeAfter takes the run up again once that much time has passed.
func (w *worker) wakeAfter(d time.Duration) {
	w.t.Helper()
	w.now = w.now.Add(d)
	w.reload()
	w.work()
}

// resume takes an ended run up again, an hour later.
func (w *worker) resume() {
	w.t.Helper()
	if w.state.Totals.Ending == nil {
		w.t.Fatalf("the run has not ended; the history is %s", w.history())
	}
	w.archive.snapshot = encode(w.t, w.state.Resume())
	w.now = w.now.Add(time.Hour)
	w.loseMemory()
	w.run.Start()
	w.work()
}

func (w *worker) earlier() *engine.Earlier {
	w.t.Helper()
	earlier, err := engine.ReadEarlier(w.archive, w.state.Entries, w.state.Renamings)
	if err != nil {
		w.t.Fatal(err)
	}
	return earlier
}

// restart returns the worker of a run that repeats this one, an hour later.
func (w *worker) restart() *worker {
	w.t.Helper()
	next := load(w.t, strings.TrimPrefix(w.workflow.Source, "name: test\n"))
	next.archive.inherited = w.earlier().KeysToHandOn(w.workflow)
	next.now = w.now.Add(time.Hour)
	next.reload()
	next.run.Start()
	next.work()
	return next
}

// history returns the stored lines of the steps that have ended: "charge succeeded, ship failed".
func (w *worker) history() string {
	var lines []string
	for _, entry := range w.archive.journal {
		for _, line := range decode[engine.Entry](w.t, entry).Lines {
			if line.Status.Ended() {
				lines = append(lines, line.Path+" "+string(line.Status))
			}
		}
	}
	return strings.Join(lines, ", ")
}

func (w *worker) wantHistory(want string) {
	w.t.Helper()
	if got := w.history(); got != want {
		w.t.Fatalf("the history is\n\t%s\nwant\n\t%s", got, want)
	}
}

// wantSent checks the paths of all the attempts that were ever started, in order.
func (w *worker) wantSent(want ...string) {
	w.t.Helper()
	var got []string
	for _, attempt := range w.sent {
		got = append(got, attempt.Path)
	}
	if !slices.Equal(got, want) {
		w.t.Fatalf("the attempts were %v, want %v; the history is %s", got, want, w.history())
	}
}

// wantEnd checks how the stored run has ended, and returns that.
func (w *worker) wantEnd(want engine.Status) *engine.Ending {
	w.t.Helper()
	ending := w.archive.state().Totals.Ending
	if ending == nil || ending.Status != want {
		w.t.Fatalf("the run's ending is %+v, want %s; the history is %s", ending, want, w.history())
	}
	return ending
}

func (w *worker) wantParked(status engine.Status, until time.Time) {
	w.t.Helper()
	parking, parked := w.run.Parking()
	if !parked || parking.Status != status || !parking.Due.Equal(until) {
		w.t.Fatalf("the run's parking is %+v (%t), want %s until %s", parking, parked, status, until)
	}
}

// wantNoChange checks that what the function does neither stores nor starts anything.
func (w *worker) wantNoChange(do func()) {
	w.t.Helper()
	entries := len(w.archive.journal)
	attempts := len(w.sent)
	do()
	w.work()
	if len(w.archive.journal) != entries || len(w.sent) != attempts {
		w.t.Fatalf("%d entries were added and %d attempts started; the history is %s",
			len(w.archive.journal)-entries, len(w.sent)-attempts, w.history())
	}
}
