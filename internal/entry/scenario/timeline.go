package scenario

import (
	"context"
	"slices"
	"time"

	"bide/internal/base/document"
)

// entry is something that is done to Bide at a time of the scenario.
type entry struct {
	at   time.Time
	line int
	action
	onHistory bool
	// refused says that it must be refused, with a message that holds refusal.
	refused bool
	refusal string
}

// action is what an entry does.
type action struct {
	// what says, for people, what is done.
	what string
	do   func(ctx context.Context, p *player, outcome *Outcome) error
}

// entryKind is a key that makes an entry, and the keys that may stand beside it.
type entryKind struct {
	key    string
	beside []string
	read   func(r *reader, n document.Node, entry document.Fields) action
	// onHistory says that it acts on runs that may be past their retention, so those are swept away first.
	onHistory bool
}

var entryKinds = []entryKind{
	{key: "webhook", read: readWebhook},
	{key: "run", read: readRun},
	{key: "event", read: readEvent},
	{key: "bus", read: readBus},
	{key: "record", read: readRecord},
	{key: "callback", read: readCallback, onHistory: true},
	{key: "apply", read: readApply, beside: []string{"held"}},
	{key: "disable", read: readDisable, beside: []string{"held"}},
	{key: "enable", read: readEnable},
	{key: "pause", read: readPause},
	{key: "unpause", read: readUnpause, beside: []string{"held"}},
	{key: "delete", read: readDelete, beside: []string{"cancel_runs"}},
	{key: "cancel", read: readCancel, onHistory: true},
	{key: "release", read: readRelease, onHistory: true},
	{key: "rerun", read: readRerun, beside: []string{"input", "force"}, onHistory: true},
	{key: "resume", read: readResume, beside: []string{"version", "rename", "force"}, onHistory: true},
	{key: "bulk", read: readBulk, onHistory: true},
}

func (r *reader) entry(n document.Node) entry {
	var keys, beside []string
	for _, kind := range entryKinds {
		keys = append(keys, kind.key)
		beside = append(beside, kind.beside...)
	}
	slices.Sort(beside)
	beside = slices.Compact(beside)
	f := n.Fields(slices.Concat([]string{"at", "refused"}, keys, beside)...)

	e := entry{line: n.Line(), refused: expectsRefusal(f)}
	if refused := f.Get("refused"); e.refused && !refused.IsBool() {
		e.refusal, _ = refused.Text()
	}
	var ok bool
	if e.at, ok = r.moment(f.Require("at")); ok && e.at.After(r.until) {
		f.Get("at").Errorf("%s is after the scenario's end, %s; set a later until", f.Get("at").Name, r.until.Format(time.RFC3339))
	}
	key := f.ExactlyOne(keys...)
	if key == "" {
		return e
	}
	kind := entryKinds[slices.Index(keys, key)]
	f.Forbid("to "+key, slices.DeleteFunc(beside, func(other string) bool { return slices.Contains(kind.beside, other) })...)
	e.action = kind.read(r, f.Get(key), f)
	e.onHistory = kind.onHistory
	return e
}

func expectsRefusal(entry document.Fields) bool {
	refused := entry.Get("refused")
	return refused.Present() && (!refused.IsBool() || refused.Flag())
}
