package document

import (
	"strconv"

	"go.yaml.in/yaml/v4"
)

// Node is a value in a document, or the absence of one. Its readers report
// what is wrong to the document and return a zero value, so that a caller can
// go on and find the next problem. An absent node reports nothing.
type Node struct {
	// Name is what messages call the value: "settings.retry".
	Name string

	site
}

func (d *Document) node(n *yaml.Node, name string) Node {
	return Node{Name: name, site: site{doc: d, yaml: resolved(n)}}
}

// Named returns the node under another name.
func (n Node) Named(name string) Node {
	n.Name = name
	return n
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

func (n Node) subject() string {
	if n.Name == "" {
		return "the document"
	}
	return n.Name
}
