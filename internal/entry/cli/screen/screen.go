// Package screen writes for people and for programs, and keeps users' text from steering a terminal.
package screen

import (
	"fmt"

	"bide/internal/base/words"
)

// Screen is where a command writes.
type Screen struct {
	// Out gets results, and Notes everything else.
	Out, Notes *Stream
	// JSON says that results are for a program.
	JSON bool
}

// Print writes the result as JSON if that was asked for, and otherwise leaves it to forPeople.
func (s *Screen) Print(result any, forPeople func()) error {
	if s.JSON {
		return s.Out.JSON(result)
	}
	forPeople()
	return nil
}

// Say is Print for a result that people get in one line.
func (s *Screen) Say(result any, format string, args ...any) error {
	return s.Print(result, func() { s.Out.Linef("%s", words.OneLine(fmt.Sprintf(format, args...))) })
}

// NoRun tells of a start that the workflow's `if` turned away, and returns the command's error.
func (s *Screen) NoRun(workflow string) error {
	if err := s.Print(map[string]any{"run": nil}, func() {}); err != nil {
		return err
	}
	return fmt.Errorf("the if of workflow %s does not hold for this input, so there is no run", workflow)
}
