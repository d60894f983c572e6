package api

import (
	"context"
	"net/http"
	"strconv"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/service/control"
	"bide/internal/service/query"
)

// workflowRoutes stores workflows, and switches them on and off.
type workflowRoutes struct {
	workflows control.Workflows
	directory query.Directory
}

func (h workflowRoutes) register(r *router) {
	handle(r, route{apitypes.Viewer, "GET /api/workflows", "list-workflows", "List workflows by name"}, h.listWorkflows)
	handle(r, route{apitypes.Viewer, "GET /api/workflows/{name}", "get-workflow", "Get a workflow with its document"}, h.getWorkflow)
	handle(r, route{apitypes.Admin, "PUT /api/workflows/{name}", "apply-workflow", "Store a workflow's document"}, h.apply, http.StatusOK, http.StatusCreated)
	handle(r, route{apitypes.Admin, "DELETE /api/workflows/{name}", "delete-workflow", "Delete a workflow, and keep its history"}, h.deleteWorkflow)
	handle(r, route{apitypes.Admin, "POST /api/workflows/{name}/enable", "enable-workflow", "Let a workflow start runs"}, h.enable)
	handle(r, route{apitypes.Admin, "POST /api/workflows/{name}/disable", "disable-workflow", "Keep a workflow from starting runs"}, h.disable)
	handle(r, route{apitypes.Admin, "POST /api/workflows/{name}/pause", "pause-workflow", "Hold every newly triggered run"}, h.pause)
	handle(r, route{apitypes.Admin, "POST /api/workflows/{name}/unpause", "unpause-workflow", "End a pause, and start or cancel the runs that it held"}, h.unpause)
	handle(r, route{apitypes.Admin, "POST /api/workflows/{name}/token", "rotate-webhook-token", "Replace the webhook's token"}, h.rotateToken)
	handle(r, route{apitypes.Viewer, "GET /api/workflows/{name}/versions", "list-versions", "List a workflow's versions, newest first"}, h.listVersions)
	handle(r, route{apitypes.Viewer, "GET /api/workflows/{name}/versions/{version}", "get-version", "Get a version with its document"}, h.getVersion)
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

func (h workflowRoutes) listWorkflows(ctx context.Context, in *Paging) (*answer[apitypes.List[apitypes.Workflow]], error) {
	list, err := h.directory.Workflows(ctx, in.After, in.Limit)
	for i, w := range list.Items {
		list.Items[i] = forCaller(ctx, w)
	}
	return answerWith(list, err)
}

func (h workflowRoutes) getWorkflow(ctx context.Context, in *Named) (*versioned[apitypes.Workflow], error) {
	w, err := h.directory.Workflow(ctx, in.Name)
	return &versioned[apitypes.Workflow]{etag(w.Version), forCaller(ctx, w)}, err
}

func (h workflowRoutes) deleteWorkflow(ctx context.Context, in *struct {
	Named
	Cancel bool `query:"cancel" doc:"Cancel the workflow's live runs with it."`
}) (*nothing, error) {
	return nil, h.workflows.Delete(ctx, in.Name, apitypes.DeleteOptions{CancelRuns: in.Cancel})
}

func (h workflowRoutes) enable(ctx context.Context, in *Named) (*answer[apitypes.Workflow], error) {
	return answerWith(h.workflows.Enable(ctx, in.Name))
}

func (h workflowRoutes) disable(ctx context.Context, in *struct {
	Named
	HeldRuns
}) (*answer[apitypes.Workflow], error) {
	held, err := in.choice()
	if err != nil {
		return nil, err
	}
	return answerWith(h.workflows.Disable(ctx, in.Name, held))
}

func (h workflowRoutes) pause(ctx context.Context, in *Named) (*answer[apitypes.Workflow], error) {
	return answerWith(h.workflows.Pause(ctx, in.Name))
}

func (h workflowRoutes) unpause(ctx context.Context, in *struct {
	Named
	Held string `query:"held" doc:"What happens to the runs that the pause held: run_now or never."`
}) (*answer[apitypes.Workflow], error) {
	return answerWith(h.workflows.Unpause(ctx, in.Name, keyword[apitypes.Choice](in.Held)))
}

func (h workflowRoutes) rotateToken(ctx context.Context, in *Named) (*answer[apitypes.Workflow], error) {
	return answerWith(h.workflows.RotateToken(ctx, in.Name))
}

func (h workflowRoutes) listVersions(ctx context.Context, in *struct {
	Named
	Paging
}) (*answer[apitypes.List[apitypes.Version]], error) {
	below, err := strconv.Atoi(in.After)
	if in.After != "" && (err != nil || below < 1) {
		return nil, refuse.ErrBadAfter
	}
	return answerWith(h.directory.Versions(ctx, in.Name, below, in.Limit))
}

func (h workflowRoutes) getVersion(ctx context.Context, in *struct {
	Named
	Version int `path:"version"`
}) (*answer[apitypes.Version], error) {
	return answerWith(h.directory.Version(ctx, in.Name, in.Version))
}
