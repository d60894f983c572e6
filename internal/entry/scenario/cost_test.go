package scenario

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/seam/store"
	"bide/internal/seam/store/pebble"
)

// meter counts what goes to and comes from a store.
type meter struct {
	*pebble.Store
	cost
}

type cost struct{ writes, written, read int }

func (m *meter) Commit(ctx context.Context, writes ...store.Write) (store.Version, error) {
	for _, w := range writes {
		m.writes, m.written = m.writes+1, m.written+len(w.Value)
	}
	return m.Store.Commit(ctx, writes...)
}

func (m *meter) Get(ctx context.Context, key store.Key) (store.Item, error) {
	item, err := m.Store.Get(ctx, key)
	m.read += len(item.Value)
	return item, err
}

func (m *meter) Range(ctx context.Context, r store.Range) ([]store.Item, error) {
	items, err := m.Store.Range(ctx, r)
	for _, item := range items {
		m.read += len(item.Value)
	}
	return items, err
}

func (c cost) report(b *testing.B) {
	b.ReportMetric(float64(c.writes)/float64(b.N), "writes/op")
	b.ReportMetric(float64(c.written)/float64(b.N), "B-written/op")
	b.ReportMetric(float64(c.read)/float64(b.N), "B-read/op")
}

// playMetered plays a scenario, which must go as it expects, and adds its cost to total.
func playMetered(t testing.TB, s *Scenario, total *cost) {
	memory, err := pebble.OpenInMemory()
	if err != nil {
		t.Fatal(err)
	}
	m := &meter{memory, *total}
	report, err := s.PlayOn(t.Context(), m)
	checkReport(t, s, report, err)
	if *total = m.cost; memory.Close() != nil {
		t.Fatal("the store did not close")
	}
}

func benchmarkScenario(b *testing.B, s *Scenario) {
	var total cost
	for b.Loop() {
		playMetered(b, s, &total)
	}
	total.report(b)
}

// loopBodies are the steps of the loops whose cost must grow no faster than their lists.
var loopBodies = []struct{ name, steps string }{
	{"set", `{id: a, set: "${{ item.id }}"}`},
	{"http", `{id: a, http: {url: "https://x.test/${{ item.id }}"}}`},
	{"wait", `{id: pause, wait: {for: 1m}}, {id: a, set: "${{ item.id }}"}`},
	{"wait-and-trigger", `{id: pause, wait: {for: 1m}}, {id: a, set: "${{ trigger.body.items[index].id }}"}`},
	{"wait-and-earlier-step", `{id: pause, wait: {for: 1m}}, {id: a, set: "${{ steps.list.output[index].id }}"}`},
}

func loopScenario(t testing.TB, steps string, items int) *Scenario {
	list := make([]string, items)
	for i := range list {
		list[i] = fmt.Sprintf("{id: %d}", 100_000+i)
	}
	return mustLoad(t, `
workflows:
  - name: w
    steps:
      - {id: list, set: "${{ trigger.body.items }}"}
      - {id: each, loop: {over: "${{ steps.list.output }}", steps: [`+steps+`]}}
      - {id: count, set: "${{ len(steps.each.output) }}"}
timeline: [{at: 0s, run: {workflow: w, input: {items: [`+strings.Join(list, ", ")+`]}}}]
expect: {runs: [{status: succeeded, steps: [{}, {}, {output: `+fmt.Sprint(items)+`}]}]}
`)
}

func TestTenTimesTheItemsCostAtMostTwelveTimesTheWrites(t *testing.T) {
	for _, body := range loopBodies {
		t.Run(body.name, func(t *testing.T) {
			t.Parallel()
			var few, many cost
			playMetered(t, loopScenario(t, body.steps, 200), &few)
			playMetered(t, loopScenario(t, body.steps, 2000), &many)
			if many.writes > 12*few.writes || many.written > 12*few.written || many.read > 12*few.read {
				t.Errorf("200 items cost %+v, and 2,000 cost %+v", few, many)
			}
		})
	}
}

func BenchmarkLoop(b *testing.B) {
	for _, body := range loopBodies {
		for _, items := range []int{1000, 10_000} {
			b.Run(fmt.Sprintf("%s/%d", body.name, items), func(b *testing.B) { benchmarkScenario(b, loopScenario(b, body.steps, items)) })
		}
	}
}

