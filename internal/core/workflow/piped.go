package workflow

import (
	"errors"
	"fmt"
	"strings"

	"bide/internal/base/document"
	"bide/internal/base/expression"
	"bide/internal/base/value"
)

// Piped is a JSON value of the document with expressions in its strings. The nil Piped is null.
type Piped struct {
	// One of these four makes the value.
	literal  any
	template *expression.Template
	items    []*Piped
	members  []member

	// asText makes a missing value an error, since it is bound for a header, query or form.
	asText bool
}

type member struct {
	key   *expression.Template
	value *Piped
}

// piped compiles a value whose scalars keep their JSON types.
func (s *scope) piped(n document.Node) *Piped { return s.pipedAs(n, false) }

// pipedObject is piped for a mapping, or one expression that gives an object.
func (s *scope) pipedObject(n document.Node, asText bool) *Piped {
	if n.IsNull() {
		return &Piped{literal: map[string]any{}}
	}
	p := s.pipedAs(n, asText)
	if p != nil && p.members == nil && p.template == nil {
		n.Errorf("%s must be a mapping of names to values, or one ${{ }} that gives an object", n.Name)
	}
	return p
}

func (s *scope) pipedAs(n document.Node, asText bool) *Piped {
	p := &Piped{asText: asText}
	switch {
	case !n.Present():
		return nil
	case n.IsMapping():
		p.members = []member{}
		for _, pair := range n.Pairs() {
			key := s.outsidePatch().template(pair.Key)
			p.members = append(p.members, member{key, s.pipedAs(pair.Value, asText)})
		}
	case n.IsList():
		p.items = []*Piped{}
		for _, item := range n.List() {
			p.items = append(p.items, s.outsidePatch().pipedAs(item, asText))
		}
	default:
		p.literal = n.Scalar()
		if _, isText := p.literal.(string); isText || asText {
			if p.template = s.template(n); p.template != nil {
				if text, plain := p.template.Literal(); plain {
					p.literal, p.template = text, nil
				}
			}
		}
	}
	return p
}

// outsidePatch is the scope of a key or a list, in which a null deletes nothing.
func (s scope) outsidePatch() *scope {
	s.inPatch = false
	return &s
}

// Value pipes the data in. The result is within the limits of a computed value.
func (p *Piped) Value(s expression.Scope) (any, error) {
	if p == nil {
		return nil, nil
	}
	room := value.MaxSize
	v, err := p.build(s, &room)
	if errors.Is(err, errAllAbsent) {
		return map[string]any{}, nil
	}
	if errors.Is(err, expression.ErrAbsent) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return v, value.Check(v)
}

// Object is Value for a place that takes only an object. The nil Piped gives a nil map.
func (p *Piped) Object(s expression.Scope, name string) (map[string]any, error) {
	v, err := p.Value(s)
	object, isObject := v.(map[string]any)
	if err == nil && p != nil && !isObject {
		err = fmt.Errorf("%s must be an object, but is %s", name, value.Kind(v))
	}
	return object, err
}

// build counts room down as it goes, so that many large parts are refused before they are all made.
func (p *Piped) build(s expression.Scope, room *int) (any, error) {
	switch {
	case p.template != nil:
		return p.evaluate(p.template, s, room)
	case p.items != nil:
		list := make([]any, len(p.items))
		for i, item := range p.items {
			var err error
			if list[i], err = item.build(s, room); err != nil {
				return nil, err
			}
		}
		return list, nil
	case p.members != nil:
		return p.buildObject(s, room)
	}
	return p.literal, nil
}

// errAllAbsent keeps a patch's mapping that is left with no field from replacing a value, or adding an empty object.
var errAllAbsent = fmt.Errorf("every field is missing: %w", expression.ErrAbsent)

func (p *Piped) buildObject(s expression.Scope, room *int) (any, error) {
	object := make(map[string]any, len(p.members))
	for _, m := range p.members {
		key, err := m.key.Text(s)
		if err != nil {
			return nil, err
		}
		if *room -= len(key); *room < 0 {
			return nil, value.ErrTooLarge
		}
		if _, taken := object[key]; taken {
			return nil, fmt.Errorf("two keys of an object are both %q", key)
		}
		field, err := m.value.build(s, room)
		if errors.Is(err, expression.ErrAbsent) {
			continue
		}
		if err != nil {
			return nil, err
		}
		object[key] = field
	}
	if len(object) == 0 && len(p.members) > 0 {
		return nil, errAllAbsent
	}
	return object, nil
}

func (p *Piped) evaluate(t *expression.Template, s expression.Scope, room *int) (any, error) {
	v, err := t.Value(s)
	if err != nil {
		return nil, err
	}
	if v == nil && p.asText {
		return t.Text(s) // for its error, which names the path
	}
	size, err := value.Size(v)
	if *room -= size; err == nil && *room < 0 {
		err = value.ErrTooLarge
	}
	return v, err
}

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
