package runs

import (
	"strconv"
	"strings"

	"bide/internal/apitypes"
	"bide/internal/base/times"
	"bide/internal/entry/api/problem"
	"bide/internal/entry/console/page"
)

var verbs = map[apitypes.Action]struct{ do, done, effect string }{
	apitypes.CancelRuns:  {"Cancel", "cancelled", "No further step starts, and children that are waited for are cancelled too. This cannot be undone."},
	apitypes.RerunRuns:   {"Rerun", "rerun", "A new run starts from the beginning, on the current version. Steps that succeeded are done again."},
	apitypes.ResumeRuns:  {"Resume", "resumed", "The run goes on from what failed. No step that succeeded is done again."},
	apitypes.ReleaseRuns: {"Release", "released", "The run starts now, without waiting for the end of its hold."},
}

// countBulk starts a dry run, whose page then offers the real one.
func countBulk(r *page.Request) error {
	zone, err := times.LoadZone(r.Field("zone"))
	if err != nil {
		return problem.BadRequest("%v", err)
	}
	filter, err := readFilter(r, zone).filter()
	if err != nil {
		return err
	}
	job, err := r.Service.Jobs.Start(r.Context(), apitypes.BulkRequest{Action: apitypes.Action(r.Field("action")), Filter: filter, DryRun: true})
	return toJob(r, job.ID, err)
}

func toJob(r *page.Request, id string, err error) error {
	if err != nil {
		return err
	}
	return r.Redirect(page.URL(r.Context(), "bulk", id), "")
}

func showJob(r *page.Request) error {
	job, err := r.Service.Jobs.Get(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	filter, err := r.Service.Jobs.Filter(r.Context(), job.ID)
	if err != nil {
		return err
	}
	return r.Render(jobPage(job, filter))
}

func startJob(r *page.Request) (err error) {
	var rate float64
	if text := r.Field("rate"); text != "" {
		if rate, err = strconv.ParseFloat(text, 64); err != nil || !(rate > 0) {
			return problem.BadRequest("the pace is %.20q, but it must be a number of runs a second, above 0", text)
		}
	}
	current := r.Field("version") == "current"
	c := apitypes.Confirmation{Rate: rate, Current: &current}
	if current {
		lines := strings.FieldsFunc(strings.TrimSpace(r.Text("rename")), func(char rune) bool { return char == '\n' })
		if c.Rename, err = apitypes.ParseRename(lines); err != nil {
			return err
		}
	}
	job, err := r.Service.Jobs.StartCounted(r.Context(), r.PathValue("id"), c)
	return toJob(r, job.ID, err)
}

func stopJob(r *page.Request) error {
	job, err := r.Service.Jobs.Stop(r.Context(), r.PathValue("id"))
	return toJob(r, job.ID, err)
}
