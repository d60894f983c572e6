package document

import (
	"math"
	"strings"

	"go.yaml.in/yaml/v4"
)

// longestBlock is the most lines written as a block, whose indentation makes text a quarter larger.
const longestBlock = 20_000

// Addition is a key and its text, for a mapping that lacks the key.
type Addition struct {
	Mapping   Node
	Key, Text string
}

// YAMLWith is YAML, with additions to mappings inside the value. Comments are kept.
func (n Node) YAMLWith(additions []Addition) ([]byte, error) {
	originals := map[*yaml.Node][]*yaml.Node{}
	for _, a := range additions {
		mapping := a.Mapping.yaml
		if _, aliased := originals[mapping]; aliased {
			continue
		}
		text := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: a.Text, Style: yaml.LiteralStyle}
		if strings.Count(a.Text, "\n") > longestBlock {
			text.Style = yaml.DoubleQuotedStyle
		}
		originals[mapping] = mapping.Content
		mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: a.Key}, text)
	}
	written, err := n.YAML()
	for mapping, content := range originals {
		mapping.Content = content
	}
	return written, err
}

// Size counts the bytes of the value's keys and scalars, with aliases expanded.
func (n Node) Size() int {
	room := math.MaxInt
	fits(n.yaml, &room, maxNesting)
	return math.MaxInt - room
}
