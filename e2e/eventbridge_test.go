//go:build aws

package e2e

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge/types"

	"bide/infra/emulator"
	"bide/internal/seam/wake"
)

func (s stack) putEvent(t *testing.T, bus, source, detail string) {
	t.Helper()
	answer, err := eventbridge.NewFromConfig(s.AWS).PutEvents(t.Context(), &eventbridge.PutEventsInput{
		Entries: []types.PutEventsRequestEntry{{EventBusName: &bus, Source: &source, DetailType: new("Order"), Detail: &detail}},
	})
	check(t, err)
	equal(t, "the failed entries", answer.FailedEntryCount, 0)
}

func TestEventOnTheStacksBusStartsARun(t *testing.T) {
	c, s := connectToStack(t, own)
	w := c.apply("big", onBigOrder)
	s.putEvent(t, s.Outputs["BusArn"], c.unique, `{"total": 5}`)
	s.putEvent(t, s.Outputs["BusArn"], c.unique, bigOrder)
	c.awaitBigOrder(w)
}

func TestOnlyTheListedSourcesComeFromTheDefaultBus(t *testing.T) {
	c, s := connectToStack(t, equipped)
	w := c.apply("big", `
trigger: {event: {pattern: {source: [shop, till]}}}
steps:
  - id: report
    http: {url: "$RECEIVER/order?run=${{ run.id }}", json: "${{ trigger.event.detail }}"}
`)
	s.putEvent(t, "default", "till", `{"total": 999}`)
	s.putEvent(t, "default", "shop", bigOrder)
	c.awaitBigOrder(w)
}

func TestScheduleStartsARunThroughScheduler(t *testing.T) {
	c, s := connectToStack(t, own)
	// A tick less than a minute ahead would go to Step Functions.
	tick := time.Now().Add(2*time.Minute + 10*time.Second).Truncate(time.Minute).UTC()
	w := c.apply("tick", fmt.Sprintf(`
trigger: {schedule: {cron: "%d * * * *"}}
steps:
  - id: report
    http: {url: "$RECEIVER/tick?run=${{ run.id }}", text: "${{ trigger.scheduled_at }}"}
`, tick.Minute()))

	report := c.awaitCalls("/tick", 1)[0]
	notBefore(t, "the run started", report.at, tick)
	equal(t, "the tick's time", string(report.body), tick.Format(time.RFC3339))
	equal(t, "the run's source", c.await(report.query.Get("run"), "succeeded").Source, "schedule")
	s.poll(t, "a schedule that fired, and one for the next tick", func() bool {
		ticks := slices.DeleteFunc(s.schedules(t, ""), func(schedule emulator.Schedule) bool {
			return schedule.Wake.Workflow != w.Name || schedule.Wake.Cause != wake.Tick
		})
		return len(ticks) == 2 && ticks[0].Fired && ticks[1].Wake.At.Equal(tick.Add(time.Hour))
	})
}
