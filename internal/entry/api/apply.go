package api

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/base/document"
	"bide/internal/base/value"
	"bide/internal/core/workflow"
	"bide/internal/entry/api/inbound"
	"bide/internal/entry/api/problem"
	"bide/internal/service/query"
)

// HeldRuns is the choice for a workflow's held runs.
type HeldRuns struct {
	Held string `query:"held" doc:"What happens to held runs, where the change needs a choice: run_now, run_at_end or never."`
}

// choice refuses a wrong word even where no run is held. A script with a typo then fails at once, and not on the day when the choice matters.
func (h HeldRuns) choice() (apitypes.Choice, error) {
	if choice := keyword[apitypes.Choice](h.Held); choice == "" || slices.Contains(apitypes.Choices, choice) {
		return choice, nil
	}
	return "", problem.BadRequest("held is %.40q, but it must be run_now, run_at_end or never", h.Held)
}

// Edit is what every change to a workflow's document takes.
type Edit struct {
	Named
	HeldRuns
	IfMatch string `header:"If-Match" doc:"The ETag of the version that was edited."`
}

func (e Edit) applyOptions(ctx context.Context, directory query.Directory) (apitypes.ApplyOptions, error) {
	held, err := e.choice()
	if err != nil {
		return apitypes.ApplyOptions{}, err
	}
	version, err := e.editedVersion(ctx, directory)
	return apitypes.ApplyOptions{Held: held, IfVersion: version}, err
}

// editedVersion returns the version that If-Match names, or 0 without that header.
func (e Edit) editedVersion(ctx context.Context, directory query.Directory) (int, error) {
	switch e.IfMatch {
	case "":
		return 0, nil
	case "*":
		current, err := directory.Workflow(ctx, e.Name)
		if errors.Is(err, refuse.ErrNotFound) {
			return 0, problem.New(http.StatusPreconditionFailed, "%v", err)
		}
		return current.Version, err
	}
	// A proxy that compresses an answer marks its ETag as weak.
	version, err := strconv.Atoi(strings.Trim(strings.TrimPrefix(e.IfMatch, "W/"), `"`))
	if err != nil || version < 1 {
		return 0, problem.New(http.StatusPreconditionFailed, `If-Match must be one ETag of the workflow, which is its version: "3"`)
	}
	return version, nil
}

// Trial is the option of a request that stores a document.
type Trial struct {
	DryRun bool `query:"dry_run" doc:"Answer what would happen, and store nothing."`
}

type applyInput struct {
	Edit
	Trial
	FromFile bool `query:"apply" doc:"Refuse to overwrite an edit that was made since the last request with apply."`
	Force    bool `query:"force" doc:"With apply, overwrite such an edit."`
	documentBody
}

// documentBody is YAML or JSON.
type documentBody struct{ sent }

func (documentBody) describe(huma.Registry) *huma.RequestBody {
	body := &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeObject, AdditionalProperties: true}}
	return &huma.RequestBody{Required: true, Description: "One document, as `bide schema` describes it.", Content: map[string]*huma.MediaType{"application/yaml": body, "application/json": body}}
}

type applyOutput struct {
	Status int
	ETag   string `header:"ETag" doc:"The workflow's version, for If-Match."`
	Body   apitypes.Applied
}

func (h workflowRoutes) apply(ctx context.Context, in *applyInput) (*applyOutput, error) {
	options, err := in.applyOptions(ctx, h.directory)
	if err != nil {
		return nil, err
	}
	options.DryRun = in.DryRun
	options.FromFile = in.FromFile
	options.Force = in.Force
	w, warnings, err := readWorkflow(in.request, in.Name)
	if err == nil && warnings.Err() != nil {
		warnings, err = h.excuseStored(ctx, w, warnings)
	}
	if err != nil {
		return nil, err
	}
	applied, err := h.workflows.Apply(ctx, w, options)
	if err != nil {
		return nil, err
	}
	applied.Warnings = append(applied.Warnings, warningLines(warnings)...)
	created := applied.Result == "created"
	if in.DryRun {
		if created {
			applied.Workflow = applied.WithoutToken() // this token was not stored
		}
		return &applyOutput{Status: http.StatusOK, Body: applied}, nil
	}
	output := &applyOutput{Status: http.StatusOK, ETag: etag(applied.Version), Body: applied}
	if created {
		output.Status = http.StatusCreated
	}
	return output, nil
}

// excuseStored turns a workflow's slips into warnings if its text is that of the current version, so that applying
// an unchanged file keeps working. Any other text is refused for them.
func (h workflowRoutes) excuseStored(ctx context.Context, w *workflow.Workflow, slips document.Problems) (document.Problems, error) {
	current, err := h.directory.Workflow(ctx, w.Name)
	if err != nil && !errors.Is(err, refuse.ErrNotFound) {
		return nil, err
	}
	if current.Document != w.Source {
		return nil, slips
	}
	return slips.Excused(), nil
}

// readWorkflow compiles the body. Slips, which only new text is refused for, are returned for the caller to judge.
// A name other than the path's is an error.
func readWorkflow(r *http.Request, name string) (*workflow.Workflow, document.Problems, error) {
	if r.ContentLength > value.MaxSize {
		return nil, nil, problem.New(http.StatusRequestEntityTooLarge, "the document is larger than the limit of %d KB", workflow.MaxDocumentSize>>10)
	}
	data, err := inbound.Body(r)
	if err != nil {
		return nil, nil, err
	}
	doc, err := document.One("", data)
	if err != nil {
		return nil, nil, err
	}
	root, ok := doc.Parse(workflow.MaxDocumentSize)
	if !ok {
		return nil, nil, doc.Problems()
	}
	w, _ := workflow.CompileNew(doc)
	if written := root.Field("name"); written.IsScalar() && !written.IsNull() {
		if text, _ := written.Text(); text != name {
			written.Errorf("%s", otherName("name", text, "workflow", name))
		}
	}
	problems := doc.Problems()
	if problems.Excused().Err() != nil {
		return nil, nil, problems
	}
	return w, problems, nil
}

func otherName(key, written, kind, inURL string) string {
	return fmt.Sprintf("%s is %.80q, but the URL names %s %.80q; make them the same", key, written, kind, inURL)
}

func warningLines(warnings document.Problems) (lines []string) {
	for _, warning := range warnings {
		lines = append(lines, "line "+strconv.Itoa(warning.Line)+": "+warning.Message)
	}
	return lines
}
