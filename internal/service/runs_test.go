package service_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
	"bide/internal/seam/store"
	"bide/internal/service"
	"bide/internal/service/history"
)

// readMeter counts the bytes that ranges give.
type readMeter struct {
	store.Store
	bytes int
}

func (m *readMeter) Range(ctx context.Context, r store.Range) ([]store.Item, error) {
	items, err := m.Store.Range(ctx, r)
	for _, item := range items {
		m.bytes += len(item.Value)
	}
	return items, err
}

// reader returns a service that has read nothing yet.
func (r *rig) reader() (*service.Service, *readMeter) {
	config, meter := r.config, &readMeter{Store: r.disk}
	config.Store = meter
	return service.New(config), meter
}

func TestFollowingEveryLinkOfARunReadsItsJournalAFewTimesAtMost(t *testing.T) {
	withRig(t, func(r *rig) {
		r.apply(hooked + `steps:
  - {id: long, loop: {over: "${{ 0..2999 }}", steps: [{id: small, set: {n: "${{ item }}"}}]}}
  - {id: wide, loop: {over: "${{ 0..19 }}", steps: [{id: large, set: "${{ trigger.body }}"}]}}`)
		large := strings.Repeat("a", 2*history.MaxInline)
		id := r.post("w", large)
		r.pass(time.Minute)
		reader, meter := r.reader()
		_, err := reader.History.Run(r.ctx, id)
		r.must(err)
		journal := meter.bytes

		meter.bytes = 0
		run, err := reader.History.Run(r.ctx, id)
		if r.must(err); meter.bytes > journal/20 || run.Steps[1].Steps[19].Links["output"] == "" {
			r.Errorf("a second look read %d of %d bytes, and gave %v", meter.bytes, journal, run.Steps[1].Steps[19])
		}
		for from := 100; from < 3000; from += 100 {
			page, err := reader.History.Step(r.ctx, id, "long", from)
			if r.must(err); string(page.Steps[99].Output) != fmt.Sprintf(`{"n":%d}`, from+99) {
				r.Fatalf("the page from %d ends with %s", from, page.Steps[99].Output)
			}
		}
		for item := range 20 {
			output, err := reader.History.Value(r.ctx, id, fmt.Sprint("large.", item), "output")
			if r.must(err); string(output) != `"`+large+`"` {
				r.Fatalf("item %d gave %.40q", item, output)
			}
		}
		if meter.bytes > 3*journal {
			r.Errorf("the links read %d bytes of a journal of %d", meter.bytes, journal)
		}
	})
}

func TestWhatWasReadBeforeDoesNotChangeHowARunIsShown(t *testing.T) {
	withRig(t, func(r *rig) {
		// Items end out of order, some fail, and some have a long loop or a large value of their own.
		const source = hooked + `steps:
  - id: each
    loop:
      over: ${{ 0..229 }}
      concurrency: 10
      steps:
        - {id: pause, wait: {for: "${{ item % 100 == 3 ? 500 : 1 }}s"}}
        - {id: call, http: {url: "https://a.test/${{ item % 70 == 5 ? 'refuse' : 'ok' }}", json: "${{ item % 50 == 5 ? trigger.body : item }}"}}
        - {id: inner, if: item == 105, loop: {over: "${{ 0..129 }}", steps: [{id: leaf, set: "${{ item }}"}]}}`
		r.apply(source)
		id := r.post("w", strings.Repeat("a", 2*history.MaxInline))
		show := func(s *service.Service, view int) (shown any, err error) {
			switch pages := []string{"each", "inner.105", "call.145"}; view {
			case 0:
				return s.History.Run(r.ctx, id)
			case 1:
				input, _ := s.History.Value(r.ctx, id, "call.5", "input")
				return string(input), nil
			default:
				return s.History.Step(r.ctx, id, pages[view%3], []int{0, 100, 170}[(view-2)/3])
			}
		}
		compare := func(status engine.Status) {
			r.Helper()
			r.expect(id, status)
			for view := range 11 {
				fresh, _ := r.reader()
				want, err := show(fresh, view)
				r.must(err)
				got, err := show(r.Service, view)
				if r.must(err); !cmp.Equal(want, got) {
					r.Fatalf("view %d of the %s run differs: %.2000s", view, status, cmp.Diff(want, got))
				}
			}
		}
		r.pass(15500 * time.Millisecond)
		compare(engine.Waiting)
		r.pass(time.Hour)
		compare(engine.Failed)
		r.apply(strings.Replace(source, "refuse", "mended", 1))
		r.must(r.Runs.Resume(r.ctx, id, apitypes.ResumeOptions{Current: true}))
		r.pass(time.Hour)
		compare(engine.Succeeded)
	})
}
