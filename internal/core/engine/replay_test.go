package engine_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"bide/internal/core/engine"
)

var seeds = flag.Int("seeds", 150, "how many generated runs to check")

// stored compares only what a state stores.
var stored = cmp.Options{
	cmpopts.IgnoreUnexported(engine.Branch{}, engine.OpenStep{}, engine.Loop{}),
	cmpopts.EquateEmpty(),
}

func TestASnapshotAndTheJournalAfterItAreTheStateAtEveryCommit(t *testing.T) {
	ends := map[engine.Status]int{}
	for seed := range uint64(*seeds) {
		random := rand.New(rand.NewPCG(seed, 0))
		document := (&generator{random: random}).document()
		w := load(t, document)
		w.afterCommit = func() {
			replayed := w.archive.state()
			if !cmp.Equal(w.state, replayed, stored) {
				t.Fatalf("seed %d: %s\nafter %s\n-live +replayed:\n%s", seed, document, w.history(), cmp.Diff(w.state, replayed, stored))
			}
		}
		w.run.Start()
		w.work()
		for range 40 {
			w.befall(random)
		}
		if ending := w.state.Totals.Ending; ending != nil {
			ends[ending.Status]++
		}
	}
	if len(ends) < 3 {
		t.Fatalf("the runs ended as %v, which shows too little", ends)
	}
}

// befall lets one thing happen to the run.
func (w *worker) befall(random *rand.Rand) {
	if ending := w.state.Totals.Ending; ending != nil {
		if ending.Status.Faulty() {
			w.resume()
		}
		return
	}
	inFlight := slices.Sorted(maps.Keys(w.inFlight))
	watching := w.watching()
	switch roll := random.IntN(100); {
	case roll < 1:
		w.run.Cancel("cancelled")
		w.work()
	case roll < 6:
		w.crash()
	case roll < 16:
		w.run.NoteNews(pick(random, append(watching, "nowhere")))
		w.checkpoint()
		w.work()
	case roll < 70 && len(inFlight) > 0:
		w.answer(pick(random, inFlight), pick(random, []engine.Outcome{ok, ok, ok, refused, unavailable, unanswered}))
	case roll < 85 && len(watching) > 0:
		w.deliver(pick(random, watching), pick(random, []engine.Outcome{event(), {Output: map[string]any{}, Failure: refused.Failure}}))
	default:
		w.wakeAfter(time.Duration(random.IntN(90)) * time.Minute)
	}
}

// watching returns, in order, the paths of the steps that wait for news.
func (w *worker) watching() []string {
	var paths []string
	for path, open := range engine.OpenSteps(w.workflow, w.state) {
		if open.Watch != nil {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

// generator writes workflows of every kind of step, nested, with conditions on the steps before.
type generator struct {
	random *rand.Rand
	count  int
}

const maxNesting = 2

func (g *generator) document() string {
	policy := pick(g.random, []string{"continue", "continue", "stop"})
	return fmt.Sprintf("settings: {on_task_failure: %s}\nsteps: %s", policy, g.list(0, nil))
}

// list writes steps that can see those with the visible ids.
func (g *generator) list(depth int, visible []string) string {
	var steps []string
	for range 1 + g.random.IntN(4-depth) {
		g.count++
		id := fmt.Sprint("s", g.count)
		steps = append(steps, fmt.Sprintf("{id: %s, %s%s}", id, g.options(visible), g.action(depth, visible)))
		visible = append(slices.Clip(visible), id)
	}
	return "[" + strings.Join(steps, ", ") + "]"
}

func (g *generator) options(visible []string) string {
	options := []string{"", "", "", "optional: true, "}
	if len(visible) > 0 {
		other := pick(g.random, visible)
		options = append(options, "needs: ["+other+"], ", "if: steps."+other+`.status == "failed", `)
	}
	return pick(g.random, options)
}

func (g *generator) action(depth int, visible []string) string {
	if depth < maxNesting && g.random.IntN(3) == 0 {
		return g.container(func() string { return g.list(depth+1, visible) })
	}
	return pick(g.random, []string{
		`http: {url: "https://x.test/"}`,
		`http: {url: "https://x.test/", json: {at: "${{ now() }}"}}`,
		`set: {id: "${{ uuid() }}"}`,
		`wait: {for: 1h}`,
		`wait: {event: go, timeout: 2h}`,
		brokenWait,
		`call: {workflow: child}`,
		`record: {key: a/1, set: {n: "${{ (record.n ?? 0) + 1 }}"}}`,
	})
}

func (g *generator) container(list func() string) string {
	switch g.random.IntN(5) {
	case 0:
		return fmt.Sprintf("branch: [{if: now().Minute() < 30, steps: %s}, {steps: %s}]", list(), list())
	case 1:
		return fmt.Sprintf("parallel: {branches: [{steps: %s}, {steps: %s}]}", list(), list())
	case 2:
		return fmt.Sprintf("parallel: {first: true, branches: [{steps: %s}, {steps: %s}]}", list(), list())
	case 3:
		return fmt.Sprintf("loop: {over: [1, 2, 3], concurrency: 2, steps: %s}", list())
	}
	return fmt.Sprintf("loop: {until: index == 1, steps: %s}", list())
}
