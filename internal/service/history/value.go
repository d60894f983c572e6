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
		for _, line := range e.Lines {
			switch {
			case line.Path != path:
				continue
			case field == "input":
				if line.Input != nil {
					found = line.Input
				}
			case (field == "error") == (line.Cause != nil):
				// Shown is the error of a line with a cause, and the output of any other.
				found = line.Shown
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
