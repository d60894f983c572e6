package api

import (
	"context"
	"net/http"

	"bide/internal/apitypes"
	"bide/internal/base/times"
	"bide/internal/entry/api/problem"
	"bide/internal/service/bulk"
)

// bulkRoutes starts and follows bulk jobs.
type bulkRoutes struct {
	jobs bulk.Jobs
}

func (h bulkRoutes) register(r *router) {
	handle(r, route{apitypes.Operator, "POST /api/bulk", "start-bulk", "Start a job that acts on every run that a filter matches"}, h.startBulk, http.StatusAccepted)
	handle(r, route{apitypes.Viewer, "GET /api/bulk/{id}", "get-bulk", "Get a bulk job's progress"}, h.getBulk)
	handle(r, route{apitypes.Operator, "POST /api/bulk/{id}/start", "confirm-bulk", "Start a job on the runs that a dry run has counted, and answer that job"}, h.confirmBulk, http.StatusAccepted)
	handle(r, route{apitypes.Operator, "POST /api/bulk/{id}/stop", "stop-bulk", "Stop a bulk job"}, h.stopBulk)
}

type bulkRequest struct {
	Action  string     `json:"action" enum:"cancel,rerun,resume,release"`
	Filter  bulkFilter `json:"filter,omitempty"`
	Rate    float64    `json:"rate,omitempty" doc:"Runs a second. The default is 5, and for cancel no limit."`
	DryRun  bool       `json:"dry_run,omitempty" doc:"Only count the runs. The count can then be started."`
	Version string     `json:"version,omitempty" enum:"own,current" doc:"For resume, the version of the workflow to go on with."`
	Rename  renames    `json:"rename,omitempty"`
}

func (bulkRequest) shape() string {
	return `{"action": "cancel", "filter": {"workflow": "order", "status": "waiting", "older_than": "30d"}, "rate": 5, "dry_run": true}`
}

func (b bulkRequest) request() (apitypes.BulkRequest, error) {
	r := apitypes.BulkRequest{Action: keyword[apitypes.Action](b.Action), Rate: b.Rate, DryRun: b.DryRun}
	var err error
	if r.Filter, err = b.Filter.texts.filter(); err != nil {
		return r, err
	}
	if b.Filter.OlderThan != "" {
		if r.OlderThan, err = times.ParseDuration(b.Filter.OlderThan); err != nil {
			return r, problem.BadRequest("older_than: %v", err)
		}
	}
	if r.Rename, err = b.Rename.read(); err != nil {
		return r, err
	}
	r.Current, err = bulkOnCurrent(r.Action, b.Version)
	return r, err
}

func bulkOnCurrent(action apitypes.Action, version string) (bool, error) {
	current, err := onCurrent(version)
	if err == nil && action == apitypes.RerunRuns && version != "" && !current {
		err = problem.BadRequest("a rerun always takes the current version; remove version, or resume instead")
	}
	return current, err
}

type confirmation struct {
	Rate    float64 `json:"rate,omitempty" doc:"Runs a second. The default is the dry run's."`
	Version string  `json:"version,omitempty" enum:"own,current" doc:"For resume. The default is the dry run's."`
	Rename  renames `json:"rename,omitempty"`
}

func (confirmation) shape() string { return `{"rate": 5}` }

func (h bulkRoutes) confirmBulk(ctx context.Context, in *struct {
	Identified
	jsonBody[confirmation]
}) (*answer[apitypes.Job], error) {
	body, err := in.read()
	if err != nil {
		return nil, err
	}
	count, err := h.jobs.Get(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	current, err := bulkOnCurrent(count.Action, body.Version)
	if err != nil {
		return nil, err
	}
	c := apitypes.Confirmation{Rate: body.Rate}
	if c.Rename, err = body.Rename.read(); err != nil {
		return nil, err
	}
	if body.Version != "" {
		c.Current = &current
	}
	return answerWith(h.jobs.StartCounted(ctx, in.ID, c))
}

func (h bulkRoutes) startBulk(ctx context.Context, in *jsonBody[bulkRequest]) (*answer[apitypes.Job], error) {
	body, err := in.read()
	if err != nil {
		return nil, err
	}
	request, err := body.request()
	if err != nil {
		return nil, err
	}
	return answerWith(h.jobs.Start(ctx, request))
}

func (h bulkRoutes) getBulk(ctx context.Context, in *Identified) (*answer[apitypes.Job], error) {
	return answerWith(h.jobs.Get(ctx, in.ID))
}

func (h bulkRoutes) stopBulk(ctx context.Context, in *Identified) (*answer[apitypes.Job], error) {
	return answerWith(h.jobs.Stop(ctx, in.ID))
}
