package document

import (
	"cmp"

	"go.yaml.in/yaml/v4"
)

// resolved returns what an alias stands for, and any other node as it is.
func resolved(n *yaml.Node) *yaml.Node { return cmp.Or(n.Alias, n) }

// expanded returns a copy of the tree with its aliases written out.
func expanded(n *yaml.Node) *yaml.Node {
	n = resolved(n)
	clone := *n
	clone.Anchor = ""
	clone.Content = make([]*yaml.Node, len(n.Content))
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
