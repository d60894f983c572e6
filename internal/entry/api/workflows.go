package api

import (
	"context"
	"net/http"
	"strconv"

	"bide/internal/apitypes"
	"bide/internal/entry/api/problem"
)

func (s *server) workflowRoutes() {
	handle(s, route{apitypes.Viewer, "GET /api/workflows", "list-workflows", "List workflows by name"}, s.listWorkflows)
	handle(s, route{apitypes.Viewer, "GET /api/workflows/{name}", "get-workflow", "Get a workflow with its document"}, s.getWorkflow)
	handle(s, route{apitypes.Admin, "PUT /api/workflows/{name}", "apply-workflow", "Store a workflow's document"}, s.apply, http.StatusOK, http.StatusCreated)
	handle(s, route{apitypes.Admin, "DELETE /api/workflows/{name}", "delete-workflow", "Delete a workflow, and keep its history"}, s.deleteWorkflow)
	handle(s, route{apitypes.Admin, "POST /api/workflows/{name}/enable", "enable-workflow", "Let a workflow start runs"}, s.enable)
	handle(s, route{apitypes.Admin, "POST /api/workflows/{name}/disable", "disable-workflow", "Keep a workflow from starting runs"}, s.disable)
	handle(s, route{apitypes.Admin, "POST /api/workflows/{name}/pause", "pause-workflow", "Hold every newly triggered run"}, s.pause)
	handle(s, route{apitypes.Admin, "POST /api/workflows/{name}/unpause", "unpause-workflow", "End a pause, and start or cancel the runs that it held"}, s.unpause)
	handle(s, route{apitypes.Admin, "POST /api/workflows/{name}/token", "rotate-webhook-token", "Replace the webhook's token"}, s.rotateToken)
	handle(s, route{apitypes.Viewer, "GET /api/workflows/{name}/versions", "list-versions", "List a workflow's versions, newest first"}, s.listVersions)
	handle(s, route{apitypes.Viewer, "GET /api/workflows/{name}/versions/{version}", "get-version", "Get a version with its document"}, s.getVersion)
}

// versioned is an answer that belongs to one version of a workflow.
type versioned[T any] struct {
	ETag string `header:"ETag" doc:"The workflow's version, for If-Match."`
	Body T
}

func etag(version int) string { return `"` + strconv.Itoa(version) + `"` }

// forCaller hides the webhook's token from all but admins.
func forCaller(ctx context.Context, w apitypes.Workflow) apitypes.Workflow {
	if tokenOf(ctx).May(apitypes.Admin) {
		return w
	}
	return w.WithoutToken()
}

func (s *server) listWorkflows(ctx context.Context, in *Paging) (*answer[apitypes.List[apitypes.Workflow]], error) {
	list, err := s.service.Directory.Workflows(ctx, in.After, in.Limit)
	for i, w := range list.Items {
		list.Items[i] = forCaller(ctx, w)
	}
	return answerWith(list, err)
}

func (s *server) getWorkflow(ctx context.Context, in *Named) (*versioned[apitypes.Workflow], error) {
	w, err := s.service.Directory.Workflow(ctx, in.Name)
	return &versioned[apitypes.Workflow]{etag(w.Version), forCaller(ctx, w)}, err
}

func (s *server) deleteWorkflow(ctx context.Context, in *struct {
	Named
	Cancel bool `query:"cancel" doc:"Cancel the workflow's live runs with it."`
}) (*nothing, error) {
	return nil, s.service.Workflows.Delete(ctx, in.Name, apitypes.DeleteOptions{CancelRuns: in.Cancel})
}

func (s *server) enable(ctx context.Context, in *Named) (*answer[apitypes.Workflow], error) {
	return answerWith(s.service.Workflows.Enable(ctx, in.Name))
}

func (s *server) disable(ctx context.Context, in *struct {
	Named
	HeldRuns
}) (*answer[apitypes.Workflow], error) {
	held, err := in.choice()
	if err != nil {
		return nil, err
	}
	return answerWith(s.service.Workflows.Disable(ctx, in.Name, held))
}

func (s *server) pause(ctx context.Context, in *Named) (*answer[apitypes.Workflow], error) {
	return answerWith(s.service.Workflows.Pause(ctx, in.Name))
}

func (s *server) unpause(ctx context.Context, in *struct {
	Named
	Held string `query:"held" doc:"What happens to the runs that the pause held: run_now or never."`
}) (*answer[apitypes.Workflow], error) {
	return answerWith(s.service.Workflows.Unpause(ctx, in.Name, keyword[apitypes.Choice](in.Held)))
}

func (s *server) rotateToken(ctx context.Context, in *Named) (*answer[apitypes.Workflow], error) {
	return answerWith(s.service.Workflows.RotateToken(ctx, in.Name))
}

func (s *server) listVersions(ctx context.Context, in *struct {
	Named
	Paging
}) (*answer[apitypes.List[apitypes.Version]], error) {
	below, err := strconv.Atoi(in.After)
	if in.After != "" && (err != nil || below < 1) {
		return nil, problem.BadRequest("after must be the next of an earlier answer")
	}
	return answerWith(s.service.Directory.Versions(ctx, in.Name, below, in.Limit))
}

func (s *server) getVersion(ctx context.Context, in *struct {
	Named
	Version int `path:"version"`
}) (*answer[apitypes.Version], error) {
	return answerWith(s.service.Directory.Version(ctx, in.Name, in.Version))
}
