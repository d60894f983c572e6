package workflow

import (
	"time"

	"bide/internal/base/document"
	"bide/internal/base/expression"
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

func (c *compiler) flow(settings document.Fields) Flow {
	var flow Flow
	span := document.Span{Shortest: "1s", Longest: "30d"}
	given := func(key string, keys ...string) (document.Fields, bool) {
		n := unlessNone(settings.Get(key))
		return n.Fields(append(keys, "key")...), n.Present()
	}
	key := func(f document.Fields) *expression.Expression { return c.beforeRun().expression(f.Get("key")) }
	if f, ok := given("concurrency", "limit", "on_limit"); ok {
		flow.Concurrency = &Concurrency{
			Limit: f.Require("limit").Int(1, MaxConcurrency, 1), OnLimit: document.Choice(f.Get("on_limit"), Queue, Skip, Replace), Key: key(f),
		}
	}
	if f, ok := given("throttle", "limit", "per"); ok {
		flow.Throttle = &Throttle{Limit: f.Require("limit").Int(1, 1_000_000, 1), Per: f.Require("per").Duration(span, time.Second), Key: key(f)}
	}
	if f, ok := given("debounce", "for"); ok {
		flow.Debounce = &Debounce{For: f.Require("for").Duration(span, time.Second), Key: key(f)}
	}
	return flow
}
