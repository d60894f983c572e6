package workflow

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"time"

	"bide/internal/base/document"
	"bide/internal/base/expression"
	"bide/internal/base/times"
	"bide/internal/core/workflow/syntax"
)

// WaitKind is what ends a wait.
type WaitKind string

// The kinds of wait.
const (
	WaitFor      WaitKind = "for"
	WaitUntil    WaitKind = "until"
	WaitOpen     WaitKind = "open"
	WaitDate     WaitKind = "date"
	WaitWhen     WaitKind = "when"
	WaitEvent    WaitKind = "event"
	WaitCallback WaitKind = "callback"
)

// callbackPattern keeps a callback's name fit for a URL's path.
var callbackPattern = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

// Wait parks a branch of the run. Only the fields of its Kind are set.
type Wait struct {
	Kind WaitKind
	For  *Field[time.Duration]
	// Calendar is the one that is to be open, or whose open time For counts.
	Calendar string
	// Until is read as a time once the zone is known.
	Until    *Field[string]
	Offset   *Field[times.Offset]
	At       *Field[*times.Clock]
	Timezone *Field[*time.Location]

	Record *Field[RecordKey]
	// Date is the name of the record's field.
	Date *Field[string]
	When *expression.Expression

	Event, Key *Field[string]
	Callback   string

	Timeout *Field[time.Duration]
	// ContinueOnTimeout lets the run go on, where by default it ends timed_out.
	ContinueOnTimeout bool
}

func (*Wait) action() {}

func compileWait(s *scope, n document.Node) Action {
	if n.IsScalar() && !n.IsNull() {
		text, _ := n.Text()
		n.Errorf(`%s must say what it waits for, as in "wait: {for: %s}"`, n.Name, text)
		return &Wait{}
	}
	f := waitKeys.Read(n)
	w := &Wait{Kind: WaitKind(f.ExactlyOne(waitSubjects...))}
	if w.Kind == "record" {
		w.Kind = WaitKind(f.ExactlyOne("date", "when"))
	}
	if w.Kind == "" {
		return w
	}
	forbidOtherWaitKeys(f, w.Kind)

	w.For = field(s, f.Get("for"), times.ParseDuration)
	w.Calendar = cmp.Or(s.calendar(f.Get("open")), s.calendar(f.Get("calendar")))
	w.Until = field(s, f.Get("until"), checkTime)
	w.Offset = field(s, f.Get("offset"), times.ParseOffset)
	w.At = field(s, f.Get("at"), parseClock)
	w.Timezone = field(s, f.Get("timezone"), times.LoadZone)
	w.Record = field(s, f.Get("record"), ParseRecordKey)
	w.Date = field(s, f.Get("date"), anyText)
	w.Event = field(s, f.Get("event"), ParseEventName)
	w.Key = field(s, f.Get("key"), ParseEventKey)
	w.Timeout = field(s, f.Get("timeout"), s.parseTimeout(w.Kind))
	w.ContinueOnTimeout = f.Word("on_timeout") == "continue"

	when := *s
	when.inWhen = true
	w.When = when.expression(f.Get("when"))

	if offset, written := w.Offset.Written(); written && offset.HasDays() && !f.Has("at") {
		f.Get("offset").Warnf(`%s counts days from 00:00 of the day; add at: "09:00" for another time, or write hours (48h) for an exact distance`, f.Get("offset").Name)
	}
	if w.Kind == WaitCallback {
		w.Callback = s.callback(f.Get("callback"))
	}
	return w
}

// forbidOtherWaitKeys reports the keys that only other kinds of wait take. It leaves out
// those that clash with the kind's own, since they have been reported already.
func forbidOtherWaitKeys(f syntax.Fields, kind WaitKind) {
	own := slices.IndexFunc(waitVariants, func(v syntax.Variant) bool { return v.Keys[0] == string(kind) })
	for _, key := range waitKeys.Names() {
		reported := slices.Contains(waitSubjects, key) || kind == WaitDate && key == "when"
		if !reported && !slices.Contains(waitVariants[own].Keys, key) {
			f.Forbid("to a wait with "+string(kind), key)
		}
	}
}

func (s *scope) callback(n document.Node) string {
	name := n.Matching(callbackPattern, "1 to 64 letters, digits, _ and -")
	if first, taken := s.workflow.Callbacks[name]; taken {
		n.Errorf("step %s already waits for the callback %q, whose URL works once; choose another name", first.ID, name)
	}
	s.workflow.Callbacks[name] = s.step
	return name
}

func (s *scope) parseTimeout(kind WaitKind) func(string) (time.Duration, error) {
	longest := s.workflow.Settings.MaxWait
	return func(text string) (time.Duration, error) {
		timeout, err := times.ParseDuration(text)
		if err == nil && timeout > longest && (kind == WaitEvent || kind == WaitCallback) {
			err = fmt.Errorf("%s is too long; it must be between 0s and %s, which is settings.max_wait", text, times.FormatDuration(longest))
		}
		return timeout, err
	}
}

func checkTime(text string) (string, error) {
	_, err := times.ParseTime(text, time.UTC)
	return text, err
}

func parseClock(text string) (*times.Clock, error) {
	clock, err := times.ParseClock(text)
	return &clock, err
}

// WaitsOn says whether some step waits for that calendar to open, or counts its open time.
func (w *Workflow) WaitsOn(calendar string) bool {
	for _, step := range w.ByID {
		if wait, ok := step.Action.(*Wait); ok && wait.Calendar == calendar {
			return true
		}
	}
	return false
}

// Target returns the time at which a wait with until or date ends, given the text of that time.
func (w *Wait) Target(s expression.Scope, text string) (time.Time, error) {
	zone, err := w.Timezone.Get(s, s.Zone())
	if err != nil {
		return time.Time{}, err
	}
	offset, err := w.Offset.Get(s, times.Offset{})
	if err != nil {
		return time.Time{}, err
	}
	at, err := w.At.Get(s, nil)
	if err != nil {
		return time.Time{}, err
	}
	base, err := times.ParseTime(text, zone)
	if err != nil {
		return time.Time{}, err
	}
	return offset.Target(base, at, zone).UTC(), nil
}
