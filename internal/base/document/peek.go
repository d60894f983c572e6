package document

import (
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// At returns the value at a path, which may be absent. It reports nothing.
func (n Node) At(path ...string) Node {
	for _, key := range path {
		if !n.Present() {
			break
		}
		if index := child(n.yaml, key); index >= 0 {
			n = n.doc.node(n.yaml.Content[index], "")
		} else if !n.IsMapping() || indexOf(n.yaml, "<<") < 0 {
			return Node{}
		} else {
			n = Node{doc: n.doc, yaml: new(Document).node(n.yaml, "").Field(key).yaml}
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
		for i := 0; i < len(at.Content) && (at.Content[i].Line < line || at.Content[i].Line == line && at.Content[i].Column <= column); i += stride {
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

// LastLine is the line of the last value inside this one.
func (n Node) LastLine() int {
	last := n.yaml
	for len(last.Content) > 0 {
		last = last.Content[len(last.Content)-1]
	}
	line := n.doc.firstLine + last.Line
	if last.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		line += strings.Count(last.Value, "\n")
	}
	return line
}

// Keys returns the keys that are written in a mapping. It reports nothing.
func (n Node) Keys() (keys []string) {
	for i := 0; n.IsMapping() && i < len(n.yaml.Content); i += 2 {
		keys = append(keys, n.yaml.Content[i].Value)
	}
	return keys
}
