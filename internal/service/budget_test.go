package service_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"bide/internal/core/engine"
)

// A search of longText counts as 4 million units of work, though it is quick.
const search = `trigger.body contains "b"`

var longText = strings.Repeat("a", 4_000_000)

// costly is an expression that uses four fifths of its own budget.
const costly = `'${{ any(1..300, ` + search + `) }}'`

func TestTheExpressionsOfAStepShareABudget(t *testing.T) {
	for step, status := range map[string]engine.Status{
		"set: [" + strings.Repeat(costly+", ", 3) + "]":                                         engine.Succeeded,
		"set: [" + strings.Repeat(`'${{ `+search+` }}', `, 2000) + "]":                          engine.Failed,
		"http: {url: 'https://x.test/', json: [" + strings.Repeat(costly+", ", 9) + "]}":        engine.Failed,
		"branch: [" + repeatNumbered(`{if: `+costly+`, steps: [{id: s%d, set: 1}]}, `, 9) + "]": engine.Failed,
	} {
		withRig(t, func(r *rig) {
			r.apply(hooked + "steps: [{id: a, " + step + "}]")
			id := r.post("w", longText)
			r.pass(time.Second)
			if run := r.expect(id, status); status == engine.Failed && !strings.Contains(run.Reason, "together do more work than the limit") {
				r.Errorf("the reason is %q", run.Reason)
			}
		})
	}
}

func TestMaxRuntimeStopsARunBetweenCostlySteps(t *testing.T) {
	withRig(t, func(r *rig) {
		// The clock stands still while an expression is evaluated, so each step's second passes as it is stored.
		r.config.Observe = func(string, engine.Line) { time.Sleep(time.Second) }
		r.apply(hooked + "settings: {max_runtime: 3s}\nsteps: [" + repeatNumbered(`{id: s%d, set: `+costly+`}, `, 8) + "]")
		id := r.post("w", longText)
		r.pass(time.Minute)
		r.expect(id, engine.TimedOut)
	})
}

func repeatNumbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}
