package service_test

import (
	"testing"
	"time"

	"bide/internal/core/engine"
)

func TestRunsThatCountAtOnceLoseNoCount(t *testing.T) {
	const runs = 200
	for name, c := range map[string]struct {
		steps  string
		atOnce bool
	}{
		"from the record": {steps: `{id: add, record: {key: count/1, set: {n: "${{ (record.n ?? 0) + 1 }}"}}}`, atOnce: true},
		"from an earlier read": {steps: `{id: read, record: {key: count/1}}, {id: pause, wait: {for: 1s}},
			{id: add, record: {key: count/1, set: {n: "${{ (steps.read.output.n ?? 0) + 1 }}"}}}`},
	} {
		withRig(t, func(r *rig) {
			r.apply(hooked + "steps: [{id: start, wait: {for: 1m}}, " + c.steps + "]")
			var ids []string
			for range runs {
				ids = append(ids, r.post("w", 1))
			}
			r.pass(10 * time.Minute)
			succeeded := 0
			for _, id := range ids {
				run, err := r.History.Run(r.ctx, id)
				r.must(err)
				if run.Status == engine.Succeeded {
					succeeded++
				}
			}
			record, err := r.Records.Get(r.ctx, recordKey("count/1"))
			r.must(err)
			if record["n"] != succeeded || c.atOnce && succeeded != runs {
				r.Errorf("%s: %d runs succeeded, and left %v", name, succeeded, record["n"])
			}
		})
	}
}
