package service_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/base/document"
	"bide/internal/core/calendar"
	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/service"
)

// flaws are the ways in which a stored document can fail to compile: in one key, or altogether.
var flaws = map[string]func(source string) string{
	"an unknown key":  func(source string) string { return source + "\nnewer: 1\n" },
	"an unknown kind": strings.NewReplacer("wait:", "sleep:", "parallel:", "fork:").Replace,
	"no YAML":         func(source string) string { return "{" + source },
}

func withEachFlaw(t *testing.T, test func(r *rig, flaw func(string) string)) {
	for name, flaw := range flaws {
		t.Run(name, func(t *testing.T) { withRig(t, func(r *rig) { test(r, flaw) }) })
	}
}

// rewrite changes a stored document under the service, which then starts anew, and returns the way back.
func (r *rig) rewrite(key store.Key, change func(string) string) (undo func()) {
	r.Helper()
	stored, _, err := ledger.Get[ledger.Version](r.ctx, r.disk, key)
	r.must(err)
	source := stored.Source
	stored.Source = change(source)
	_, err = r.disk.Commit(r.ctx, ledger.Put(key, stored))
	r.must(err)
	r.Service = service.New(r.config)
	return func() { r.rewrite(key, func(string) string { return source }) }
}

func (r *rig) applyCalendar(source string) {
	r.Helper()
	days, problems := calendar.Compile(document.Stored("", source), nil)
	r.must(problems.Err())
	_, err := r.Calendars.Apply(r.ctx, days, apitypes.ApplyOptions{})
	r.must(err)
}

func (r *rig) runsOf(name string) []apitypes.Run {
	r.Helper()
	runs, err := r.History.Runs(r.ctx, apitypes.RunFilter{Workflow: name}, "", 100)
	r.must(err)
	return runs.Items
}

var officeDocument = store.Key{Partition: ledger.CalendarPartition("office"), Sort: ledger.Head}

const pausing = "steps: [{id: pause, wait: {for: 1h}}]\n"

func TestAWorkflowThatDoesNotCompileIsListedShownReplacedAndDeleted(t *testing.T) {
	withEachFlaw(t, func(r *rig, flaw func(string) string) {
		r.apply(hooked + pausing)
		r.apply("name: z\n" + pausing)
		r.rewrite(ledger.VersionKey("w", 1), flaw)

		list, err := r.Directory.Workflows(r.ctx, "", 10)
		r.must(err)
		overviews, err := r.Directory.Overviews(r.ctx, "", "", 10)
		r.must(err)
		if len(list.Items) != 2 || len(overviews.Items) != 2 || list.Items[0].Problem == "" || list.Items[1].Problem != "" {
			r.Errorf("the list is %+v", list.Items)
		}
		shown, err := r.Directory.Workflow(r.ctx, "w")
		r.must(err)
		if shown.Document != flaw(hooked+pausing) || !strings.HasPrefix(shown.Problem, "version 1 of workflow w does not compile: line ") {
			r.Errorf("it is shown as %+v", shown)
		}
		if _, err := r.Manual.Start(r.ctx, "w", nil, ""); !errors.Is(err, refuse.ErrRefused) {
			r.Errorf("starting it gives %v", err)
		}

		r.apply(hooked + pausing)
		id := r.post("w", nil)
		r.pass(2 * time.Hour)
		r.expect(id, engine.Succeeded)

		r.rewrite(ledger.VersionKey("w", 2), flaw)
		r.must(r.Workflows.Delete(r.ctx, "w", apitypes.DeleteOptions{}))
		if list, err = r.Directory.Workflows(r.ctx, "", 10); err != nil || len(list.Items) != 1 {
			r.Errorf("after the delete the list is %+v, %v", list.Items, err)
		}
	})
}

func TestARunOfAnEarlierVersionGoesOnWhileTheCurrentOneDoesNotCompile(t *testing.T) {
	withEachFlaw(t, func(r *rig, flaw func(string) string) {
		r.apply(hooked + pausing)
		id := r.post("w", nil)
		r.apply(hooked + pausing + "description: second")
		r.pass(time.Second)
		r.rewrite(ledger.VersionKey("w", 2), flaw)
		r.pass(2 * time.Hour)
		r.expect(id, engine.Succeeded)
	})
}

