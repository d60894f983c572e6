package workflow

import (
	"time"

	"bide/internal/base/document"
)

const day = 24 * time.Hour

// Logs says whose data a run's history keeps.
type Logs string

// The log levels.
const (
	LogsAlways   Logs = "always"
	LogsNever    Logs = "never"
	LogsTopLevel Logs = "top-level"
	LogsOnError  Logs = "on-error"
)

// SettingKeys lists the keys of settings.
var SettingKeys = []string{
	"on_task_failure", "retry", "manual_retry", "resume", "restart", "max_runtime", "max_wait",
	"expire_waiting_after", "logs", "retention", "live_view", "auto_connect", "notify", "delayed_start",
	"concurrency", "throttle", "debounce",
}

// anySpan is for durations that need no bound but a sane one.
var anySpan = document.Span{Shortest: "1s", Longest: "36500d"}

// Settings are those in force, defaults filled in.
type Settings struct {
	// StopOnFailure is on_task_failure: stop.
	StopOnFailure bool
	Retry         Retry
	ManualRetry   ManualRetry
	Resume        bool
	// Restarts is how often a run that fails starts over by itself.
	Restarts            int
	MaxRuntime, MaxWait time.Duration
	// ExpireWaitingAfter is zero for never.
	ExpireWaitingAfter    time.Duration
	Logs                  Logs
	Retention             time.Duration
	LiveView, AutoConnect bool
	Notify                Notify
	// DelayedStart is nil if there is none.
	DelayedStart *DelayedStart
	Flow         Flow
}

// ManualRetry says whether an ended run may be rerun or resumed.
type ManualRetry struct {
	Never bool
	// Within, unless zero, is for how long after the run's end.
	Within time.Duration
}

func (c *compiler) settings(n document.Node) Settings {
	f := n.Fields(SettingKeys...)
	runtime, runtimeSpan := 90*time.Minute, document.Span{Shortest: "1s", Longest: "90m"}
	if c.workflow.Trigger.Sync() {
		runtime, runtimeSpan.Longest = 6*time.Minute, "6m"
	}
	s := Settings{
		StopOnFailure:      document.Choice(f.Get("on_task_failure"), "continue", "stop") == "stop",
		Retry:              compileRetry(f.Get("retry"), Retry{Period: day}),
		ManualRetry:        compileManualRetry(f.Get("manual_retry")),
		Restarts:           compileRestart(f.Get("restart")),
		MaxRuntime:         f.Get("max_runtime").Duration(runtimeSpan, runtime),
		MaxWait:            f.Get("max_wait").Duration(document.Span{Shortest: "1s", Longest: "25d"}, 25*day),
		ExpireWaitingAfter: unlessNone(f.Get("expire_waiting_after")).Duration(anySpan, 0),
		Logs:               document.Choice(f.Get("logs"), LogsAlways, LogsNever, LogsTopLevel, LogsOnError),
		Retention:          f.Get("retention").Duration(anySpan, 90*day),
		LiveView:           f.Get("live_view").Bool(false),
		AutoConnect:        f.Get("auto_connect").Bool(true),
		Notify:             c.notify(unlessNone(f.Get("notify"))),
		DelayedStart:       c.delayedStart(unlessNone(f.Get("delayed_start"))),
		Flow:               c.flow(f),
	}
	keepsData := s.Logs == LogsAlways || s.Logs == LogsOnError
	s.Resume = f.Get("resume").Bool(keepsData)
	for key, wanted := range map[string]bool{"resume": s.Resume, "restart": s.Restarts > 0} {
		if wanted && !keepsData {
			f.Get(key).Errorf("settings.%s needs the run's data, which logs: %s deletes; set logs to always or on-error, or turn %[1]s off", key, s.Logs)
		}
	}
	return s
}

// unlessNone takes a setting whose default is spelled out as none, or left empty, for one that is not there.
func unlessNone(n document.Node) document.Node {
	if n.IsNull() || n.Is("none") {
		return document.Node{}
	}
	return n
}

func compileManualRetry(n document.Node) ManualRetry {
	switch {
	case n.IsBool():
		return ManualRetry{Never: !n.Bool(true)}
	case n.Is("allow"):
		return ManualRetry{}
	case n.Is("never"):
		return ManualRetry{Never: true}
	}
	return ManualRetry{Within: n.Duration(anySpan, 0)}
}

func compileRestart(n document.Node) int {
	if !n.IsBool() {
		return n.Int(1, 5, 0)
	}
	if n.Bool(false) {
		return 1
	}
	return 0
}
