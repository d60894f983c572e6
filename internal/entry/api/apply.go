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
)

// HeldRuns is the choice for a workflow's held runs.
type HeldRuns struct {
	Held string `query:"held" doc:"What happens to held runs, where the change needs a choice: run_now, run_at_end or never."`
}

// choice refuses a wrong word also where no choice is needed, so that a script fails before the day on which one is.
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

func (s *server) editOptions(ctx context.Context, edit Edit) (options apitypes.ApplyOptions, err error) {
	if options.Held, err = edit.choice(); err != nil || edit.IfMatch == "" {
		return options, err
	}
	if edit.IfMatch == "*" {
		current, err := s.service.Directory.Workflow(ctx, edit.Name)
		if errors.Is(err, refuse.ErrNotFound) {
			err = problem.New(http.StatusPreconditionFailed, "%v", err)
		}
		options.IfVersion = current.Version
		return options, err
	}
	// A proxy that compresses an answer marks its ETag as weak.
	options.IfVersion, err = strconv.Atoi(strings.Trim(strings.TrimPrefix(edit.IfMatch, "W/"), `"`))
	if err != nil || options.IfVersion < 1 {
		return options, problem.New(http.StatusPreconditionFailed, `If-Match must be one ETag of the workflow, which is its version: "3"`)
	}
	return options, nil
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

func (s *server) apply(ctx context.Context, in *applyInput) (*applyOutput, error) {
	options, err := s.editOptions(ctx, in.Edit)
	if err != nil {
		return nil, err
	}
	options.DryRun, options.FromFile, options.Force = in.DryRun, in.FromFile, in.Force
	w, warnings, err := readWorkflow(in.request, in.Name)
	if err == nil && warnings.Err() != nil {
		warnings, err = s.excuseStored(ctx, w, warnings)
	}
	if err != nil {
		return nil, err
	}
	applied, err := s.service.Workflows.Apply(ctx, w, options)
	if err != nil {
		return nil, err
	}
	applied.Warnings = append(applied.Warnings, warningLines(warnings)...)
	switch created := applied.Result == "created"; {
	case in.DryRun && created:
		applied.Workflow = applied.WithoutToken() // this token was not stored
		fallthrough
	case in.DryRun:
		return &applyOutput{Status: http.StatusOK, Body: applied}, nil
	case created:
		return &applyOutput{http.StatusCreated, etag(applied.Version), applied}, nil
	}
	return &applyOutput{http.StatusOK, etag(applied.Version), applied}, nil
}

// excuseStored refuses a workflow for its slips, unless its text is that of the current version and so is not new.
func (s *server) excuseStored(ctx context.Context, w *workflow.Workflow, slips document.Problems) (document.Problems, error) {
	current, err := s.service.Directory.Workflow(ctx, w.Name)
	if err != nil && !errors.Is(err, refuse.ErrNotFound) {
		return nil, err
	}
	if current.Document != w.Source {
		return nil, slips
	}
	return slips.Excused(), nil
}

// readWorkflow compiles the body, and leaves its slips to the caller. A name other than the path's is one more of its problems.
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
