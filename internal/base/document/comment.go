package document

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// jsonComment matches the start of a comment as some editors allow it in JSON.
var jsonComment = regexp.MustCompile(`(^|\s)/[/*]`)

// SwallowsComment says whether the value is meant as JSON with a comment after it, which YAML takes for more of the value.
func (n Node) SwallowsComment() bool {
	return n.IsScalar() && n.yaml.Style == 0 && jsonComment.MatchString(n.yaml.Value) && startsAsJSON.MatchString(n.doc.Source)
}

// Comment is a comment that ends the line of an unquoted or empty value, and so could be meant as a part of it.
type Comment struct {
	// After is the value, and Text the comment from its # on.
	After Node
	Text  string
}

// Comments returns those that follow the value or any inside it.
func (n Node) Comments() []Comment {
	var found []Comment
	switch {
	case n.IsMapping():
		for entry := range slices.Chunk(n.yaml.Content, 2) {
			key := entry[0]
			value := n.doc.node(entry[1], n.child(key.Value))
			// The parser gives the key a comment that stands in place of its value.
			if value.IsNull() && value.yaml.Value == "" && key.LineComment != "" {
				found = append(found, Comment{After: value, Text: key.LineComment})
			}
			found = append(found, value.Comments()...)
		}
	case n.IsList():
		for _, item := range n.List() {
			found = append(found, item.Comments()...)
		}
	case n.IsScalar() && n.yaml.Style&^yaml.TaggedStyle == 0 && n.yaml.LineComment != "":
		text, _, _ := strings.Cut(n.yaml.LineComment, "\n")
		found = append(found, Comment{After: n, Text: text})
	}
	return found
}
