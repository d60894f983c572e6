package chaos

import (
	"slices"
	"strings"
	"time"

	"bide/internal/base/times"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/ledger"
	"bide/internal/seam/store"
)

// witness watches every write that the store accepts, and keeps its own account of what happened.
type witness struct {
	w *world
	rules
	runs  map[string]*runAccount
	order []string
	// orders is by name, and calledAt has the path of each child's call.
	orders    map[string]*order
	calledAt  map[string]string
	workflows map[string]*workflow.Workflow
	// deliveries holds the run that each webhook's key was answered with.
	deliveries map[string]string
	versions   map[engine.Subject][]version
	// live holds the keys in the store, and due mirrors its due index.
	live map[store.Key]bool
	due  map[store.Key]time.Time
	// notified holds the count of each notification that arrived.
	notified map[string]int
}

type runAccount struct {
	header  *ledger.Run
	order   *order
	steps   map[string]*stepAccount
	entries int
	// notices counts the failures that were handed over for notification.
	notices int
}

type stepAccount struct {
	// records are those since the run was last resumed.
	records   []engine.Line
	succeeded bool
	key       string
	attempts  map[int]bool
	lookedAt  time.Time
}

// version is an event, or a record's fields, with the times that it was made and stored.
type version struct {
	at, storedAt time.Time
	id, data     string
}

func newWitness(w *world, main rules) *witness {
	return &witness{
		w: w, rules: main, live: map[store.Key]bool{}, due: map[store.Key]time.Time{}, runs: map[string]*runAccount{}, deliveries: map[string]string{},
		versions: map[engine.Subject][]version{}, notified: map[string]int{},
		orders: map[string]*order{}, calledAt: map[string]string{}, workflows: map[string]*workflow.Workflow{},
	}
}

func (r *runAccount) step(path string) *stepAccount {
	if r.steps[path] == nil {
		r.steps[path] = &stepAccount{attempts: map[int]bool{}}
	}
	return r.steps[path]
}

func decode[T any](w *world, write store.Write) *T {
	decoded, err := ledger.Decode[T](write.Item)
	if err != nil {
		w.fail("%v", err)
		return new(T)
	}
	return decoded
}

func (x *witness) stored(write store.Write) {
	// Pinning puts an item again.
	again := x.live[write.Key]
	if write.Op != store.OpCheck {
		if x.live[write.Key] = true; write.Op == store.OpDelete {
			delete(x.live, write.Key)
		}
		if x.due[write.Key] = write.Due; write.Due.IsZero() || write.Due.After(horizon) {
			delete(x.due, write.Key)
		}
	}
	kind, id := ledger.Kind(write.Key)
	switch {
	case write.Op != store.OpPut:
	case kind == ledger.RunKind && write.Sort == ledger.Head:
		x.header(id, decode[ledger.Run](x.w, write))
	case kind == ledger.RunKind && strings.HasPrefix(write.Sort, ledger.EntryPrefix) && (!again || write.Expect == store.Absent):
		x.entry(id, write.Sort, decode[engine.Entry](x.w, write))
	case kind == ledger.RunKind && strings.HasPrefix(write.Sort, ledger.CallbackPrefix):
		// An answer that came too late to win its race is dropped, and the URL may be used again.
		if decode[ledger.Callback](x.w, write).State == ledger.CallbackLost {
			delete(x.orderOf(id).calledBackAt, write.Sort[len(ledger.CallbackPrefix):])
		}
	case strings.HasPrefix(write.Sort, ledger.WatcherPrefix):
		run, path, _ := strings.Cut(write.Sort[len(ledger.WatcherPrefix):], "/")
		// The look follows the subscription at once, give or take the moves that interrupt it.
		x.runs[run].step(path).lookedAt = x.w.now.Add(10 * time.Second)
	case (kind == ledger.RecordKind || kind == ledger.EventKind) && strings.HasPrefix(write.Sort, ledger.VersionPrefix):
		// A record's version is put a second time, with its expiry, once it is delivered.
		if stored := decode[ledger.SubjectVersion](x.w, write); kind == ledger.EventKind || write.Expires.IsZero() {
			subject := ledger.SubjectOf(write.Key)
			x.versions[subject] = append(x.versions[subject], version{stored.At, x.w.now, write.Sort[len(ledger.VersionPrefix):], string(stored.Data)})
		}
	}
}

