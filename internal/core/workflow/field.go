package workflow

import (
	"fmt"
	"strings"

	"bide/internal/base/document"
	"bide/internal/base/expression"
)

// Field is a typed field of a step, which may be written out or piped in. The nil Field is absent.
type Field[T any] struct {
	name     string
	template *expression.Template
	parse    func(string) (T, error)
}

// field compiles a typed field. What is written out is checked now, and what is piped when the step runs.
func field[T any](s *scope, n document.Node, parse func(string) (T, error)) *Field[T] {
	template := s.template(n)
	if template == nil {
		return nil
	}
	if _, plain := template.Literal(); plain {
		document.Parsed(n, parse)
	}
	return &Field[T]{name: lastKey(n.Name), template: template, parse: parse}
}

// Get returns the field's value, or fallback if it is absent.
func (f *Field[T]) Get(s expression.Scope, fallback T) (T, error) {
	if f == nil {
		return fallback, nil
	}
	text, err := f.template.Text(s)
	if err != nil {
		return fallback, err
	}
	parsed, err := f.parse(text)
	if err != nil {
		return fallback, fmt.Errorf("%s: %w", f.name, err)
	}
	return parsed, nil
}

// Written returns the field's value if it is valid and holds no expression.
func (f *Field[T]) Written() (T, bool) {
	var parsed T
	if f == nil {
		return parsed, false
	}
	text, plain := f.template.Literal()
	if !plain {
		return parsed, false
	}
	parsed, err := f.parse(text)
	return parsed, err == nil
}

func lastKey(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }

func anyText(text string) (string, error) { return text, nil }
