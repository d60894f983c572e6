package history

import "bide/internal/core/engine"

// Value returns a step's logged input, output or error, or nil if there is none.
func Value(run Run, path, field string) ([]byte, error) {
	if run.Hidden {
		return nil, nil
	}
	var found []byte
	id, indices := engine.SplitPath(path)
	w := window{indices: indices, concerns: func(other string) bool { return other == id }, wholeValues: true}
	err := run.scan(w, func(_ int, e *engine.Entry) error {
		for _, record := range e.Lines {
			switch {
			case record.Path != path:
			case field == "input" && record.Input != nil:
				found = record.Input
			case field == "input":
			case (field == "error") == (record.Cause != nil):
				found = record.Shown
			default:
				found = nil
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return run.masked(found)
}
