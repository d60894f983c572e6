package source

import (
	"os"
	"path/filepath"
	"slices"

	"bide/internal/core/workflow"
)

// WithCalendars returns the documents of a file, followed by the calendars in the same folder that they name.
func WithCalendars(path string) (Documents, error) { return withNeighbours(path, namesCalendar) }

// WithCallees is WithCalendars, with the workflows in that folder that they call, directly or not.
func WithCallees(path string) (Documents, error) {
	return withNeighbours(path, func(w *workflow.Workflow, d Document) bool { return namesCalendar(w, d) || mayCall(w, d) })
}

// withNeighbours prefers the file's own documents. The folder's other files may be anything, valid or not.
func withNeighbours(path string, needs func(*workflow.Workflow, Document) bool) (Documents, error) {
	documents, err := Load(path)
	if err != nil || !slices.ContainsFunc(documents, namesOthers) {
		return documents, err
	}
	own := len(documents)
	others := slices.DeleteFunc(neighbours(path), func(d Document) bool {
		_, shadowed := documents.Find(d.Kind, d.Name)
		return shadowed
	})
	for i := 0; i < len(documents); i++ {
		user := documents[i].Workflow
		others = slices.DeleteFunc(others, func(d Document) bool {
			needed := user != nil && needs(user, d)
			if needed {
				documents = append(documents, d)
			}
			return needed
		})
	}
	documents[own:].refuseRepeatedNames()
	return documents, nil
}

// neighbours leaves out what cannot be read: a document that is missed for that is reported as missing.
func neighbours(path string) (documents Documents) {
	folder := filepath.Dir(path)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if name := entry.Name(); mayHoldDocuments(name) && !isHidden(name) && name != filepath.Base(path) {
			more, _ := file{path: filepath.Join(folder, name), found: true}.documents()
			documents = append(documents, more...)
		}
	}
	return documents
}

func namesOthers(d Document) bool {
	w := d.Workflow
	return w != nil && (len(w.Uses.Calendars) > 0 || len(w.Uses.Workflows) > 0 || pipesCallee(w))
}

func namesCalendar(w *workflow.Workflow, d Document) bool {
	return d.Kind == Calendar && slices.Contains(w.Uses.Calendars, d.Name)
}

func mayCall(caller *workflow.Workflow, d Document) bool {
	if d.Kind == Workflow && slices.Contains(caller.Uses.Workflows, d.Name) {
		return true
	}
	// A piped name can be any. One with a record or event trigger is left out, since it could start without being called.
	return d.Workflow != nil && d.Workflow.Trigger.Record == nil && d.Workflow.Trigger.Event == nil && pipesCallee(caller)
}

func pipesCallee(w *workflow.Workflow) bool {
	for _, step := range w.ByID {
		if child, is := step.Action.(*workflow.Child); is {
			if _, written := child.Workflow.Written(); !written {
				return true
			}
		}
	}
	return false
}
