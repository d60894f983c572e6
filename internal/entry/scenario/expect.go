package scenario

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"

	"bide/internal/base/document"
	"bide/internal/base/suggest"
	"bide/internal/base/value"
)

// expectation is what one place of a report must hold. One of its last four fields is set.
type expectation struct {
	line int
	// times is how many items in a row it stands for, in a list.
	times int

	members []member
	items   []*expectation
	matcher *matcher
	scalar  any
}

type member struct {
	key string
	*expectation
}

// matcher is an expectation that more than one value meets.
type matcher struct {
	key string
	// operands are the bounds of between, or the text of contains or same.
	operands []any
	// literal is the same mapping read as an object, for data that has such a key.
	literal *expectation
}

var (
	reportType = reflect.TypeFor[Report]()
	timeType   = reflect.TypeFor[time.Time]()
	// dataType stands for users' JSON, which may have any keys.
	dataType = reflect.TypeFor[any]()
)

// expectation reads what is expected of a part of the report that has the given type,
// so that a misspelt key is an error even where it expects null.
func (r *reader) expectation(n document.Node, of reflect.Type) *expectation {
	if of.Kind() == reflect.Pointer {
		of = of.Elem()
	}
	if of == reflect.TypeFor[json.RawMessage]() {
		of = dataType
	}
	e := &expectation{line: n.Line(), times: 1}
	isObject := of.Kind() == reflect.Struct && of != timeType
	switch {
	case n.IsMapping() && isObject:
		e.members = r.fields(n.Fields(keysOf(of)...), of)
	case n.IsMapping():
		if e.matcher = r.matcher(n, of); e.matcher == nil {
			e.members = r.members(n)
		}
	case n.IsList():
		item := dataType
		if of.Kind() == reflect.Slice {
			item = of.Elem()
		}
		e.items = []*expectation{}
		for _, n := range n.List() {
			e.items = append(e.items, r.item(n, item))
		}
	default:
		e.scalar = r.scalar(n, of)
	}
	return e
}

// item reads an item of a list. Only the report's own objects take times, since users' data may have such a key.
func (r *reader) item(n document.Node, of reflect.Type) *expectation {
	if n.IsMapping() && of.Kind() == reflect.Struct {
		f := n.Fields(append(keysOf(of), "times")...)
		return &expectation{line: n.Line(), times: readTimes(f), members: r.fields(f, of)}
	}
	return r.expectation(n, of)
}

// members reads an object of users' data, whose keys may be any.
func (r *reader) members(n document.Node) []member {
	members := []member{}
	for _, pair := range n.Pairs() {
		members = append(members, member{pair.Name(), r.expectation(pair.Value, dataType)})
	}
	return members
}

// fields reads an object of the report.
func (r *reader) fields(f document.Fields, of reflect.Type) []member {
	members := []member{}
	for _, field := range fieldsOf(of) {
		if key := keyOf(field); f.Has(key) {
			members = append(members, member{key, r.expectation(f.Get(key), field.Type).respelt(key)})
		}
	}
	return members
}

// respelt lets a status, a method or a header's name be expected in any letter case, by changing it to the report's spelling.
func (e *expectation) respelt(key string) *expectation {
	switch text, isText := e.scalar.(string); {
	case isText && key == "method":
		e.scalar = strings.ToUpper(text)
	case isText && slices.Contains([]string{"status", "source", "kind", "on", "action"}, key):
		e.scalar = suggest.Keyword(text)
	case key == "headers":
		for i := range e.members {
			e.members[i].key = strings.ToLower(e.members[i].key)
		}
	}
	return e
}

func keysOf(t reflect.Type) (keys []string) {
	for _, field := range fieldsOf(t) {
		keys = append(keys, keyOf(field))
	}
	return keys
}

func fieldsOf(t reflect.Type) (fields []reflect.StructField) {
	for _, field := range reflect.VisibleFields(t) {
		if key := keyOf(field); key != "" && key != "-" {
			fields = append(fields, field)
		}
	}
	return fields
}

func keyOf(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return key
}

// scalar reads a time of the report as the timeline's `at` does.
func (r *reader) scalar(n document.Node, of reflect.Type) any {
	switch {
	case n.IsNull():
		return nil
	case of == timeType:
		t, _ := document.Parsed(n, r.parseMoment)
		return t.Format(time.RFC3339Nano)
	case of.Kind() == reflect.String:
		text, _ := n.Text()
		return text
	}
	return n.Scalar()
}

// matcher reads between, contains or same. It returns nil for any other mapping.
func (r *reader) matcher(n document.Node, of reflect.Type) *matcher {
	isData := of == dataType || of.Kind() == reflect.Map
	var key string
	pairs := n.Pairs()
	if !isData {
		key = n.Fields("between", "contains", "same").ExactlyOne("between", "contains", "same")
	} else if len(pairs) == 1 {
		key = pairs[0].Name()
	}
	m := &matcher{key: key}
	operand := n.Field(key)
	switch {
	case key == "between" && (!isData || operand.IsList()):
		m.operands = r.bounds(operand, of)
	case (key == "contains" || key == "same") && (!isData || operand.IsScalar() && !operand.IsNull()):
		text, _ := operand.Text()
		m.operands = []any{text}
	default:
		return nil
	}
	if isData {
		m.literal = &expectation{line: n.Line(), members: r.members(n)}
	}
	return m
}

func (r *reader) bounds(n document.Node, of reflect.Type) []any {
	var bounds []any
	for _, item := range n.List() {
		if item.IsScalar() {
			bounds = append(bounds, r.scalar(item, of))
		}
	}
	if len(bounds) == 2 && len(n.List()) == 2 {
		if order, ordered := compare(bounds[0], bounds[1]); ordered && order <= 0 {
			return bounds
		}
	}
	n.Errorf("%s must be two numbers or two times, the lower first", n.Name)
	return []any{nil, nil}
}

// compare orders two numbers or two times.
func compare(a, b any) (order int, ordered bool) {
	first, isTime := instant(a)
	if second, alsoTime := instant(b); isTime && alsoTime {
		return first.Compare(second), true
	}
	return value.Compare(a, b)
}

func instant(v any) (time.Time, bool) {
	text, _ := v.(string)
	t, err := time.Parse(time.RFC3339, text)
	return t, err == nil
}
