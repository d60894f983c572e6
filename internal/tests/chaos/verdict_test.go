package chaos

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"bide/internal/apitypes"
	"bide/internal/base/times"
	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/service"
)

// patience is how late faults can make a wake-up. It is far less than waitTimeout.
const patience = 6 * time.Hour

// waited is what a wait's lines say of it.
type waited struct {
	Until       time.Time
	Record, Key string
	Timeout     string
	Data        json.RawMessage
	TimedOut    bool `json:"timed_out"`
	// looked is by when the wait had taken its first look.
	began, looked, deadline time.Time
}

func (x *witness) read(step *stepAccount, end engine.Line) (wait waited) {
	begin := step.lines[0]
	_ = json.Unmarshal(begin.Input, &wait)
	_ = json.Unmarshal(end.Shown, &wait)
	timeout, _ := time.ParseDuration(wait.Timeout)
	wait.began, wait.deadline = begin.At, begin.At.Add(timeout)
	wait.TimedOut = wait.TimedOut || end.Status == engine.Failed
	wait.looked = step.lookedAt
	return wait
}

// ended checks that a wait ended neither early nor for want of news that it should have had.
func (x *witness) ended(id string, step *stepAccount, end engine.Line) {
	if step.lines[0].Status != engine.Waiting || end.Status == engine.Cancelled {
		return
	}
	kind, _, _ := strings.Cut(end.Path, "_")
	wait := x.read(step, end)
	var news time.Time
	switch kind {
	case "call":
		return
	case "sleep":
		news = wait.Until
	case "event":
		news = x.eventFor(id, end.Path, wait)
	case "when", "date":
		news = x.recordNews(kind, wait)
	case "callback":
		// A callback whose acceptance was lost on the way is unknown here.
		news = x.orderOf(id).calledBackAt[end.Path]
		if news.IsZero() && !wait.TimedOut {
			news = end.At
		}
	}
	timedOutIn := x.orderOf(id).timedOutIn
	if wait.TimedOut && timedOutIn[end.Path] == "" {
		timedOutIn[end.Path] = id
	}
	switch {
	case wait.TimedOut && end.At.Equal(wait.began) && timedOutIn[end.Path] != id:
		x.w.saw("timeout repeated in a restart")
	case wait.TimedOut && end.At.Before(wait.deadline):
		x.w.fail("step %s of run %s timed out at %s, before %s", end.Path, id, end.At, wait.deadline)
	case wait.TimedOut && !news.IsZero() && (kind == "callback" || news.Before(wait.deadline)):
		x.w.fail("step %s of run %s timed out, though its news came at %s", end.Path, id, news)
	case wait.TimedOut:
		x.w.saw("wait timed out")
	case news.IsZero() || x.w.now.Before(news):
		x.w.fail("step %s of run %s ended early, at %s; its news came at %s", end.Path, id, end.At, news)
	case end.At.Sub(later(news, wait.began)) > patience:
		x.w.fail("step %s of run %s slept until %s through its news of %s", end.Path, id, end.At, news)
	default:
		x.w.saw(strings.NewReplacer("when", "record", "date", "record").Replace(kind) + " heard")
	}
}

// eventFor returns when the event came that the wait is to get, and checks that it got that one.
func (x *witness) eventFor(id, path string, wait waited) time.Time {
	own := x.orderOf(id)
	events := x.versions[engine.Subject{Kind: engine.EventSubject, Name: "e", Key: wait.Key}]
	next, hadBefore := own.heard[path]
	if !hadBefore {
		next = own.consumed[wait.Key]
		for next < len(events) && x.passesOver(id, wait.Key, next, events[next]) {
			next++
		}
	}
	if next == len(events) {
		return time.Time{}
	}
	if !wait.TimedOut {
		own.heard[path] = next
		own.consumed[wait.Key] = max(own.consumed[wait.Key], next+1)
		own.root.usedUp[wait.Key] = max(own.root.usedUp[wait.Key], next+1)
		if events[next].data != string(wait.Data) {
			x.w.fail("step %s of run %s got the event %s, but %s was next", path, id, wait.Data, events[next].data)
		}
	}
	return events[next].storedAt
}

// passesOver says whether an event came before the run's first ancestor, or before a child started and has been consumed by its kin.
func (x *witness) passesOver(id, key string, index int, event version) bool {
	own := x.orderOf(id)
	for x.runs[id].header.Source == apitypes.FromRestart {
		id = x.runs[id].header.Parent
	}
	started := max(id, x.runs[id].header.Family.Joined)
	return event.id <= own.root.first || own != own.root && event.id <= started && index < own.root.usedUp[key]
}

// recordNews returns the first time at which the record ended the wait, or zero.
func (x *witness) recordNews(kind string, wait waited) time.Time {
	name, key, _ := strings.Cut(wait.Record, "/")
	versions := x.versions[engine.Subject{Kind: engine.RecordSubject, Name: name, Key: key}]
	var first time.Time
	for i, v := range versions {
		var fields struct {
			On  bool
			Due time.Time
		}
		_ = json.Unmarshal([]byte(v.data), &fields)
		news := later(v.storedAt, fields.Due)
		if kind == "when" {
			news = v.storedAt
		}
		if kind == "when" && !fields.On || kind == "date" && fields.Due.IsZero() {
			continue
		}
		if i < len(versions)-1 {
			// A version counts if it still stood when the wait could first have looked. Around that moment either outcome is right.
			replaced, since := versions[i+1].storedAt, wait.began
			if wait.TimedOut {
				replaced, since = versions[i+1].at, wait.looked
			}
			if replaced.Before(since) || kind == "date" && replaced.Before(fields.Due) {
				continue
			}
			if !wait.TimedOut && (replaced.Before(wait.looked) || kind == "date" && versions[i+1].at.Before(fields.Due)) {
				first = times.Earliest(first, news)
				continue
			}
		}
		if first.IsZero() || news.Before(x.w.now) {
			return news
		}
		break
	}
	if first.IsZero() || first.After(x.w.now) {
		return first
	}
	return x.w.now
}

// verdict checks what must hold once everything has happened.
func (x *witness) verdict(reader *service.Service) {
	w := x.w
	for key, id := range x.deliveries {
		if x.runs[id] == nil {
			w.fail("delivery %s was answered with run %s, which does not exist", key, id)
		}
	}
	children, failures := map[string]int{}, 0
	for _, id := range x.order {
		run, err := reader.History.Run(w.ctx, id)
		if err != nil || !run.Status.Ended() {
			w.fail("run %s is %s (%s) and nothing will wake it; %v", id, run.Status, run.Reason, err)
		}
		if header := x.runs[id].header; header.AwaitedAt != "" {
			w.saw("child")
			children[header.Parent+header.AwaitedAt]++
			if children[header.Parent+header.AwaitedAt] > 1 {
				w.fail("step %s of run %s has two children", header.AwaitedAt, header.Parent)
			}
		}
		failures += x.runs[id].notices
	}
	for _, count := range x.notified {
		failures -= count
	}
	if failures != 0 {
		w.fail("the notifications count %d failures too few", failures)
	}
	x.ticksVerdict()
	x.changesVerdict()
	x.jobsVerdict()
	for key := range x.live {
		kind, _ := ledger.Kind(key)
		if strings.HasPrefix(key.Sort, ledger.PendingPrefix) || kind == ledger.QueueKind && key.Sort != ledger.Head ||
			slices.Contains([]string{"held", ledger.NoticeKind, ledger.DigestKind, ledger.MarkerKind}, kind) {
			w.fail("%s %s was left behind", key.Partition, key.Sort)
		}
	}
}
