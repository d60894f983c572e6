//go:build aws

package e2e

import (
	"slices"
	"testing"

	"bide/infra/emulator"
	"bide/internal/seam/wake"
)

// connectToStack begins a parallel test that looks behind the API.
func connectToStack(t *testing.T, get func(*testing.T) stack) (*client, stack) {
	t.Helper()
	t.Parallel()
	s := get(t)
	return connectTo(t, &s.installation), s
}

// awaitExecutions returns a run's executions once none of them is running.
func (s stack) awaitExecutions(t *testing.T, run string) (executions []emulator.Execution) {
	t.Helper()
	s.poll(t, "the executions of run "+run+" to end", func() bool {
		executions = s.executions(t, run)
		return !slices.ContainsFunc(executions, func(e emulator.Execution) bool { return e.Status == "RUNNING" })
	})
	return executions
}

func TestRetryAndWaitAreStepFunctionsExecutions(t *testing.T) {
	c, s := connectToStack(t, own)
	id := retryAndWait(c, `{"id": 7}`, "id", "7")

	var causes []wake.Cause
	for _, e := range s.awaitExecutions(t, id) {
		equal(t, "the status of "+e.Name, e.Status, "SUCCEEDED")
		contains(t, "an execution's name", e.Name, c.unique, id, string(e.Wake.Cause))
		causes = append(causes, e.Wake.Cause)
	}
	// A worker that dies before it arms a timer leaves that to the sweep.
	if !c.lostAWorker() {
		equal(t, "the executions' causes", slices.Compact(causes), []wake.Cause{wake.Retry, wake.Wait})
	}
	equal(t, "the schedules", s.schedules(t, id), nil)
}

func TestHeldRunIsReleasedByASchedule(t *testing.T) {
	s := own(t)
	c := connectTo(t, &s.installation)
	h := c.holdBriefly()
	t.Parallel()
	c.awaitRelease(h)

	schedules := s.schedules(t, h.runs[0])
	equal(t, "the number of schedules", len(schedules), 1)
	equal(t, "the schedule's cause", schedules[0].Wake.Cause, wake.Held)
	equal(t, "the schedule's time", schedules[0].Wake.At, h.end)
	equal(t, "whether the schedule fired", schedules[0].Fired, true)
	equal(t, "the executions", s.executions(t, h.runs[0]), nil)
}

func TestRunThatNeverWaitsStartsNoTimer(t *testing.T) {
	c, s := connectToStack(t, own)
	id := c.trigger(c.apply("order", slowCharge), `{}`)
	c.await(id, "succeeded")
	c.called("/reserve", "/charge", "/ship")
	equal(t, "the executions", s.executions(t, id), nil)
	equal(t, "the schedules", s.schedules(t, id), nil)
}

func TestMovedDateStopsItsExecution(t *testing.T) {
	c, s := connectToStack(t, own)
	id, superseded := moveDate(c)
	if c.lostAWorker() {
		return // It may have died before it stopped one, which then wakes the run in vain.
	}
	executions := s.awaitExecutions(t, id)
	for _, date := range superseded {
		if !slices.ContainsFunc(executions, func(e emulator.Execution) bool { return e.Wake.At.Equal(date) && e.Status == "ABORTED" }) {
			t.Errorf("no execution for %s was stopped: %+v", date, executions)
		}
	}
}
