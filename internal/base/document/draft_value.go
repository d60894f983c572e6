package document

import (
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Value is a value as it is to be written into a Draft.
type Value struct {
	node *yaml.Node
	text string
}

func valueOf(n *yaml.Node) Value {
	text, _ := dump(n) // an error leaves the text empty, which settle then refuses
	return Value{n, strings.TrimSuffix(string(text), "\n")}
}

// TextValue is a scalar that reads back as that text, with quotes only where YAML needs them. Empty text is null.
func TextValue(text string) Value {
	if text == "" {
		return Value{&yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}, ""}
	}
	var plain yaml.Node
	if err := yaml.Load([]byte("k: "+text), &plain); err == nil {
		if read := plain.Content[0].Content[1]; read.Kind == yaml.ScalarNode && read.Value == text && read.ShortTag() != "!!null" {
			return Value{read, text}
		}
	}
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if strings.Contains(text, "\n") {
		n.Style = yaml.LiteralStyle
	}
	return valueOf(n)
}

// YAMLValue is any value, which is written as it was typed: with its comments, quotes and digits.
func YAMLValue(text string, maxSize int) (Value, error) {
	doc, err := One("", []byte(text))
	if err != nil {
		return Value{}, err
	}
	root, ok := doc.Parse(maxSize)
	if !ok {
		return Value{}, doc.Problems()
	}
	anchored := false
	walk(root.yaml, func(n *yaml.Node) { anchored = anchored || n.Anchor != "" })
	if anchored {
		return Value{}, errors.New("an anchor can be set only in the YAML itself; put quotes around text that begins with &")
	}
	return Value{root.yaml, strings.Trim(doc.Source, "\n")}, nil
}

// under returns a mapping that holds the value under a key.
func (v Value) under(key string) Value {
	name := TextValue(key)
	return Value{&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{name.node, v.node}}, name.text + ":" + v.afterColon(0, "")}
}

// within returns the value inside the mappings that a path leads through.
func (v Value) within(path Path) Value {
	for _, key := range slices.Backward(path) {
		v = v.under(key)
	}
	return v
}

func (v Value) hasComments() (found bool) {
	walk(v.node, func(n *yaml.Node) { found = found || n.HeadComment+n.LineComment+n.FootComment != "" })
	return found
}

// afterColon writes the value for a key at an indentation, whose line is to end with the comment.
func (v Value) afterColon(indent int, comment string) string {
	first, rest, long := strings.Cut(v.text, "\n")
	switch {
	case v.text == "":
		return comment
	case v.hasComments() || len(v.node.Content) > 0 && (long || !isFlow(v.node)):
		return comment + "\n" + indented(v.text, indent+2)
	case long:
		return " " + first + comment + "\n" + indented(rest, indent)
	}
	return " " + first + comment
}

// YAMLAt returns the value at a path as it is written, without its indentation and with aliases expanded.
func (d *Draft) YAMLAt(path Path) string {
	root, _ := d.Read()
	found := root.At(path...)
	if !found.Present() || found.IsNull() && found.yaml.Value == "" {
		return ""
	}
	trail, shared := d.trail(path), false
	walk(found.yaml, func(n *yaml.Node) { shared = shared || n.Anchor != "" || n.Alias != nil })
	if len(trail) > len(path) && !shared && !isFlow(trail[len(path)-1]) {
		mapping := trail[len(path)-1]
		key := mapping.Content[child(mapping, path[len(path)-1])-1]
		if found.yaml.Line > key.Line {
			return dedented(strings.Trim(d.text[d.past(restOfLine, d.start(key)):d.entryEnd(found.yaml, key.Column-1)], "\n"))
		}
		if isFlow(found.yaml) {
			return strings.ReplaceAll(d.text[d.start(found.yaml):d.end(found.yaml)], "\n"+strings.Repeat(" ", key.Column-1), "\n")
		}
	}
	bare := expanded(found.yaml)
	dropComments(bare)
	return valueOf(bare).text
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// indented moves lines to the right, or with a negative count to the left as far as each can go.
func indented(text string, by int) string {
	var moved strings.Builder
	for line := range strings.Lines(text) {
		if line != "\n" {
			moved.WriteString(strings.Repeat(" ", max(by, 0)))
		}
		moved.WriteString(line[min(indentOf(line), max(-by, 0)):])
	}
	return moved.String()
}

// dedented moves lines to the left, until the first that is no comment has no indentation.
func dedented(text string) string {
	for line := range strings.Lines(text) {
		if content := strings.TrimSpace(line); content != "" && content[0] != '#' {
			return indented(text, -indentOf(line))
		}
	}
	return text
}