func TestAWorkflowThatDoesNotCompileKeepsNoEventOrRecordFromOthers(t *testing.T) {
	withEachFlaw(t, func(r *rig, flaw func(string) string) {
		for _, name := range []string{"a", "b"} {
			r.apply("name: event-" + name + "\ntrigger: {event: {pattern: {source: [shop]}}}\n" + pausing)
			r.apply("name: record-" + name + "\ntrigger: {record: {type: order}}\n" + pausing)
		}
		r.rewrite(ledger.VersionKey("event-a", 1), flaw)
		r.rewrite(ledger.VersionKey("record-a", 1), flaw)

		_, err := r.Bus.Send(r.ctx, map[string]any{"source": "shop", "detail-type": "paid", "detail": map[string]any{}})
		r.must(err)
		_, err = r.Records.Patch(r.ctx, recordKey("order/1"), map[string]any{"paid": true})
		r.must(err)
		r.pass(time.Second)
		if len(r.runsOf("event-b")) != 1 || len(r.runsOf("record-b")) != 1 {
			r.Error("a workflow that compiles got no run")
		}
	})
}

func TestAScheduleThatCannotBeReadWaitsAndGoesWithItsWorkflow(t *testing.T) {
	withRig(t, func(r *rig) {
		r.apply("name: w\ntrigger: {schedule: {cron: \"0 9 * * *\"}}\nsteps: [{id: a, set: 1}]")
		undo := r.rewrite(ledger.VersionKey("w", 1), flaws["no YAML"])
		r.pass(12 * time.Hour)
		undo()
		r.pass(2 * time.Hour)
		if runs := r.runsOf("w"); len(runs) != 1 || runs[0].Status != engine.Succeeded {
			r.Errorf("the missed tick gave %+v", runs)
		}

		r.rewrite(ledger.VersionKey("w", 1), flaws["no YAML"])
		r.must(r.Workflows.Delete(r.ctx, "w", apitypes.DeleteOptions{}))
		r.pass(48 * time.Hour)
		if _, err := r.disk.Get(r.ctx, ledger.ScheduleKey("w")); !errors.Is(err, store.ErrNotFound) {
			r.Errorf("reading the schedule gives %v", err)
		}
	})
}

func TestACalendarThatDoesNotCompileHoldsRunsAndIsShownReplacedAndDeleted(t *testing.T) {
	withRig(t, func(r *rig) {
		r.applyCalendar("calendar: office\n")
		r.apply(hooked + "steps: [{id: a, set: 1}]\nsettings: {delayed_start: {name: Hours, calendar: office}}")
		r.apply("name: daily\ntrigger: {schedule: {cron: \"0 9 * * *\", calendar: office}}\n" + pausing)
		r.rewrite(officeDocument, flaws["an unknown key"])

		if list, err := r.Directory.Workflows(r.ctx, "", 10); err != nil || len(list.Items) != 2 {
			r.Errorf("the list is %+v, %v", list.Items, err)
		}
		shown, err := r.Directory.Calendar(r.ctx, "office")
		if err != nil || !strings.Contains(shown.Problem, `line 3: unknown key "newer"`) || !strings.Contains(shown.Document, "newer") || len(shown.UsedBy) != 2 {
			r.Errorf("it is shown as %+v, %v", shown, err)
		}
		id := r.post("w", nil)
		r.pass(time.Hour)
		if run := r.expect(id, engine.Held); !strings.Contains(run.Reason, "calendar office does not compile") {
			r.Error(run.Reason)
		}

		r.applyCalendar("calendar: office\n")
		r.pass(time.Hour)
		r.expect(id, engine.Succeeded)

		r.rewrite(officeDocument, flaws["no YAML"])
		r.must(errors.Join(r.Workflows.Delete(r.ctx, "w", apitypes.DeleteOptions{}), r.Workflows.Delete(r.ctx, "daily", apitypes.DeleteOptions{})))
		r.must(r.Calendars.Delete(r.ctx, "office"))
	})
}
