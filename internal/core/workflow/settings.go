package workflow

import (
	"time"

	"bide/internal/base/document"
	"bide/internal/core/workflow/syntax"
)

const day = 24 * time.Hour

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

// Logs says whose data a run's history keeps.
type Logs string

// The log levels.
const (
	LogsAlways   Logs = "always"
	LogsNever    Logs = "never"
	LogsTopLevel Logs = "top-level"
	LogsOnError  Logs = "on-error"
)

// The sections of the settings page.
var (
	delaySection = &Section{
		ID: "delay", Title: "Delayed start",
		About: "Holds triggered runs back, and starts them later. Runs by hand, reruns and calls are never held.",
	}
	failuresSection = &Section{ID: "failures", Title: "Failures and retries", About: "What happens when a step fails."}
	recoverySection = &Section{ID: "recovery", Title: "Rerun, resume and restart", About: "What can happen once a run has ended."}
	limitsSection   = &Section{ID: "limits", Title: "Time limits", About: "Write a duration with its unit: 90s, 15m, 1h30m or 3d."}
	logsSection     = &Section{
		ID: "logs", Title: "Logs",
		About: "Logs are a run's trigger data and each step's input, output and error. Statuses and times are always kept, and a run by hand is always logged in full.",
	}
	flowSection = &Section{
		ID: "flow", Title: "Flow control",
		About: "A key is an expression, such as trigger.body.customer. Runs with the same key count together; without one, all runs do.",
	}
	notifySection = &Section{
		ID: "notify", Title: "Notifications",
		About: "The first message goes out at once, and further ones as a digest every 15 minutes. An address may be ${{ secrets.NAME }}; empty it to remove it.",
	}
	canvasSection = &Section{ID: "canvas", Title: "Canvas", About: "How the canvas behaves for this workflow."}

	// Sections lists them in the order of the page.
	Sections = []*Section{delaySection, failuresSection, recoverySection, limitsSection, logsSection, flowSection, notifySection, canvasSection}
)

// DeclaredSettings lists every setting, in the order in which they are shown and written.
// One that takes more than a few lines to read is declared in the file of its type.
var DeclaredSettings = []*Setting{
	retrySetting,
	{
		Key: syntax.Key{
			Name: "on_task_failure", Default: "continue",
			Type: syntax.Choice{
				{Word: "continue", Label: "Continue", Hint: "The steps that do not rely on it still run. The run ends as failed."},
				{Word: "stop", Label: "Stop", Hint: "No further step starts."},
			},
			Help:  "continue runs the steps that do not rely on the failed one. stop starts no more.",
			Label: "Once a step has failed for good",
		},
		Section: failuresSection,
		binding: binding{
			read: func(in reading, s *Settings) { s.StopOnFailure = in.key.Word(in.node) == "stop" },
			show: func(s *Settings, _ spelling) any {
				if s.StopOnFailure {
					return "stop"
				}
				return "continue"
			},
		},
	},
	manualRetrySetting,
	resumeSetting,
	restartSetting,
	{
		Key: syntax.Key{
			Name: "max_runtime", Type: upTo("90m"), Default: "90m",
			Help:  "The longest time at work, waits not counted. For a sync webhook, the bound and the default are " + maxSyncRuntime + ".",
			Label: "Longest time at work", Hint: "Waiting does not count.",
		},
		Section: limitsSection,
		binding: durationIn(func(s *Settings) *time.Duration { return &s.MaxRuntime }),
		adjust: func(key *syntax.Key, t Trigger) {
			if t.Sync() {
				key.Type = upTo(maxSyncRuntime)
				key.Default = maxSyncRuntime
				key.Hint += " The webhook is sync, which lowers the limit."
			}
		},
	},
	{
		Key: syntax.Key{
			Name: "max_wait", Type: upTo("25d"), Default: "25d",
			Help:  "The longest wait for an event or a callback.",
			Label: "Longest wait", Hint: "For an event or a callback.",
		},
		Section: limitsSection,
		binding: durationIn(func(s *Settings) *time.Duration { return &s.MaxWait }),
	},
	{
		Key: syntax.Key{
			Name: "expire_waiting_after", Type: syntax.OrNone{Of: syntax.Duration{}},
			Help:  "Cancels a run that has been that long in one wait for a condition, an event or a callback.",
			Label: "Cancel a waiting run after", Hint: "So long in one wait for a record, event or callback. Empty means never.",
		},
		Section: limitsSection,
		binding: durationIn(func(s *Settings) *time.Duration { return &s.ExpireWaitingAfter }),
	},
	{
		Key: syntax.Key{
			Name: "logs", Default: string(LogsAlways),
			Type: syntax.Choice{
				{Word: string(LogsAlways), Label: "Always"},
				{Word: string(LogsOnError), Label: "On error", Hint: "Kept unless the run succeeds."},
				{Word: string(LogsTopLevel), Label: "Top level", Hint: "Nothing from inside loops or child runs. Rules out resume and restart."},
				{Word: string(LogsNever), Label: "Never", Hint: "Rules out rerun, resume and restart."},
			},
			Help:  "Whose trigger data and steps' data is kept.",
			Label: "Log level",
		},
		Section: logsSection,
		binding: wordIn(func(s *Settings) *Logs { return &s.Logs }),
	},
	{
		Key: syntax.Key{
			Name: "retention", Type: syntax.Duration{}, Default: "90d",
			Help:  "How long an ended run is kept.",
			Label: "Keep an ended run for",
		},
		Section: logsSection,
		binding: durationIn(func(s *Settings) *time.Duration { return &s.Retention }),
	},
	{
		Key: syntax.Key{
			Name: "live_view", Type: syntax.Flag{}, Default: "false",
			Help:  "Whether the canvas follows triggered runs, and not only those by hand.",
			Label: "Live view of triggered runs", Hint: "The canvas always follows runs by hand. With this, it follows triggered ones too.",
		},
		Section: canvasSection,
		binding: valueIn(syntax.Key.Flag, func(s *Settings) *bool { return &s.LiveView }),
	},
	{
		Key: syntax.Key{
			Name: "auto_connect", Type: syntax.Flag{}, Default: "true",
			Help:  "Whether a step added on the canvas is joined to the one before it.",
			Label: "Connect new steps", Hint: "A new step is joined after the selected one. Otherwise it lies loose until you connect it.",
		},
		Section: canvasSection,
		binding: valueIn(syntax.Key.Flag, func(s *Settings) *bool { return &s.AutoConnect }),
	},
	notifySetting,
	delayedStartSetting,
	concurrencySetting,
	throttleSetting,
	debounceSetting,
}

const maxSyncRuntime = "6m"

func upTo(longest string) syntax.Duration {
	return syntax.Duration{Span: document.Span{Shortest: "1s", Longest: longest}}
}
