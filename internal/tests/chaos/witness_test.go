package chaos

import (
	"slices"
	"strings"
	"time"

	"bide/internal/apitypes"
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
	// exclusive and tickGrace are as in the service's Config. crashes counts those of a server that is exclusive.
	exclusive bool
	tickGrace time.Duration
	crashes   int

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

	// triggers holds each run's trigger data, which is stored ahead of the run.
	triggers map[string][]byte
	// pauses has those in force, by workflow.
	pauses map[string]*pause
	ticks  tickAccount
	// owedRuns counts the record changes that have yet to start their runs.
	owedRuns map[change]int
	jobs     map[string]*ledger.Job
	// rerunsByHand counts those that were acknowledged, and rerunsInDoubt those that got no answer.
	rerunsByHand, rerunsInDoubt int
}

type runAccount struct {
	header  *ledger.Run
	order   *order
	steps   map[string]*stepAccount
	entries int
	// notices counts the failures that were handed over for notification.
	notices int
	// heldBy is nil unless a pause has held the run.
	heldBy *pause
	// stoppedAt is when it last ended, or was asked to.
	stoppedAt  time.Time
	rerunAsked bool
	// workersLost counts the workers of an exclusive server that gave the run up with an error.
	workersLost int
}

type stepAccount struct {
	// lines are those since the run was last resumed.
	lines     []engine.Line
	succeeded bool
	key       string
	// attempts has, by the number of each attempt, how many workers the run had lost when it was made.
	attempts map[int]int
	lookedAt time.Time
}

// version is an event, or a record's fields, with the times that it was made and stored.
type version struct {
	at, storedAt time.Time
	id, data     string
}

func newWitness(w *world) *witness {
	return &witness{
		w: w, live: map[store.Key]bool{}, due: map[store.Key]time.Time{}, runs: map[string]*runAccount{}, deliveries: map[string]string{},
		versions: map[engine.Subject][]version{}, notified: map[string]int{},
		orders: map[string]*order{}, calledAt: map[string]string{}, workflows: map[string]*workflow.Workflow{},
		triggers: map[string][]byte{}, pauses: map[string]*pause{}, owedRuns: map[change]int{}, jobs: map[string]*ledger.Job{},
	}
}

