package workflow

import (
	"fmt"
	"time"

	"bide/internal/core/workflow/syntax"
)

var manualRetrySetting = &Setting{
	Key: syntax.Key{
		Name: "manual_retry", Type: syntax.AnyOf{syntax.String{Examples: []string{"allow", "never", "7d"}}, syntax.Flag{}}, Default: "allow",
		Help:  "Whether an ended run may be rerun or resumed: allow, never, or for how long.",
		Label: "Rerun or resume by hand",
	},
	Section: recoverySection,
	binding: binding{read: readManualRetry, show: showManualRetry},
}

// ManualRetry says whether an ended run may be rerun or resumed.
type ManualRetry struct {
	Never bool
	// Within, unless zero, is for how long after the run's end.
	Within time.Duration
}

func readManualRetry(in reading, s *Settings) {
	switch n := in.node; {
	case n.IsBool():
		s.ManualRetry.Never = !n.Flag()
	case n.Is("never"):
		s.ManualRetry.Never = true
	case !n.Is("allow"):
		s.ManualRetry.Within = n.Duration(syntax.AnySpan, 0)
	}
}

func showManualRetry(s *Settings, written spelling) any {
	switch {
	case s.ManualRetry.Never:
		return "never"
	case s.ManualRetry.Within > 0:
		return written.duration(s.ManualRetry.Within)
	}
	return "allow"
}

var resumeSetting = &Setting{
	Key: syntax.Key{
		Name: "resume", Type: syntax.Flag{},
		Help:  "Whether a failed run may go on from where it failed. The default is true where logs allows.",
		Label: "Allow resuming", Hint: "A run that failed can go on from where it did, repeating no step that succeeded.",
	},
	Section:  recoverySection,
	RuledOut: needsRunData,
	binding:  valueIn(syntax.Key.Flag, func(s *Settings) *bool { return &s.Resume }),
	settle: func(in reading, s *Settings) {
		if !in.node.Present() {
			s.Resume = s.Logs.keepsData()
		}
		if s.Resume {
			requireRunData(in, s)
		}
	},
}

// MaxRestarts is how often at most a run starts over by itself.
const MaxRestarts = 5

var restartSetting = &Setting{
	Key: syntax.Key{
		Name: "restart", Type: syntax.AnyOf{syntax.Flag{}, syntax.Number{Min: 1, Max: MaxRestarts}}, Default: "false",
		Help:  fmt.Sprintf("How often a failed run starts over by itself: false, true for once, or up to %d.", MaxRestarts),
		Label: "Restart automatically", Hint: "A minute after a run has failed or timed out, a new one starts from the beginning.",
	},
	Section:  recoverySection,
	RuledOut: needsRunData,
	binding:  binding{read: readRestart, show: showRestart},
	settle: func(in reading, s *Settings) {
		if s.Restarts > 0 {
			requireRunData(in, s)
		}
	},
}

func readRestart(in reading, s *Settings) {
	if !in.node.IsBool() {
		s.Restarts = in.key.Number(in.node)
	} else if in.key.Flag(in.node) {
		s.Restarts = 1
	}
}

func showRestart(s *Settings, _ spelling) any {
	if s.Restarts > 1 {
		return s.Restarts
	}
	return s.Restarts == 1
}

func (l Logs) keepsData() bool { return l == LogsAlways || l == LogsOnError }

// requireRunData reports a setting that is on, although the log level deletes what it needs.
func requireRunData(in reading, s *Settings) {
	if !s.Logs.keepsData() {
		in.node.Errorf("settings.%s needs the run's data, which logs: %s deletes; set logs to always or on-error, or turn %[1]s off", in.key.Name, s.Logs)
	}
}

func needsRunData(w *Workflow) string {
	if w.Settings.Logs.keepsData() {
		return ""
	}
	return "Not possible while the log level is " + string(w.Settings.Logs) + ", which deletes the data that this needs. Change it under Logs."
}
