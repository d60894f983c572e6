package workflow

import (
	"time"

	"bide/internal/base/expression"
	"bide/internal/core/workflow/syntax"
)

// MaxConcurrency bounds concurrency.limit.
const MaxConcurrency = 1000

// OnLimit is what happens to a run that would pass a concurrency limit.
type OnLimit string

// The values of on_limit.
const (
	Queue   OnLimit = "queue"
	Skip    OnLimit = "skip"
	Replace OnLimit = "replace"
)

// Flow is a workflow's flow control. A nil part does not apply, and a nil Key is one that all runs share.
type Flow struct {
	Concurrency *Concurrency
	Throttle    *Throttle
	Debounce    *Debounce
}

// Concurrency bounds how many runs with one key have started and not ended.
type Concurrency struct {
	Limit   int
	OnLimit OnLimit
	Key     *expression.Expression
}

// Throttle spaces the starts of runs with one key.
type Throttle struct {
	Limit int
	Per   time.Duration
	Key   *expression.Expression
}

// Interval is the time between two starts.
func (t *Throttle) Interval() time.Duration { return t.Per / time.Duration(t.Limit) }

// Debounce keeps a run queued For a while, in which a newer one with the same key takes its place.
type Debounce struct {
	For time.Duration
	Key *expression.Expression
}

var flowKey = syntax.Key{Name: "key", Type: syntax.Text{}, Help: "An expression on trigger. Without it all runs share a key."}

var concurrencyKeys = syntax.Keys{
	{Name: "limit", Type: syntax.Number{Min: 1, Max: MaxConcurrency}, Required: true, Help: "How many.", Label: "Runs at once", Starter: "1"},
	{
		Name: "on_limit", Default: string(Queue),
		Type: syntax.Choice{
			{Word: string(Queue), Label: "Queue the new run"},
			{Word: string(Skip), Label: "Cancel the new run"},
			{Word: string(Replace), Label: "Cancel the oldest run"},
		},
		Help:  "A further run waits, is cancelled, or cancels the oldest.",
		Label: "At the limit",
	},
	flowKey,
}

var concurrencySetting = &Setting{
	Key: syntax.Key{
		Name: "concurrency", Type: syntax.OrNone{Of: syntax.Mapping{Keys: concurrencyKeys}},
		Help: "Bounds how many runs with one key have started and not ended.",
		Hint: "Limits how many runs have started and not ended.",
	},
	Section: flowSection,
	binding: binding{read: readConcurrency, show: showConcurrency},
}

func readConcurrency(in reading, s *Settings) {
	if in.node.Present() {
		f := concurrencyKeys.Read(in.node)
		s.Flow.Concurrency = &Concurrency{Limit: f.Number("limit"), OnLimit: OnLimit(f.Word("on_limit")), Key: in.flowKey(f)}
	}
}

func showConcurrency(s *Settings, written spelling) any {
	c := s.Flow.Concurrency
	if c == nil {
		return nil
	}
	return withFlowKey(map[string]any{"limit": c.Limit, "on_limit": string(c.OnLimit)}, c.Key, written)
}

var throttleKeys = syntax.Keys{
	{Name: "limit", Type: syntax.Number{Min: 1, Max: 1_000_000}, Required: true, Help: "How many start in each period.", Label: "Runs", Starter: "10"},
	{Name: "per", Type: upTo("30d"), Required: true, Help: "The period.", Starter: "1m"},
	flowKey,
}

var throttleSetting = &Setting{
	Key: syntax.Key{
		Name: "throttle", Type: syntax.OrNone{Of: syntax.Mapping{Keys: throttleKeys}},
		Help: "Starts the runs with one key evenly spaced.",
		Hint: "Starts runs evenly spaced, and queues the rest.",
	},
	Section: flowSection,
	binding: binding{read: readThrottle, show: showThrottle},
}

func readThrottle(in reading, s *Settings) {
	if in.node.Present() {
		f := throttleKeys.Read(in.node)
		s.Flow.Throttle = &Throttle{Limit: f.Number("limit"), Per: f.Duration("per"), Key: in.flowKey(f)}
	}
}

func showThrottle(s *Settings, written spelling) any {
	t := s.Flow.Throttle
	if t == nil {
		return nil
	}
	return withFlowKey(map[string]any{"limit": t.Limit, "per": written.at("per").duration(t.Per)}, t.Key, written)
}

var debounceKeys = syntax.Keys{
	{Name: "for", Type: upTo("30d"), Required: true, Help: "How long.", Starter: "30s"},
	flowKey,
}

var debounceSetting = &Setting{
	Key: syntax.Key{
		Name: "debounce", Type: syntax.OrNone{Of: syntax.Mapping{Keys: debounceKeys}},
		Help: "Keeps a run queued for a while, in which a newer one with the same key takes its place.",
		Hint: "Keeps a run queued for a while, in which a newer one takes its place.",
	},
	Section: flowSection,
	binding: binding{read: readDebounce, show: showDebounce},
}

func readDebounce(in reading, s *Settings) {
	if in.node.Present() {
		f := debounceKeys.Read(in.node)
		s.Flow.Debounce = &Debounce{For: f.Duration("for"), Key: in.flowKey(f)}
	}
}

func showDebounce(s *Settings, written spelling) any {
	d := s.Flow.Debounce
	if d == nil {
		return nil
	}
	return withFlowKey(map[string]any{"for": written.at("for").duration(d.For)}, d.Key, written)
}

func (c *compiler) flowKey(f syntax.Fields) *expression.Expression {
	return c.beforeRun().expression(f.Get(flowKey.Name))
}

func withFlowKey(shown map[string]any, key *expression.Expression, written spelling) map[string]any {
	if key != nil {
		shown[flowKey.Name] = written.at(flowKey.Name).text(key.Source())
	}
	return shown
}