func (r *runAccount) step(path string) *stepAccount {
	if r.steps[path] == nil {
		r.steps[path] = &stepAccount{attempts: map[int]int{}}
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

func (x *witness) mirror(write store.Write) {
	if write.Op == store.OpCheck {
		return
	}
	delete(x.live, write.Key)
	delete(x.due, write.Key)
	if write.Op == store.OpPut {
		x.live[write.Key] = true
	}
	if !write.Due.IsZero() && !write.Due.After(horizon) {
		x.due[write.Key] = write.Due
	}
}

func (x *witness) stored(write store.Write) {
	// Pinning puts an item again.
	again := x.live[write.Key]
	x.mirror(write)
	kind, id := ledger.Kind(write.Key)
	switch {
	case write.Op != store.OpPut:
	case x.workflows[id] != nil && write.Key == ledger.WorkflowKey(id):
		x.workflowHead(id, decode[ledger.Workflow](x.w, write))
	case kind == ledger.ScheduleKind:
		x.scheduleStored(decode[ledger.Schedule](x.w, write))
	case kind == ledger.JobKind && write.Sort == ledger.Head:
		x.jobStored(id, decode[ledger.Job](x.w, write))
	case kind == ledger.RunKind && write.Sort == ledger.TriggerSort:
		x.triggers[id] = decode[ledger.Trigger](x.w, write).Data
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
			if kind == ledger.RecordKind {
				x.recordChanged(subject)
			}
		}
	}
}

// admitted opens the account of a new run, and checks that its trigger called for it.
func (x *witness) admitted(id string, header *ledger.Run) *runAccount {
	run := &runAccount{header: header, steps: map[string]*stepAccount{}}
	x.runs[id] = run
	x.order = append(x.order, id)
	x.w.saw("run by " + string(header.Source))
	x.w.log("      %s is a run of %s, with the parent %q", id, header.Workflow, header.Parent)
	x.admittedInPause(id, run)
	switch header.Source {
	case apitypes.FromSchedule:
		x.ticked(id, header)
	case apitypes.FromRecord:
		x.startedByRecord(id)
	case apitypes.FromRerun:
		// The bulk jobs ask for failed runs alone.
		if parent := x.runs[header.Parent]; !parent.header.Status.Faulty() && !parent.rerunAsked {
			x.w.fail("a bulk job has rerun run %s, which is %s", header.Parent, parent.header.Status)
		}
	}
	return run
}

// checkLease checks that a run is taken from a worker only once that has been silent for a whole lease.
// A server that is exclusive need not wait, and is judged by the attempts that it repeats.
func (x *witness) checkLease(id string, before, after ledger.Lease) {
	takenOver := before.Worker != 0 && after.Worker != 0 && before.Worker != after.Worker
	if takenOver && !x.exclusive && before.Until.After(x.w.now) {
		x.w.fail("run %s was taken from a worker whose lease lasts until %s", id, before.Until)
	}
}

func (x *witness) header(id string, header *ledger.Run) {
	run := x.runs[id]
	if run == nil {
		run = x.admitted(id, header)
	}
	before := run.header
	run.header = header
	if header.Status != before.Status || header == before {
		x.w.saw("run " + string(header.Status))
	}
	if !stopped(before) && stopped(header) {
		run.stoppedAt = x.w.now
	}
	if before.Trial == ledger.NoTrial && header.Trial != ledger.NoTrial {
		x.w.saw("run on trial")
	}
	if run.heldBy != nil {
		x.checkHeld(id, before, header)
	}
	x.checkLease(id, before.Lease, header.Lease)
	if before.Status.Ended() && !header.Status.Ended() {
		x.w.saw("run resumed")
		x.w.log("      %s is resumed", id)
		for _, step := range run.steps {
			step.lines, step.attempts = nil, map[int]int{}
		}
	}
	if slices.Contains(before.Outbox, ledger.Notify) && !slices.Contains(header.Outbox, ledger.Notify) {
		run.notices++
	}
	if header.Flow.Concurrency != "" {
		x.checkLimit(header)
	}
	inWindow := func(t time.Time) bool { return !t.Before(windowStart) && t.Before(windowEnd) }
	// A run that was triggered before the window and neither queued nor held starts whenever a worker gets to it.
	held := inWindow(header.TriggeredAt) || !header.Flow.QueuedAt.IsZero() || run.heldBy != nil
	if x.windowed && held && header.Source == apitypes.FromWebhook && inWindow(header.StartedAt) {
		x.w.fail("run %s started at %s, inside its window", id, header.StartedAt)
	}
}

func stopped(header *ledger.Run) bool { return header.Status.Ended() || header.Cancel != "" }

func (x *witness) checkLimit(header *ledger.Run) {
	limit, underWay := x.limit, 0
	if header.Workflow == childName {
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
	for _, line := range entry.Lines {
		x.w.log("      %s %s %s %s", id, line.Path, line.Status, line.Shown)
		step := run.step(line.Path)
		isContainer := strings.HasPrefix(line.Path, "loop") || strings.HasPrefix(line.Path, "parallel") || strings.HasPrefix(line.Path, "branch")
		if count := len(step.lines); count > 0 && step.lines[count-1].Status.Ended() || step.succeeded && !isContainer {
			x.w.fail("step %s of run %s was done twice", line.Path, id)
		}
		if line.Child != "" {
			x.calledAt[line.Child] = line.Path
		}
		if line.BehindGate {
			x.w.saw("gate shut")
		}
		if line.Status != engine.Skipped {
			x.checkGates(id, line.Path)
		}
		if line.Status == engine.Waiting && strings.HasPrefix(line.Path, "callback") {
			x.w.planCallback(id, line.Path)
		}
		step.lines = append(step.lines, line)
		if line.Status.Ended() {
			step.succeeded = line.Status == engine.Succeeded
			x.ended(id, step, line)
		}
		if line.Status == engine.Failed && line.Cause.Status/100 == 4 {
			step.key = "" // a resume may renew it, which the provider judges
		}
	}
}

// nextAttempt returns the number that a step's next attempt has, going by its stored results.
func (x *witness) nextAttempt(id, path string) int {
	lines := x.runs[id].step(path).lines
	if len(lines) == 0 {
		return 1
	}
	return lines[len(lines)-1].Attempts + 1
}

// attempted checks an attempt as it leaves for the outside world.
func (x *witness) attempted(id, path string, number int, request workflow.Call) {
	run := x.runs[id]
	step := run.step(path)
	ended := len(step.lines) > 0 && step.lines[len(step.lines)-1].Status.Ended()
	if step.succeeded || ended || number < x.nextAttempt(id, path) {
		x.w.fail("attempt %d of step %s of run %s was made after its result was stored", number, path, id)
	}
	if run.header.Status != engine.Running {
		x.w.fail("step %s was attempted while run %s was %s", path, id, run.header.Status)
	}
	x.checkGates(id, path)
	lost := x.crashes + run.workersLost
	if lostBefore, repeated := step.attempts[number]; repeated {
		x.w.saw("attempt repeated")
		if x.exclusive && lost == lostBefore {
			x.w.fail("attempt %d of step %s of run %s was made again, though no worker had died", number, path, id)
		}
	}
	step.attempts[number] = lost
	key := request.(*workflow.HTTPCall).Header.Get("Idempotency-Key")
	if step.key != "" && step.key != key {
		x.w.fail("step %s of run %s changed its idempotency key", path, id)
	}
	step.key = key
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
