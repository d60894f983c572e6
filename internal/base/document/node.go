package document

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Node is a value in a document, or the absence of one. Its readers report
// what is wrong to the document and return a zero value, so that a caller can
// go on and find the next problem. An absent node reports nothing.
type Node struct {
	// Name is what messages call the value: "settings.retry".
	Name string

	doc  *Document
	yaml *yaml.Node
}

func (d *Document) node(n *yaml.Node, name string) Node {
	return Node{Name: name, doc: d, yaml: resolved(n)}
}

// Named returns the node under another name.
func (n Node) Named(name string) Node {
	n.Name = name
	return n
}

// Present says whether the value was written at all.
func (n Node) Present() bool { return n.yaml != nil }

// IsNull says whether the value was left empty or written as null.
func (n Node) IsNull() bool { return n.IsScalar() && n.yaml.ShortTag() == "!!null" }

// IsScalar says whether the value is neither a mapping nor a list.
func (n Node) IsScalar() bool { return n.is(yaml.ScalarNode) }

// IsMapping says whether the value is a mapping.
func (n Node) IsMapping() bool { return n.is(yaml.MappingNode) }

// IsList says whether the value is a list.
func (n Node) IsList() bool { return n.is(yaml.SequenceNode) }

func (n Node) is(kind yaml.Kind) bool { return n.yaml != nil && n.yaml.Kind == kind }

// Line is the value's line in its file.
func (n Node) Line() int { return n.doc.firstLine + n.yaml.Line }

// Errorf reports a problem at the value.
func (n Node) Errorf(format string, args ...any) { n.ErrorAt(-1, format, args...) }

// ErrorAt reports a problem at an offset into a scalar's text, where that place can be told.
func (n Node) ErrorAt(offset int, format string, args ...any) {
	n.doc.report(n.yaml.Line, n.columnAt(offset), false, fmt.Sprintf(format, args...))
}

// SlipAt is ErrorAt for what compiles, but cannot be meant.
func (n Node) SlipAt(offset int, format string, args ...any) {
	n.ErrorAt(offset, format, args...)
	n.doc.problems[len(n.doc.problems)-1].Slip = true
}

func (n Node) columnAt(offset int) int {
	column := n.yaml.Column
	if offset >= 0 && strings.Contains(n.doc.line(n.yaml.Line), n.yaml.Value) {
		switch n.yaml.Style {
		case 0:
			column += offset
		case yaml.SingleQuotedStyle, yaml.DoubleQuotedStyle:
			column += offset + 1
		}
	}
	return column
}

// Warnf points out something that is valid but probably not meant.
func (n Node) Warnf(format string, args ...any) {
	n.doc.report(n.yaml.Line, n.yaml.Column, true, fmt.Sprintf(format, args...))
}

// List returns the items of a list. An empty value is an empty list.
func (n Node) List() []Node {
	if !n.IsList() {
		if n.Present() && !n.IsNull() {
			n.Errorf(`%s must be a list; start each item with "- "`, n.subject())
		}
		return nil
	}
	items := make([]Node, len(n.yaml.Content))
	for i, item := range n.yaml.Content {
		items[i] = n.doc.node(item, n.Name+"["+strconv.Itoa(i)+"]")
	}
	return items
}

// OneOrMany is List, but takes a lone value as a list of one.
func (n Node) OneOrMany() []Node {
	if n.Present() && !n.IsList() && !n.IsNull() {
		return []Node{n}
	}
	return n.List()
}

// YAML returns the value as a document of its own, with aliases expanded.
func (n Node) YAML() ([]byte, error) { return dump(expanded(n.yaml)) }

func expanded(n *yaml.Node) *yaml.Node {
	n = resolved(n)
	clone := *n
	clone.Anchor, clone.Content = "", make([]*yaml.Node, len(n.Content))
	for i, child := range n.Content {
		clone.Content[i] = expanded(child)
	}
	return &clone
}

func walk(n *yaml.Node, visit func(*yaml.Node)) {
	visit(n)
	for _, child := range n.Content {
		walk(child, visit)
	}
}

func dump(n *yaml.Node) ([]byte, error) {
	// Dump strips the tags that it need not write, after which 1.10 would read as text.
	tags := map[*yaml.Node]string{}
	walk(n, func(n *yaml.Node) { tags[n] = n.Tag })
	defer walk(n, func(n *yaml.Node) { n.Tag = tags[n] })
	return yaml.Dump(n, yaml.WithIndent(2), yaml.WithCompactSeqIndent(false), yaml.WithLineWidth(-1))
}

func (n Node) subject() string {
	if n.Name == "" {
		return "the document"
	}
	return n.Name
}

// resolved returns what an alias stands for, and any other node as it is.
func resolved(n *yaml.Node) *yaml.Node { return cmp.Or(n.Alias, n) }
