package document

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"bide/internal/base/value"
)

// Change gives a key a JSON value, or with nil removes it. Its path leads through mappings, which are made as needed.
type Change struct {
	Path  Path
	Value any
}

// Edit makes changes to a Draft of a stored document, and returns its text. A value is written in the style
// of the one that it replaces, and those of its keys that are among order in that order.
func Edit(source string, order []string, changes ...Change) (string, error) {
	d, err := openDraft(Stored("", source), source, math.MaxInt)
	if err != nil {
		return "", err
	}
	for _, c := range changes {
		if c.Value == nil {
			err = d.Unset(c.Path)
		} else {
			err = d.finish(d.setInStyle(c.Path, nodeOf(c.Value, order)))
		}
		if err != nil {
			return "", fmt.Errorf("%.200s: %w", c.Path, err)
		}
	}
	return d.Text(), nil
}

func (d *Draft) setInStyle(path Path, n *yaml.Node) error {
	if _, err := d.reach(path[:len(path)-1]); err != nil {
		return err
	}
	trail := d.trail(path)
	depth := len(trail) - 1
	switch old := trail[depth]; {
	case depth < len(path) && old.Kind == yaml.MappingNode:
		return d.put(old, path[depth], valueOf(n).within(path[depth+1:]), nil)
	case depth < len(path) || len(n.Content) == 0:
	case isFlow(old):
		n.Style = yaml.FlowStyle
	case old.Kind == yaml.SequenceNode && n.Kind == yaml.SequenceNode:
		return d.replaceItems(path, n.Content)
	}
	return d.set(path, valueOf(n), nil)
}

func nodeOf(v any, order []string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode}
	switch v := v.(type) {
	case map[string]any:
		n.Kind = yaml.MappingNode
		for _, key := range Ordered(v, order) {
			n.Content = append(n.Content, nodeOf(key, order), nodeOf(v[key], order))
		}
	case []any:
		n.Kind = yaml.SequenceNode
		for _, item := range v {
			n.Content = append(n.Content, nodeOf(item, order))
		}
	case string:
		n.Tag = "!!str"
		n.Value = v
		if strings.Contains(v, "\n") || number.MatchString(v) {
			n.Style = yaml.DoubleQuotedStyle
		}
	case nil:
		n.Tag, n.Value = "!!null", "null"
	default:
		encoded, _ := value.Encode(v) // a number or a boolean always can be
		return TextValue(string(encoded)).node
	}
	return n
}

// Ordered returns an object's keys in the given order, after those that are not in it.
func Ordered(object map[string]any, order []string) []string {
	return slices.SortedFunc(maps.Keys(object), func(a, b string) int {
		return cmp.Or(cmp.Compare(slices.Index(order, a), slices.Index(order, b)), cmp.Compare(a, b))
	})
}