// BenchmarkYear has 1,000 orders, spread over 300 days. Each is charged, one in ten after a retry, waits
// for its delivery, which one in five never has, and then waits 30 days before it asks for a review.
func BenchmarkYear(b *testing.B) {
	var timeline strings.Builder
	for i := range 1000 {
		at := time.Duration(i) * 432 * time.Minute
		fmt.Fprintf(&timeline, "  - {at: %.0fs, webhook: {workflow: order, json: {id: %d}}}\n", at.Seconds(), i)
		if i%5 != 0 {
			fmt.Fprintf(&timeline, "  - {at: %.0fs, event: {name: delivered, key: %d}}\n", (at + 72*time.Hour).Seconds(), i)
		}
	}
	benchmarkScenario(b, mustLoad(b, `
until: 365d
workflows:
  - name: order
    trigger: {webhook: {}}
    steps:
      - {id: charge, http: {url: "https://pay.test/charge", json: {id: "${{ trigger.body.id }}"}}}
      - {id: delivered, wait: {event: delivered, key: "${{ trigger.body.id }}", timeout: 14d, on_timeout: continue}}
      - {id: pause, wait: {for: 30d}}
      - {id: review, http: {url: "https://mail.test/review", json: {id: "${{ trigger.body.id }}"}}}
    settings: {retention: 365d}
mocks:
  - url: https://pay.test/
    replies: [`+strings.Repeat("{status: 503}, "+strings.Repeat("{takes: 1s}, ", 10), 100)+`]
expect: {runs: [`+strings.Repeat("{status: succeeded}, ", 1000)+`]}
timeline:
`+timeline.String()))
}

// parked returns a player in which that many runs are in the wait. Each has its own number as its input.
func parked(t testing.TB, wait string, runs int) (*player, *meter) {
	m := &meter{Store: openMemory(t)}
	p, err := newPlayer(mustLoad(t, "workflows: [{name: w, steps: [{id: a, wait: "+wait+"}]}]"), m, bySweeper)
	if err == nil {
		err = p.apply(t.Context(), p.documents, "")
	}
	for i := 0; err == nil && i < runs; i++ {
		_, err = p.service.Manual.Start(t.Context(), "w", i, "")
	}
	if err == nil {
		err = p.runUntil(t.Context(), p.queue.now.Add(time.Hour))
	}
	if err != nil {
		t.Fatal(err)
	}
	m.cost = cost{}
	return p, m
}

// take does an action, and all the work that it causes.
func take(t testing.TB, p *player, d func(context.Context) error) {
	err := d(t.Context())
	if p.movesLeft = maxMoves; err == nil {
		err = p.runUntil(t.Context(), p.queue.now)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func BenchmarkEventWakes10000Runs(b *testing.B) {
	var total cost
	for b.Loop() {
		b.StopTimer()
		p, m := parked(b, "{event: go}", 10_000)
		m.cost = total
		b.StartTimer()
		take(b, p, func(ctx context.Context) error { return p.service.Events.Send(ctx, apitypes.Event{Name: "go"}) })
		total = m.cost
		for _, run := range p.follower.runs {
			if run.told.status != engine.Succeeded {
				b.Fatalf("run %d is %s", run.number, run.told.status)
			}
		}
	}
	total.report(b)
}

const waitOnOwnRecord = `{record: "deal/${{ trigger.body }}", when: record.signed}`

func writeOtherRecord(t testing.TB, p *player, n int) {
	take(t, p, func(ctx context.Context) error {
		_, err := p.service.Records.Patch(ctx, workflow.RecordKey{Type: "deal", ID: fmt.Sprint("other-", n)}, map[string]any{"signed": true})
		return err
	})
}

func TestARecordWriteCostsTheSameHoweverManyRunsWaitOnOthers(t *testing.T) {
	var costs []cost
	for _, runs := range []int{0, 200} {
		p, m := parked(t, waitOnOwnRecord, runs)
		writeOtherRecord(t, p, 1)
		costs = append(costs, m.cost)
	}
	if costs[0] != costs[1] {
		t.Errorf("it costs %+v with no run waiting, and %+v with 200", costs[0], costs[1])
	}
}

func BenchmarkRecordWrite(b *testing.B) {
	for _, runs := range []int{0, 10_000} {
		b.Run(fmt.Sprintf("%d-waiting", runs), func(b *testing.B) {
			p, m := parked(b, waitOnOwnRecord, runs)
			for n := 0; b.Loop(); n++ {
				writeOtherRecord(b, p, n)
			}
			m.report(b)
		})
	}
}
