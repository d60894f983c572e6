package workflow

import (
	"errors"
	"fmt"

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

	scalars scalars
}

// scalars says what becomes of the scalars of a piped value.
type scalars int

const (
	// asJSON lets them keep their types.
	asJSON scalars = iota
	// asText is for a header, query or form, in which a missing value is an error.
	asText
)

type member struct {
	key   *expression.Template
	value *Piped
}

// piped compiles a value whose scalars keep their JSON types.
func (s *scope) piped(n document.Node) *Piped { return s.pipedAs(n, asJSON) }

// pipedObject is piped for a mapping, or one expression that gives an object.
func (s *scope) pipedObject(n document.Node) *Piped { return s.pipedObjectAs(n, asJSON) }

// pipedTexts is pipedObject for values that become text.
func (s *scope) pipedTexts(n document.Node) *Piped { return s.pipedObjectAs(n, asText) }

func (s *scope) pipedObjectAs(n document.Node, as scalars) *Piped {
	if n.IsNull() {
		return &Piped{literal: map[string]any{}}
	}
	p := s.pipedAs(n, as)
	if p != nil && p.members == nil && p.template == nil {
		n.Errorf("%s must be a mapping of names to values, or one ${{ }} that gives an object", n.Name)
	}
	return p
}

func (s *scope) pipedAs(n document.Node, as scalars) *Piped {
	p := &Piped{scalars: as}
	switch {
	case !n.Present():
		return nil
	case n.IsMapping():
		p.members = []member{}
		for _, pair := range n.Pairs() {
			key := s.outsidePatch().template(pair.Key)
			p.members = append(p.members, member{key, s.pipedAs(pair.Value, as)})
		}
	case n.IsList():
		p.items = []*Piped{}
		for _, item := range n.List() {
			p.items = append(p.items, s.outsidePatch().pipedAs(item, as))
		}
	default:
		p.literal = n.Scalar()
		if _, isText := p.literal.(string); isText || as == asText {
			p.setText(s.template(n))
		}
	}
	return p
}

// setText keeps a template only if it pipes something in. It is nil if it did not compile.
func (p *Piped) setText(template *expression.Template) {
	if template == nil {
		return
	}
	if text, plain := template.Literal(); plain {
		p.literal = text
	} else {
		p.template = template
	}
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
		*room -= len(key)
		if *room < 0 {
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
	if v == nil && p.scalars == asText {
		return t.Text(s) // for its error, which names the path
	}
	size, err := value.Size(v)
	*room -= size
	if err == nil && *room < 0 {
		err = value.ErrTooLarge
	}
	return v, err
}
