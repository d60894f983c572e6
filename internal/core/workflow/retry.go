package workflow

import (
	"time"

	"bide/internal/base/document"
	"bide/internal/base/times"
)

// MaxCountedPeriod bounds count × interval, and how long Retry-After may put off such a retry.
const MaxCountedPeriod = 180 * time.Minute

var (
	periodSpan   = document.Span{Shortest: "1s", Longest: "24h"}
	intervalSpan = document.Span{Shortest: "1m", Longest: "60m"}
)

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
	case n.Is("never") || n.Is("none") || n.IsBool() && !n.Bool(false):
		return Retry{}
	case n.IsBool():
		n.Errorf("%s must be a period such as 15m, never, or {count, interval}", n.Name)
		return fallback
	case n.IsScalar():
		return Retry{Period: n.Duration(periodSpan, fallback.Period)}
	}
	f := n.Fields("count", "interval")
	retry := Retry{
		Count:    f.Get("count").Int(1, int(MaxCountedPeriod/time.Minute), 3),
		Interval: f.Get("interval").Duration(intervalSpan, time.Minute),
	}
	if total := time.Duration(retry.Count) * retry.Interval; total > MaxCountedPeriod {
		n.Errorf("%s is %d times %s, which is %gm, but count × interval must be between 1m and 180m",
			n.Name, retry.Count, times.FormatDuration(retry.Interval), total.Minutes())
	}
	return retry
}
