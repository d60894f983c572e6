package scenario

import (
	"context"
	"errors"
	"strings"
	"time"

	"bide/internal/apitypes"
	"bide/internal/base/document"
	"bide/internal/core/calendar"
	"bide/internal/core/workflow"
)

// storable is a document that a scenario applies.
type storable struct {
	name  string
	zone  *time.Location
	store func(ctx context.Context, p *player, held apitypes.Choice) error
}

// storables reads an inline document, or all those of a file. Where the
// scenario expects a refusal, being invalid is a way to be refused.
func (r *reader) storables(n document.Node, refused bool) []storable {
	if n.IsMapping() {
		return r.inline(n, refused)
	}
	path, ok := n.Text()
	if !ok {
		return nil
	}
	f, err := r.files.open(path)
	if err != nil {
		n.Errorf("%s: %v; a path starts from the scenario's own folder", n.Name, err)
	}
	if refused && len(f.problems) > 0 {
		return []storable{invalid(path, f.problems)}
	}
	r.files.report(path)
	return f.documents
}

func (r *reader) inline(n document.Node, refused bool) []storable {
	source, err := n.YAML()
	switch {
	case err != nil:
		n.Errorf("%s cannot be stored: %v", n.Name, err)
	case refused:
		f := compileFile("", r.files.dir, source)
		if len(f.problems) > 0 {
			return []storable{invalid("a document", f.problems)}
		}
		return f.documents
	case n.Field("calendar").Present():
		if c := calendar.CompileNode(n.Named(""), calendar.FilesIn(r.files.dir)); c != nil {
			return []storable{storableCalendar(c)}
		}
	case len(source) > workflow.MaxDocumentSize:
		n.Errorf("%s is larger than the limit of %d KB", n.Name, workflow.MaxDocumentSize>>10)
	default:
		return []storable{storableWorkflow(workflow.CompileNode(n.Named(""), string(source)))}
	}
	return nil
}

func storableWorkflow(w *workflow.Workflow) storable {
	return storable{name: w.Name, zone: w.Zone, store: func(ctx context.Context, p *player, held apitypes.Choice) error {
		applied, err := p.service.Workflows.Apply(ctx, w, apitypes.ApplyOptions{Held: held})
		if err == nil {
			p.versions[version{w.Name, applied.Version}] = w
		}
		return err
	}}
}

func storableCalendar(c *calendar.Calendar) storable {
	return storable{name: c.Name, zone: c.Zone, store: func(ctx context.Context, p *player, _ apitypes.Choice) error {
		_, err := p.service.Calendars.Apply(ctx, c, apitypes.ApplyOptions{})
		// Whether it ever opens can be told only at the time.
		if problems, ok := errors.AsType[document.Problems](err); ok {
			return refusalError(problems[0].Message)
		}
		return err
	}}
}

func invalid(name string, problems document.Problems) storable {
	messages := make([]string, len(problems))
	for i, problem := range problems {
		messages[i] = problem.Message
	}
	err := refusalError(strings.Join(messages, "; "))
	return storable{name: name, store: func(context.Context, *player, apitypes.Choice) error { return err }}
}
