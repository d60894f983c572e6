package pattern_test

import (
	"errors"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"bide/internal/base/pattern"
	"bide/internal/base/value"
)

// leaf is a value of an event, with the item that it is in for each list around it.
type leaf struct {
	name  string
	value any
	items map[*any]int
}

func flatten(name string, v any, items map[*any]int) (leaves []leaf) {
	switch v := v.(type) {
	case object:
		for key, inner := range v {
			leaves = append(leaves, flatten(name+"."+key, inner, items)...)
		}
	case []any:
		for i, item := range v {
			inside := maps.Clone(items)
			if _, isObject := item.(object); isObject {
				inside[&v[0]] = i
			}
			leaves = append(leaves, flatten(name, item, inside)...)
		}
	default:
		leaves = []leaf{{name, v, items}}
	}
	return leaves
}

func (l leaf) agreesWith(chosen []leaf) bool {
	return !slices.ContainsFunc(chosen, func(other leaf) bool {
		for list, i := range l.items {
			if j, shared := other.items[list]; shared && i != j {
				return true
			}
		}
		return false
	})
}

// search tries every choice of leaves. A wanted value of nil stands for absence.
func search(wanted, leaves, chosen []leaf, absent []string) bool {
	if len(wanted) == 0 {
		return !slices.ContainsFunc(leaves, func(l leaf) bool { return slices.Contains(absent, l.name) && l.agreesWith(chosen) })
	}
	if wanted[0].value == nil {
		return search(wanted[1:], leaves, chosen, append(absent, wanted[0].name))
	}
	return slices.ContainsFunc(leaves, func(l leaf) bool {
		return l.name == wanted[0].name && l.value == wanted[0].value && l.agreesWith(chosen) &&
			search(wanted[1:], leaves, append(chosen, l), absent)
	})
}

func drawObject(t *rapid.T, depth int) object {
	drawn := object{}
	for _, key := range []string{"a", "b"} {
		items := make([]any, rapid.IntRange(0, 3).Draw(t, "items"))
		for i := range items {
			items[i] = rapid.IntRange(0, 1).Draw(t, "leaf")
			if depth > 1 && rapid.IntRange(0, 3).Draw(t, "kind") < 3 {
				items[i] = drawObject(t, depth-1)
			}
		}
		drawn[key] = items
		if len(items) == 1 {
			drawn[key] = items[0]
		}
	}
	return drawn
}

func TestMatchingAgreesWithASearchOfEveryChoiceOfItems(t *testing.T) {
	names := rapid.SampledFrom([]string{"a", "a.a", "a.b", "a.a.a", "a.a.b", "a.b.a", "b.a"})
	events := rapid.Custom(func(t *rapid.T) object { return drawObject(t, 3) })
	wishes := rapid.MapOfN(names, rapid.SampledFrom([]any{0, 1, nil}), 1, 4)
	for seed := range 3000 {
		event, source := events.Example(seed), object{}
		var wanted []leaf
		for name, want := range wishes.Example(seed + 1) {
			wanted = append(wanted, leaf{name: "." + name, value: want})
			source[name] = []any{want}
			if want == nil {
				source[name] = []any{object{"exists": false}}
			}
		}
		p, err := pattern.Compile(source)
		if err != nil {
			t.Fatal(err)
		}
		if want := search(wanted, flatten("", event, map[*any]int{}), nil, nil); p.Matches(event) != want {
			t.Fatalf("%v on %v: want %t", source, event, want)
		}
	}
}

func FuzzAMatchingEventHasOneOfTheSources(f *testing.F) {
	f.Add(orderPattern, orderEvent)
	f.Add(`{"$or": [{"source": ["a"]}, {"source": ["b"], "": {".": [{"exists": false}]}}]}`, `{"source": "b", "..": [[{}]]}`)
	f.Add(`{"a": [{"anything-but": {"wildcard": ["\\**"]}}, {"cidr": "::/0"}, {"suffix": {"equals-ignore-case": "é"}}]}`, `{"a": ["*É"]}`)
	f.Fuzz(func(t *testing.T, patternText, eventText string) {
		source, _ := value.Decode([]byte(patternText))
		p, err := pattern.Compile(source)
		if err != nil {
			if fault := new(pattern.Error); !errors.As(err, &fault) {
				t.Fatalf("%v is not an *Error", err)
			}
			return
		}
		decoded, _ := value.Decode([]byte(eventText))
		event, _ := decoded.(object)
		from, isText := event["source"].(string)
		if sources, narrow := p.Sources(); p.Matches(event) && narrow && isText && !slices.Contains(sources, from) {
			t.Fatalf("%q is not among %q", from, sources)
		}
	})
}
