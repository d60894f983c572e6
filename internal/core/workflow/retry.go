package workflow

import (
	"time"

	"bide/internal/base/document"
	"bide/internal/base/times"
	"bide/internal/core/workflow/syntax"
)

// MaxCountedPeriod bounds count × interval, and how long Retry-After may put off such a retry.
const MaxCountedPeriod = 180 * time.Minute

// RetryPeriodSpan bounds the period of a retry.
var RetryPeriodSpan = document.Span{Shortest: "1s", Longest: "24h"}

var countedRetryKeys = syntax.Keys{
	{
		Name: "count", Type: syntax.Number{Min: 1, Max: int(MaxCountedPeriod / time.Minute)}, Default: "3",
		Help:  "How many retries.",
		Label: "Retry count", Hint: "Count × interval is at most 180m.",
	},
	{
		Name: "interval", Type: syntax.Duration{Span: document.Span{Shortest: "1m", Longest: "60m"}}, Default: "1m",
		Help:  "The time between them. count × interval is at most 180m.",
		Label: "Retry interval",
	},
}

var retryType = syntax.AnyOf{
	syntax.Duration{Span: RetryPeriodSpan, Examples: []string{"24h", "15m", "never"}},
	syntax.Flag{},
	syntax.Mapping{Keys: countedRetryKeys},
}

var retrySetting = &Setting{
	Key: syntax.Key{
		Name: "retry", Type: retryType, Default: "24h",
		Help:  "How transient failures are retried: for a period of up to " + RetryPeriodSpan.Longest + ", never, or {count, interval}.",
		Label: "Retry a step that got 429, 5xx or no connection",
	},
	Section: failuresSection,
	binding: binding{read: readRetry, show: showRetry},
}

// Retry says how transient failures are tried again: with backoff for a
// Period, or Count times, Interval apart. The zero Retry never does.
type Retry struct {
	Period   time.Duration
	Count    int
	Interval time.Duration
}

func compileRetry(n document.Node, fallback Retry) Retry {
	switch {
	case !n.Present():
		return fallback
	case n.Is("never") || n.Is("none") || n.IsBool() && !n.Flag():
		return Retry{}
	case n.IsBool():
		n.Errorf("%s must be a period such as 15m, never, or {count, interval}", n.Name)
		return fallback
	case n.IsScalar():
		return Retry{Period: n.Duration(RetryPeriodSpan, fallback.Period)}
	}
	f := countedRetryKeys.Read(n)
	retry := Retry{Count: f.Number("count"), Interval: f.Duration("interval")}
	if total := time.Duration(retry.Count) * retry.Interval; total > MaxCountedPeriod {
		n.Errorf("%s is %d times %s, which is %gm, but count × interval must be between 1m and 180m",
			n.Name, retry.Count, times.FormatDuration(retry.Interval), total.Minutes())
	}
	return retry
}

func readRetry(in reading, s *Settings) {
	byDefault := Retry{Period: in.key.Duration(document.Node{})}
	s.Retry = compileRetry(in.node, byDefault)
}

func showRetry(s *Settings, written spelling) any {
	switch {
	case s.Retry.Count > 0:
		return map[string]any{"count": s.Retry.Count, "interval": written.at("interval").duration(s.Retry.Interval)}
	case s.Retry.Period > 0:
		return written.duration(s.Retry.Period)
	}
	return "never"
}
