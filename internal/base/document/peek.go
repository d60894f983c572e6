package document

import (
	"strconv"

	"go.yaml.in/yaml/v4"
)

// At returns the value at a path, which may be absent. It reports nothing.
func (n Node) At(path ...string) Node {
	for _, key := range path {
		if !n.Present() {
			break
		}
		index := child(n.yaml, key)
		switch {
		case index >= 0:
			n = n.doc.node(n.yaml.Content[index], "")
		case n.IsMapping() && indexOf(n.yaml, "<<") >= 0:
			merged := unreported(n.yaml).Field(key)
			n = Node{site: site{doc: n.doc, yaml: merged.yaml}}
		default:
			return Node{}
		}
	}
	return n
}

// Len counts a list's items or a mapping's entries. It reports nothing.
func (n Node) Len() int {
	switch {
	case n.IsList():
		return len(n.yaml.Content)
	case n.IsMapping():
		return len(n.yaml.Content) / 2
	}
	return 0
}

// Written returns a scalar's text, and else "". It reports nothing.
func (n Node) Written() string {
	if !n.IsScalar() || n.IsNull() {
		return ""
	}
	return n.yaml.Value
}

// PathAt returns the path of the innermost value that is written at, or last before, a place in the file.
func (n Node) PathAt(line, column int) Path {
	line -= n.doc.firstLine
	var path Path
	for at := n.yaml; at.Line != line || at.Column != column; {
		stride := 1
		if at.Kind == yaml.MappingNode {
			stride = 2
		}
		found := -1
		for i := 0; i < len(at.Content) && startsBy(at.Content[i], line, column); i += stride {
			found = i
		}
		if found < 0 {
			break
		}
		if stride == 2 {
			path = append(path, at.Content[found].Value)
		} else {
			path = append(path, strconv.Itoa(found))
		}
		at = at.Content[found+stride-1]
	}
	return path
}

// startsBy says whether a node starts at or before a place.
func startsBy(n *yaml.Node, line, column int) bool {
	return n.Line < line || n.Line == line && n.Column <= column
}

// unreported returns a node whose problems go nowhere.
func unreported(n *yaml.Node) Node { return new(Document).node(n, "") }

// Keys returns the keys that are written in a mapping. It reports nothing.
func (n Node) Keys() (keys []string) {
	if !n.IsMapping() {
		return nil
	}
	for i := 0; i < len(n.yaml.Content); i += 2 {
		keys = append(keys, n.yaml.Content[i].Value)
	}
	return keys
}
