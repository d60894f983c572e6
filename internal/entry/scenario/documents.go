package scenario

import (
	"context"
	"errors"
	"strings"
	"time"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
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

// validDocuments reads an inline document, or all those of a file. Their problems are the scenario's.
func (r *reader) validDocuments(n document.Node) []storable {
	if n.IsMapping() {
		return r.inline(n)
	}
	path, f := r.namedFile(n)
	r.files.report(path)
	return f.documents
}

// refusableDocuments is validDocuments for an entry that expects a refusal. An invalid document is then
// no problem of the scenario, and is refused when the entry is taken.
func (r *reader) refusableDocuments(n document.Node) []storable {
	name := "a document"
	var f file
	if !n.IsMapping() {
		name, f = r.namedFile(n)
	} else if source, ok := sourceOf(n); ok {
		f = compileFile("", r.files.dir, source)
	}
	if len(f.problems) > 0 {
		return []storable{invalid(name, f.problems)}
	}
	return f.documents
}

// namedFile reads the file whose path is in n. One that cannot be read is reported, and has no documents.
func (r *reader) namedFile(n document.Node) (string, file) {
	path, ok := n.Text()
	if !ok {
		return "", file{}
	}
	f, err := r.files.open(path)
	if err != nil {
		n.Errorf("%s: %v; a path starts from the scenario's own folder", n.Name, err)
	}
	return path, f
}

func sourceOf(n document.Node) ([]byte, bool) {
	source, err := n.YAML()
	if err != nil {
		n.Errorf("%s cannot be stored: %v", n.Name, err)
	}
	return source, err == nil
}

func (r *reader) inline(n document.Node) []storable {
	source, ok := sourceOf(n)
	if !ok {
		return nil
	}
	switch {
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
		// A calendar that never opens is found out only now, since that depends on the date.
		if problems, ok := errors.AsType[document.Problems](err); ok {
			return refuse.Errorf(refuse.ErrInvalid, "%s", problems[0].Message)
		}
		return err
	}}
}

func invalid(name string, problems document.Problems) storable {
	messages := make([]string, len(problems))
	for i, problem := range problems {
		messages[i] = problem.Message
	}
	err := refuse.Errorf(refuse.ErrInvalid, "%s", strings.Join(messages, "; "))
	return storable{name: name, store: func(context.Context, *player, apitypes.Choice) error { return err }}
}
