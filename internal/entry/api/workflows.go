package api

import (
	"context"
	"net/http"
	"strconv"

	"bide/internal/entry/api/problem"
	"bide/internal/ledger"
	"bide/internal/service"
)

func (s *server) workflowRoutes() {
	handle(s, route{ledger.Viewer, "GET /api/workflows", "list-workflows", "List workflows by name"}, s.listWorkflows)
	handle(s, route{ledger.Viewer, "GET /api/workflows/{name}", "get-workflow", "Get a workflow with its document"}, s.getWorkflow)
	handle(s, route{ledger.Admin, "PUT /api/workflows/{name}", "apply-workflow", "Store a workflow's document"}, s.apply, http.StatusOK, http.StatusCreated)
	handle(s, route{ledger.Admin, "DELETE /api/workflows/{name}", "delete-workflow", "Delete a workflow, and keep its history"}, s.deleteWorkflow)
	handle(s, route{ledger.Admin, "POST /api/workflows/{name}/enable", "enable-workflow", "Let a workflow start runs"}, s.enable)
	handle(s, route{ledger.Admin, "POST /api/workflows/{name}/disable", "disable-workflow", "Keep a workflow from starting runs"}, s.disable)
	handle(s, route{ledger.Admin, "POST /api/workflows/{name}/pause", "pause-workflow", "Hold every newly triggered run"}, s.pause)
	handle(s, route{ledger.Admin, "POST /api/workflows/{name}/unpause", "unpause-workflow", "End a pause, and start or cancel the runs that it held"}, s.unpause)
	handle(s, route{ledger.Admin, "POST /api/workflows/{name}/token", "rotate-webhook-token", "Replace the webhook's token"}, s.rotateToken)
	handle(s, route{ledger.Viewer, "GET /api/workflows/{name}/versions", "list-versions", "List a workflow's versions, newest first"}, s.listVersions)
	handle(s, route{ledger.Viewer, "GET /api/workflows/{name}/versions/{version}", "get-version", "Get a version with its document"}, s.getVersion)
}

// versioned is an answer that belongs to one version of a workflow.
type versioned[T any] struct {
	ETag string `header:"ETag" doc:"The workflow's version, for If-Match."`
	Body T
}

func etag(version int) string { return `"` + strconv.Itoa(version) + `"` }

// forCaller hides the webhook's token from all but admins.
func forCaller(ctx context.Context, w service.Workflow) service.Workflow {
	if caller(ctx).May(ledger.Admin) {
		return w
	}
	return w.WithoutToken()
}

func (s *server) listWorkflows(ctx context.Context, in *Paging) (*answer[service.List[service.Workflow]], error) {
	list, err := s.service.Workflows(ctx, in.After, in.Limit)
	for i, w := range list.Items {
		list.Items[i] = forCaller(ctx, w)
	}
	return answerWith(list, err)
}

func (s *server) getWorkflow(ctx context.Context, in *Named) (*versioned[service.Workflow], error) {
	w, err := s.service.Workflow(ctx, in.Name)
	return &versioned[service.Workflow]{etag(w.Version), forCaller(ctx, w)}, err
}

func (s *server) deleteWorkflow(ctx context.Context, in *struct {
	Named
	Cancel bool `query:"cancel" doc:"Cancel the workflow's live runs with it."`
}) (*nothing, error) {
	return nil, s.service.Delete(ctx, in.Name, in.Cancel)
}

func (s *server) enable(ctx context.Context, in *Named) (*answer[service.Workflow], error) {
	return answerWith(s.service.Enable(ctx, in.Name))
}

func (s *server) disable(ctx context.Context, in *struct {
	Named
	HeldRuns
}) (*answer[service.Workflow], error) {
	held, err := in.choice()
	if err != nil {
		return nil, err
	}
	return answerWith(s.service.Disable(ctx, in.Name, held))
}

func (s *server) pause(ctx context.Context, in *Named) (*answer[service.Workflow], error) {
	return answerWith(s.service.Pause(ctx, in.Name))
}

func (s *server) unpause(ctx context.Context, in *struct {
	Named
	Held string `query:"held" doc:"What happens to the runs that the pause held: run_now or never."`
}) (*answer[service.Workflow], error) {
	return answerWith(s.service.Unpause(ctx, in.Name, keyword[ledger.Choice](in.Held)))
}

func (s *server) rotateToken(ctx context.Context, in *Named) (*answer[service.Workflow], error) {
	return answerWith(s.service.RotateToken(ctx, in.Name))
}

func (s *server) listVersions(ctx context.Context, in *struct {
	Named
	Paging
}) (*answer[service.List[service.Version]], error) {
	below, err := strconv.Atoi(in.After)
	if in.After != "" && (err != nil || below < 1) {
		return nil, problem.BadRequest("after must be the next of an earlier answer")
	}
	return answerWith(s.service.Versions(ctx, in.Name, below, in.Limit))
}

func (s *server) getVersion(ctx context.Context, in *struct {
	Named
	Version int `path:"version"`
}) (*answer[service.Version], error) {
	return answerWith(s.service.Version(ctx, in.Name, in.Version))
}
