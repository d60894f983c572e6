package chaos

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"bide/internal/core/workflow"
)

// The generated workflows all live within a few days of start.
var (
	start       = time.Date(2027, time.March, 1, 9, 0, 0, 0, time.UTC)
	windowStart = start.Add(20 * time.Minute)
	windowEnd   = start.Add(50 * time.Minute)
	// horizon is before the end of any run's retention.
	horizon = start.Add(89 * 24 * time.Hour)
)

// waitTimeout is so long that a wake-up which only the timeout made up for stands out.
const waitTimeout = 24 * time.Hour

// The workflows. A webhook starts main, which calls child. A schedule starts ticker, and a record watcher.
const (
	mainName    = "main"
	childName   = "child"
	tickerName  = "ticker"
	watcherName = "watcher"
)

// attemptTimeout is longer than the provider ever takes.
const attemptTimeout = 2 * time.Minute

var (
	simpleKinds = []string{"http", "http", "http", "http", "sleep", "broken", "event", "when", "date", "callback", "signal", "write", "set"}
	// The many runs of the ticker and the watcher are short. The watcher writes no record, or it would start itself.
	tickerKinds  = []string{"http", "http", "sleep", "signal", "write"}
	watcherKinds = []string{"http", "http", "sleep", "signal"}
)

// generator writes workflows in YAML's flow style. A step's id begins with its kind.
type generator struct {
	*rand.Rand
	steps  int
	prefix string
	// kinds are those of the steps that hold no others.
	kinds []string
	// indices is a template for the part of a step's path that follows its id. A loop's items are those parts.
	indices string
}

// pathIn returns the path of the step that has made a request.
func pathIn(request workflow.Call) string { return request.(*workflow.HTTPCall).Header.Get("Step") }

func pick[T any](r *rand.Rand, options ...T) T { return options[r.IntN(len(options))] }

// rules are what the witness must know of the workflows.
type rules struct {
	// windowed says that main has a delayed start.
	windowed bool
	// limit is main's concurrency limit for each trigger.body.n, or 0.
	limit int
	// triggered lists the workflows that have a trigger.
	triggered []string
	schedule  schedule
	// watchedField is the one whose change starts the watcher, or empty for any.
	watchedField string
}

// generate returns the workflows of one seed, in the order in which to apply them.
func generate(r *rand.Rand) ([]string, rules) {
	main, known := generateMain(r)
	sources := []string{generateChild(r), main}
	known.triggered = []string{mainName}
	if r.IntN(2) == 0 {
		known.watchedField = pick(r, "", "on", "due")
		known.triggered = append(known.triggered, watcherName)
		sources = append(sources, generateWatcher(r, known.watchedField))
	}
	if r.IntN(2) == 0 {
		known.schedule = schedule{interval: pick(r, time.Minute, 2*time.Minute, 5*time.Minute), cron: r.IntN(2) == 0, spells: 1 + r.IntN(2)}
		known.triggered = append(known.triggered, tickerName)
		sources = append(sources, generateTicker(r, known.schedule))
	}
	return sources, known
}

func generateWatcher(r *rand.Rand, field string) string {
	g := &generator{Rand: r, prefix: "w", kinds: watcherKinds}
	trigger := "type: r"
	if field != "" {
		trigger += ", fields: [" + field + "]"
	}
	return fmt.Sprintf("name: watcher\ntrigger: {record: {%s}}\nsteps: %s\nsettings: {retry: 2m}\n", trigger, g.list(0))
}

func generateTicker(r *rand.Rand, ticks schedule) string {
	g := &generator{Rand: r, prefix: "t", kinds: tickerKinds}
	trigger := fmt.Sprintf("every: %dm", ticks.interval/time.Minute)
	if ticks.cron {
		trigger = fmt.Sprintf("cron: '*/%d * * * *'", ticks.interval/time.Minute)
	}
	return fmt.Sprintf("name: ticker\ntrigger: {schedule: {%s}}\nsteps: %s\nsettings: {retry: 2m}\n", trigger, g.list(0))
}

func generateMain(r *rand.Rand) (source string, main rules) {
	g := &generator{Rand: r, kinds: append(slices.Clone(simpleKinds), "call")}
	settings := []string{
		"on_task_failure: " + pick(r, "continue", "continue", "stop"),
		"retry: " + pick(r, "15m", "{count: 2}", "never"),
		pick(r, "restart: false", "restart: 1", "restart: 2"),
		"notify: {on_failure: [{webhook: 'https://ops.test/'}]}",
	}
	main.limit = pick(r, 0, 0, 1, 2)
	if main.limit > 0 {
		settings = append(settings, fmt.Sprintf("concurrency: {limit: %d, key: trigger.body.n, on_limit: %s}", main.limit, pick(r, "queue", "queue", "skip", "replace")))
	}
	settings = append(settings, pick(r, "throttle: none", "throttle: none", "throttle: {limit: 1, per: 7m}"), pick(r, "debounce: none", "debounce: none", "debounce: {for: 1s}"))
	main.windowed = r.IntN(3) == 0
	if main.windowed {
		settings = append(settings, fmt.Sprintf("delayed_start: {name: Freeze, buffer: %s, window: {start: %s, end: %s}}",
			pick(r, "none", "random"), windowStart.Format(time.RFC3339), windowEnd.Format(time.RFC3339)))
	}
	return fmt.Sprintf("name: main\ntrigger: {webhook: {}}\nsteps: %s\nsettings: {%s}\n", g.list(2), strings.Join(settings, ", ")), main
}

