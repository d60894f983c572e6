package source

import (
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"bide/internal/base/document"
	"bide/internal/base/words"
	"bide/internal/core/calendar"
	"bide/internal/core/workflow"
)

// Kind is what a document describes. Each kind has names of its own.
type Kind string

// The kinds of document.
const (
	Workflow Kind = "workflow"
	Calendar Kind = "calendar"
)

// Document is a workflow or a calendar as a file has it.
type Document struct {
	Kind Kind `json:"-"`
	// Name is known even for most documents that are invalid.
	Name string `json:"name"`
	File string `json:"file"`
	// Workflow or Calendar is set, unless one of the Problems is an error other than a slip.
	Workflow *workflow.Workflow `json:"-"`
	Calendar *calendar.Calendar `json:"-"`
	Problems document.Problems  `json:"-"`

	name document.Node
}

func compile(part *document.Document) Document {
	d := Document{Kind: Workflow, File: part.File()}
	nameKey := "name"
	limit := workflow.MaxDocumentSize
	if calendar.Is(part) {
		d.Kind = Calendar
		nameKey = "calendar"
		d.Calendar, d.Problems = calendar.Compile(part, calendar.FilesIn(filepath.Dir(d.File)))
		if d.Calendar != nil {
			limit = calendar.MaxSourceSize
		}
	} else {
		d.Workflow, d.Problems = workflow.CompileNew(part)
	}
	if root, ok := part.Parse(limit); ok && root.IsMapping() {
		d.name = root.Field(nameKey)
		d.Name, _ = d.name.Text()
		if d.Kind == Calendar && root.Field("steps").Present() {
			// The problems of a workflow with a misplaced key are not those of a calendar.
			d.Kind = Workflow
			d.Workflow, d.Problems = workflow.CompileNew(part)
		}
	}
	if d.Calendar != nil {
		if err := d.Calendar.Check(time.Now()); err != nil {
			d.refuse(err.Error())
		}
	}
	return d
}

// refuse adds an error, at the line of the document's name.
func (d *Document) refuse(message string) {
	d.Workflow, d.Calendar = nil, nil
	d.Problems = append(d.Problems, document.Problem{File: d.File, Line: d.name.Line(), Column: 1, Message: message})
}

// Documents is the documents of some files, in their order.
type Documents []Document

// Of returns the documents of one kind.
func (ds Documents) Of(kind Kind) Documents {
	return slices.DeleteFunc(append(Documents{}, ds...), func(d Document) bool { return d.Kind != kind })
}

// Find returns the document of that kind and name.
func (ds Documents) Find(kind Kind, name string) (Document, bool) {
	for _, d := range ds {
		if d.Kind == kind && d.Name == name {
			return d, true
		}
	}
	return Document{}, false
}

// Calendar returns the calendar of that name, or an error that says where to get it.
func (ds Documents) Calendar(name string) (*calendar.Calendar, error) {
	d, found := ds.Find(Calendar, name)
	if !found {
		return nil, fmt.Errorf("calendar %s is not in the same file or folder; if a server has it, save it there with `bide calendars export %[1]s`", name)
	}
	return d.Calendar, nil
}

// Count writes "2 workflows and 1 calendar".
func (ds Documents) Count() string {
	var parts []string
	for _, kind := range []Kind{Workflow, Calendar} {
		if n := len(ds.Of(kind)); n > 0 {
			parts = append(parts, words.Count(n, string(kind)))
		}
	}
	return document.Join(parts, "and")
}

// CalendarsFirst returns the documents in the order for storing them, in which no workflow starts without its calendar.
func (ds Documents) CalendarsFirst() Documents { return append(ds.Of(Calendar), ds.Of(Workflow)...) }

// Problems returns every error and warning.
func (ds Documents) Problems() document.Problems {
	problems := document.Problems{}
	for _, d := range ds {
		problems = append(problems, d.Problems...)
	}
	return problems
}

// ExcuseStored makes warnings of the slips in each workflow whose text is stored already, and so is not new.
func (ds Documents) ExcuseStored(isStored func(*workflow.Workflow) (bool, error)) error {
	for i, d := range ds {
		if d.Workflow == nil || d.Problems.Err() == nil {
			continue
		}
		stored, err := isStored(d.Workflow)
		if err != nil {
			return err
		}
		if stored {
			ds[i].Problems = d.Problems.Excused()
		}
	}
	return nil
}

// Compiles says whether the documents have no errors, or none but slips.
func (ds Documents) Compiles() bool { return ds.Problems().Excused().Err() == nil }

func (ds Documents) refuseRepeatedNames() {
	first := map[Kind]map[string]Document{Workflow: {}, Calendar: {}}
	for i, d := range ds {
		if earlier, taken := first[d.Kind][d.Name]; taken {
			ds[i].refuse(fmt.Sprintf("the name %s is taken by the %s at %s:%d; rename one of them", d.Name, d.Kind, earlier.File, earlier.name.Line()))
		} else if d.Name != "" {
			first[d.Kind][d.Name] = d
		}
	}
}