func (x *witness) header(id string, header *ledger.Run) {
	run := x.runs[id]
	if run == nil {
		run = &runAccount{header: header, steps: map[string]*stepAccount{}}
		x.runs[id], x.order = run, append(x.order, id)
		x.w.saw("run by " + string(header.Source))
	}
	before := run.header
	run.header = header
	if header.Status != before.Status || header == before {
		x.w.saw("run " + string(header.Status))
	}
	if before.Status.Ended() && !header.Status.Ended() {
		x.w.saw("run resumed")
		for _, step := range run.steps {
			step.records, step.attempts = nil, map[int]bool{}
		}
	}
	if slices.Contains(before.Chores, ledger.Notify) && !slices.Contains(header.Chores, ledger.Notify) {
		run.notices++
	}
	if header.Flow.Concurrency != "" {
		x.checkLimit(header)
	}
	inWindow := func(t time.Time) bool { return !t.Before(windowStart) && t.Before(windowEnd) }
	// A run that was triggered before the window and neither queued nor held starts whenever a worker gets to it.
	held := inWindow(header.TriggeredAt) || !header.Flow.QueuedAt.IsZero()
	if x.windowed && held && header.Source == ledger.FromWebhook && inWindow(header.StartedAt) {
		x.w.fail("run %s started at %s, inside its window", id, header.StartedAt)
	}
}

func (x *witness) checkLimit(header *ledger.Run) {
	limit, underWay := x.limit, 0
	if header.Workflow == "child" {
		limit = childLimit
	}
	for _, run := range x.runs {
		if run.header.Flow.Concurrency == header.Flow.Concurrency && len(run.header.State.Branches) > 0 {
			underWay++
		}
	}
	if underWay == limit {
		x.w.saw("limit reached")
	} else if underWay > limit {
		x.w.fail("%d runs are under way with one key, past the limit of %d", underWay, limit)
	}
}

func (x *witness) firstDue() (first time.Time) {
	for _, due := range x.due {
		first = times.Earliest(first, due)
	}
	return first
}

func (x *witness) entry(id, sort string, entry *engine.Entry) {
	run := x.runs[id]
	if sort != ledger.EntrySort(run.entries) {
		x.w.fail("run %s got %s when it had %d entries", id, sort, run.entries)
	}
	run.entries++
	for _, record := range entry.Lines {
		x.w.log("      %s %s %s %s", id, record.Path, record.Status, record.Shown)
		step := run.step(record.Path)
		isContainer := strings.HasPrefix(record.Path, "loop") || strings.HasPrefix(record.Path, "parallel") || strings.HasPrefix(record.Path, "branch")
		if count := len(step.records); count > 0 && step.records[count-1].Status.Ended() || step.succeeded && !isContainer {
			x.w.fail("step %s of run %s was done twice", record.Path, id)
		}
		if record.Child != "" {
			x.calledAt[record.Child] = record.Path
		}
		if record.BehindGate {
			x.w.saw("gate shut")
		}
		if record.Status != engine.Skipped {
			x.checkGates(id, record.Path)
		}
		if record.Status == engine.Waiting && strings.HasPrefix(record.Path, "callback") {
			x.w.planCallback(id, record.Path)
		}
		if step.records = append(step.records, record); record.Status.Ended() {
			step.succeeded = record.Status == engine.Succeeded
			x.ended(id, step, record)
		}
		if record.Status == engine.Failed && record.Cause.Status/100 == 4 {
			step.key = "" // a resume may renew it, which the provider judges
		}
	}
}

// attempted checks an attempt as it leaves for the outside world.
func (x *witness) attempted(id string, attempt *engine.Attempt) {
	step := x.runs[id].step(attempt.Path)
	if count := len(step.records); step.succeeded || count > 0 && (step.records[count-1].Status.Ended() || step.records[count-1].Attempts >= attempt.Number) {
		x.w.fail("attempt %d of step %s of run %s was made after its result was stored", attempt.Number, attempt.Path, id)
	}
	if status := x.runs[id].header.Status; status != engine.Running {
		x.w.fail("step %s was attempted while run %s was %s", attempt.Path, id, status)
	}
	x.checkGates(id, attempt.Path)
	if step.attempts[attempt.Number] {
		x.w.saw("attempt repeated")
	}
	key := attempt.Call.(*workflow.HTTPCall).Header.Get("Idempotency-Key")
	if step.key != "" && step.key != key {
		x.w.fail("step %s of run %s changed its idempotency key", attempt.Path, id)
	}
	step.key, step.attempts[attempt.Number] = key, true
}

func (x *witness) acknowledged(key, run string) {
	if first, again := x.deliveries[key]; again && first != run {
		x.w.fail("one delivery made the runs %s and %s", first, run)
	}
	x.deliveries[key] = run
}

func (x *witness) calledBack(run, path string) {
	answers := x.orderOf(run).calledBackAt
	if !answers[path].IsZero() {
		x.w.fail("callback %s of run %s was accepted twice", path, run)
	}
	answers[path] = x.w.now
}
