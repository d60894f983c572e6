package document

import (
	"bytes"
	"encoding/json"
	"strings"

	"go.yaml.in/yaml/v4"
)

func isFlow(n *yaml.Node) bool { return n.Style&yaml.FlowStyle != 0 }

func dropComments(n *yaml.Node) {
	n.HeadComment = ""
	n.LineComment = ""
	n.FootComment = ""
}

// inline writes a node to go inside brackets, on the line of another: in flow style, or in a JSON document as JSON.
func (l *layout) inline(n, beside *yaml.Node) string {
	switch {
	case l.jsonIndent == nil:
		return inFlow(n)
	case l.indent(beside) == "":
		return jsonText(n, "", "")
	}
	return jsonText(n, l.indent(beside), *l.jsonIndent)
}

// inFlow writes a node on one line, quoted so that it can stand inside brackets.
func inFlow(n *yaml.Node) string {
	n = expanded(n)
	walk(n, func(n *yaml.Node) {
		dropComments(n)
		if strings.Contains(n.Value, "\n") {
			n.Style = yaml.DoubleQuotedStyle
		} else if n.ShortTag() == "!!null" {
			n.Value = "null"
		}
	})
	text, _ := dump(&yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle, Content: []*yaml.Node{n}})
	return strings.TrimSuffix(strings.TrimPrefix(string(text), "["), "]\n")
}

// jsonText writes a node as JSON, which without an indent is on one line.
func jsonText(n *yaml.Node, prefix, indent string) string {
	var raw, out bytes.Buffer
	writeJSON(&raw, n)
	// An error leaves the text empty, which settle then refuses.
	if indent == "" {
		_ = json.Compact(&out, raw.Bytes())
	} else {
		_ = json.Indent(&out, raw.Bytes(), prefix, indent)
	}
	return escapeOddBreaks.Replace(strings.TrimSpace(out.String()))
}

// writeJSON keeps the order of keys and the digits of numbers.
func writeJSON(out *bytes.Buffer, n *yaml.Node) {
	node := unreported(n)
	encode := func(v any) {
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(v) // a scalar always can be
	}
	switch {
	case node.IsMapping():
		out.WriteByte('{')
		for i, pair := range node.Pairs() {
			if i > 0 {
				out.WriteByte(',')
			}
			encode(pair.Name())
			out.WriteByte(':')
			writeJSON(out, pair.Value.yaml)
		}
		out.WriteByte('}')
	case node.IsList():
		out.WriteByte('[')
		for i, item := range node.yaml.Content {
			if i > 0 {
				out.WriteByte(',')
			}
			writeJSON(out, item)
		}
		out.WriteByte(']')
	case node.yaml.Style == 0 && number.MatchString(node.yaml.Value) && json.Valid([]byte(node.yaml.Value)):
		out.WriteString(node.yaml.Value)
	default:
		encode(node.Scalar())
	}
}
