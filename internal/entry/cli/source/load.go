package source

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"bide/internal/base/document"
)

// Load compiles the documents in the files named, and in the folders named at any
// depth. What is wrong inside a file is among the Problems, and is not an error.
func Load(paths ...string) (Documents, error) {
	files, err := find(paths, mayHoldDocuments)
	if err != nil {
		return nil, err
	}
	var documents Documents
	for _, f := range files {
		more, err := f.documents()
		if err != nil {
			return nil, err
		}
		documents = append(documents, more...)
	}
	if len(documents) == 0 && len(paths) > 0 {
		return nil, fmt.Errorf("there is no workflow or calendar in %s: Bide reads *.yaml, *.yml and *.json, and leaves *.test.yaml to `bide test`", strings.Join(paths, ", "))
	}
	documents.refuseRepeatedNames()
	return documents, nil
}

func (f file) documents() (Documents, error) {
	if isScenario(f.path) { // as a shell's *.yaml names it
		return nil, nil
	}
	maybeData := f.found && extension(f.path) == ".json"
	data, err := document.ReadWhole(f.path)
	if maybeData && errors.Is(err, document.ErrFileTooLarge) {
		return nil, nil
	}
	if err != nil {
		return nil, unreadable(f.path, err)
	}
	parts, err := document.Split(f.path, data)
	if maybeData && (len(parts) == 0 || isData(parts[0].Source)) {
		return nil, nil
	}
	if problems, is := errors.AsType[document.Problems](err); is {
		return Documents{{Kind: Workflow, File: f.path, Problems: problems}}, nil
	}
	documents := make(Documents, len(parts))
	for i, part := range parts {
		documents[i] = compile(part)
	}
	return documents, err
}

// isData says whether JSON is plainly no workflow or calendar, not even one with a mistake in it.
func isData(text string) bool {
	if !json.Valid([]byte(text)) {
		return !strings.Contains(text, `"steps"`) && !strings.Contains(text, `"calendar"`)
	}
	var keys struct{ Name, Trigger, Steps, Calendar, Open, Holidays, Closed json.RawMessage }
	if json.Unmarshal([]byte(text), &keys) != nil {
		return true
	}
	isWorkflow := keys.Steps != nil || keys.Name != nil && keys.Trigger != nil
	isCalendar := keys.Calendar != nil && (keys.Open != nil || keys.Holidays != nil || keys.Closed != nil)
	return !isWorkflow && !isCalendar
}
