package ical

import "fmt"

// Problem is something wrong in a file, or valid but probably not meant.
type Problem struct {
	Line    int
	Message string
	Warning bool
}

// String gives "line 12: ...".
func (p Problem) String() string { return fmt.Sprintf("line %d: %s", p.Line, p.Message) }

// lineError carries a Problem out of what reads a part of the file.
type lineError struct{ Problem }

func (e lineError) Error() string { return e.String() }

func errorAt(line int, format string, args ...any) error {
	return lineError{Problem{Line: line, Message: fmt.Sprintf(format, args...)}}
}

func (p property) errorf(format string, args ...any) error { return errorAt(p.line, format, args...) }
