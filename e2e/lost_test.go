//go:build aws

package e2e

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"bide/internal/seam/wake"
)

func TestSweepMakesUpForALostWake(t *testing.T) {
	t.Parallel()
	// The wake of a job or a notification names no workflow, so those of the other cases are lost too.
	ofItem := func(kind string) func(*client, wake.Wake) bool {
		return func(_ *client, w wake.Wake) bool { return strings.HasPrefix(w.Key.Partition, kind+"/") }
	}
	ofSubject := func(c *client, w wake.Wake) bool { return strings.HasSuffix(w.Key.Partition, "/"+c.unique) }
	ofRun := func(cause wake.Cause) func(*client, wake.Wake) bool {
		return func(c *client, w wake.Wake) bool { return strings.HasPrefix(w.Workflow, c.unique) && w.Cause == cause }
	}

	for name, test := range map[string]struct {
		lose func(*client, wake.Wake) bool
		play func(*client)
	}{
		"of a new run": {ofRun(wake.Ready), func(c *client) {
			c.await(c.trigger(c.apply("order", slowCharge), `{}`), "succeeded")
			c.called("/reserve", "/charge", "/ship")
		}},
		"of a retry":    {ofRun(wake.Retry), func(c *client) { retryAndWait(c, `{"id": 7}`, "id", "7") }},
		"of a wait":     {ofRun(wake.Wait), func(c *client) { retryAndWait(c, `{"id": 7}`, "id", "7") }},
		"of a held run": {ofRun(wake.Held), func(c *client) { c.awaitRelease(c.holdBriefly()) }},
		"of a timeout": {ofRun(wake.Timeout), func(c *client) {
			w := c.apply("pay", waitThenReport(`{event: paid, key: $UNIQUE, timeout: `+c.timer.String()+`, on_timeout: continue}`))
			c.reported(c.trigger(w, `{}`), `{"timed_out": true}`)
		}},
		"of an event": {ofSubject, func(c *client) {
			id := c.await(c.trigger(c.apply("pay", waitThenReport(untilPaid)), `{}`), "waiting").ID
			c.sendEvent(`12`)
			c.reported(id, `{"timed_out": false, "data": 12}`)
		}},
		"of a record": {ofSubject, func(c *client) {
			id := c.await(c.trigger(c.apply("sign", waitThenReport(untilSigned)), `{}`), "waiting").ID
			c.patchRecord(`{"signed": true}`)
			c.reported(id, `{"timed_out": false, "record": {"signed": true}}`)
		}},
		"of a notification": {ofItem("notice"), func(c *client) {
			c.decline(notifyReceiver)
			c.awaitCalls("/notify", 1)
			c.called("/reserve", "/charge", "/notify")
		}},
		"of a job": {ofItem("job"), func(c *client) {
			h := c.hold(2, tomorrow())
			c.disable(h, "?held=run_now").ok()
			c.awaitStarts(h)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			c, s := connectToStack(t, swept)
			// Each item loses only its first such wake, since the sweep's own look the same.
			var lost sync.Map
			defer s.DropWakes(func(w wake.Wake) bool {
				if !test.lose(c, w) {
					return false
				}
				_, again := lost.LoadOrStore(w.Key, true)
				return !again
			})()
			test.play(c)
			s.poll(t, "a wake to be lost", func() bool {
				return slices.ContainsFunc(s.DroppedWakes(), func(w wake.Wake) bool { return test.lose(c, w) })
			})
		})
	}
}

func TestKilledWorkerRepeatsOnlyItsAttemptInFlight(t *testing.T) {
	s := swept(t)
	c := connectTo(t, &s.installation)
	release := c.stall("/charge")
	id := c.trigger(c.apply("order", slowCharge), `{"order": 7}`)
	first := c.awaitCalls("/charge", 1)[0]
	if s.KillWorkers() == 0 {
		t.Fatal("no worker was at work")
	}
	c.awaitHangUp(first)
	release()
	// Only now, or the workers of other tests would have been killed too.
	t.Parallel()

	c.await(id, "succeeded")
	attempts := c.called("/reserve", "/charge", "/charge", "/ship")[1:3]
	sameKey(t, attempts)
	equalJSON(t, "the second attempt", attempts[1].body, `{"order": 7}`)
}