// childLimit is the concurrency limit of a child that has one.
const childLimit = 2

func generateChild(r *rand.Rand) string {
	g := &generator{Rand: r, prefix: "c", kinds: simpleKinds}
	flow := pick(r, "concurrency: none", "concurrency: none", fmt.Sprintf("concurrency: {limit: %d}", childLimit), "throttle: {limit: 1, per: 1m}")
	return fmt.Sprintf("name: child\nsteps: %s\nsettings: {retry: 2m, restart: %t, %s}\n", g.list(1), r.IntN(3) == 0, flow)
}

func (g *generator) list(depth int) string {
	steps := make([]string, 1+g.IntN(2+depth))
	before := ""
	for i := range steps {
		before, steps[i] = g.step(depth, before)
	}
	return "[" + strings.Join(steps, ", ") + "]"
}

// step may need or handle the step before it, if there is one.
func (g *generator) step(depth int, before string) (id, source string) {
	kinds := slices.Clone(g.kinds)
	if depth > 0 {
		kinds = append(kinds, "loop", "parallel", "parallel", "branch")
	}
	g.steps++
	kind := pick(g.Rand, kinds...)
	id = fmt.Sprintf("%s_%s%d", kind, g.prefix, g.steps)
	timeout := fmt.Sprintf("timeout: %s, on_timeout: %s", pick(g.Rand, "10m", waitTimeout.String()), pick(g.Rand, "continue", "continue", "fail"))
	inner := func() string { return "steps: " + g.list(depth-1) }

	var action string
	switch kind {
	case "http":
		varying := pick(g.Rand, "trigger.body.n", "now()", "uuid()")
		action = fmt.Sprintf("http: {url: 'https://x.test/', headers: {Step: '%s'}, json: {n: '${{ %s }}'}, idempotent: %t}, timeout: %s",
			id+g.indices, varying, g.IntN(3) > 0, attemptTimeout)
	case "sleep":
		action = "wait: {for: " + pick(g.Rand, "1s", "3m", "40m") + "}"
	case "broken":
		action = "wait: {for: '${{ trigger.body.missing }}'}"
	case "event":
		action = fmt.Sprintf("wait: {event: e, key: %d, %s}", g.IntN(2), timeout)
	case "when":
		action = fmt.Sprintf("wait: {record: r/%d, when: record.on == true, %s}", g.IntN(2), timeout)
	case "date":
		action = fmt.Sprintf("wait: {record: r/%d, date: due, %s}", g.IntN(2), timeout)
	case "callback":
		action = fmt.Sprintf("wait: {callback: %s, %s}", id, timeout)
	case "signal":
		action = fmt.Sprintf("signal: {name: e, key: %d, data: '${{ run.id }} %s'}", g.IntN(2), id)
	case "write":
		action = fmt.Sprintf("record: {key: r/%d, set: {on: %t}}", g.IntN(2), g.IntN(2) == 0)
	case "set":
		action = "set: {n: '${{ trigger.body.n + 1 }}'}"
	case "loop":
		outer := g.indices
		g.indices = "${{ item }}"
		action = fmt.Sprintf("loop: {over: ['%[1]s.0', '%[1]s.1', '%[1]s.2'], concurrency: %d, %s}", outer, 1+g.IntN(3), inner())
		g.indices = outer
	case "parallel":
		action = fmt.Sprintf("parallel: {first: %t, branches: [{%s}, {%s}]}", g.IntN(2) == 0, inner(), inner())
	case "branch":
		action = fmt.Sprintf("branch: [{if: trigger.body.n %% 2 == 0, %s}, {%s}]", inner(), inner())
	case "call":
		action = fmt.Sprintf("call: {workflow: child, input: {n: 1}, wait: %t}", g.IntN(4) > 0)
	}
	switch chance := g.IntN(8); {
	case before == "":
	case chance == 0 || chance < 5 && strings.HasPrefix(before, "broken"):
		action += fmt.Sprintf(`, if: 'steps.%s.status != "succeeded"'`, before)
	case chance < 3:
		action += ", needs: " + before
	}
	return id, fmt.Sprintf("{id: %s, optional: %t, %s}", id, g.IntN(8) == 0, action)
}
