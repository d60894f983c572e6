package document

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Problem is one thing wrong in a file, with its place and, in the message, the fix.
type Problem struct {
	File    string `json:"file,omitempty"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	// Warning marks what is valid but probably not meant.
	Warning bool `json:"warning,omitempty"`
	// Slip marks an error that only new text is refused for. The document compiles in spite of it.
	Slip bool `json:"-"`
	// TooLarge marks a document that was not read, since it is past its limit.
	TooLarge bool `json:"-"`
}

func (p Problem) String() string {
	place := fmt.Sprintf("%d:%d", p.Line, p.Column)
	if p.File != "" {
		place = p.File + ":" + place
	}
	if p.Warning {
		return place + ": warning: " + p.Message
	}
	return place + ": " + p.Message
}

// Problems is every problem of a file or document. As an error it has a line for each.
type Problems []Problem //nolint:errname // It is a list first: warnings alone are no error.

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}

// Err returns the problems as an error, or nil if all of them are warnings.
func (ps Problems) Err() error {
	if slices.ContainsFunc(ps, func(p Problem) bool { return !p.Warning }) {
		return ps
	}
	return nil
}

// Excused returns the problems with each slip as a warning, for text that is stored already.
func (ps Problems) Excused() Problems {
	excused := slices.Clone(ps)
	for i := range excused {
		excused[i].Warning = excused[i].Warning || excused[i].Slip
	}
	return excused
}

// sorted orders the problems by place. An alias can report one twice.
func (ps Problems) sorted() Problems {
	slices.SortStableFunc(ps, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	return slices.Compact(ps)
}
