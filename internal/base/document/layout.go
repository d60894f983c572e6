package document

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

var (
	properties  = regexp.MustCompile(`^(\s*[&!][^\s,\]}]*)*`)
	quotedText  = regexp.MustCompile(`^\s*("(?:[^"\\]|\\(?s:.))*"|'(?:[^']|'')*')`)
	opener      = regexp.MustCompile(`^\s*[\[{]`)
	closer      = regexp.MustCompile(`^(?:[\s,]|#.*)*[\]}]`)
	colon       = regexp.MustCompile(`^\s*:`)
	comma       = regexp.MustCompile(`^\s*,([ \t]+#.*)?\s*`)
	lineComment = regexp.MustCompile(`^,?[ \t]+#.*`)
	indentation = regexp.MustCompile(`^[ \t]*`)
	restOfLine  = regexp.MustCompile(`^.*`)
)

// layout is the text of a draft. It knows where each node stands in the text, and what the text would be
// with a node added, replaced or removed. Only setText changes it.
type layout struct {
	text       string
	lineStarts []int
	// jsonIndent is how a document that came as JSON is indented, and nil for YAML.
	jsonIndent *string
}

func (l *layout) setText(text string) {
	l.text = text
	l.lineStarts = lineStarts(text)
}

// past returns the offset after what the pattern matches at an offset, which may be nothing.
func (l *layout) past(pattern *regexp.Regexp, at int) int {
	return at + len(pattern.FindString(l.text[at:]))
}

func (l *layout) lineStart(n *yaml.Node) int { return l.lineStarts[min(n.Line, len(l.lineStarts))-1] }

func (l *layout) indent(n *yaml.Node) string { return indentation.FindString(l.text[l.lineStart(n):]) }

func (l *layout) start(n *yaml.Node) int {
	at := l.lineStart(n)
	for range n.Column - 1 {
		_, width := utf8.DecodeRuneInString(l.text[at:])
		at += width
	}
	return at
}

func (l *layout) end(n *yaml.Node) int {
	at := l.past(properties, l.start(n))
	switch {
	case n.Kind == yaml.MappingNode || n.Kind == yaml.SequenceNode:
		end := l.past(opener, at)
		bracketed := end > at // [a: b] holds a mapping without braces
		if len(n.Content) > 0 {
			end = l.end(n.Content[len(n.Content)-1])
		}
		if bracketed {
			end = l.past(closer, end)
		}
		return end
	case n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		return l.past(quotedText, at)
	case n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		at = l.past(restOfLine, at)
	}
	// However such text is folded and indented, its words are there in order.
	for word := range strings.FieldsSeq(n.Value) {
		at = min(at+max(0, strings.Index(l.text[at:], word))+len(word), len(l.text))
	}
	return at
}

// entryEnd returns the end of the last line of an entry or item at an indentation.
// Comments that follow it and are indented further belong to it.
func (l *layout) entryEnd(value *yaml.Node, indent int) int {
	end := l.past(restOfLine, l.end(value))
	at := end
	for line := range strings.Lines(l.text[end:]) {
		content := strings.TrimSpace(line)
		if content != "" && (content[0] != '#' || indentOf(line) <= indent) {
			break
		}
		if content != "" {
			end = at + len(strings.TrimSuffix(line, "\n"))
		}
		at += len(line)
	}
	return end
}

func (l *layout) lineAround(at int) int { return strings.LastIndexByte(l.text[:at], '\n') + 1 }

// lineStarts counts lines as the YAML parser does.
func lineStarts(text string) []int {
	starts := []int{0}
	for at, r := range text {
		if r == '\n' || r == '\u0085' || r == '\u2028' || r == '\u2029' {
			starts = append(starts, at+utf8.RuneLen(r))
		}
	}
	return starts
}

// extent is where an item of a block list lies: the comments above it, its dash's line, and the line after it.
type extent struct{ above, dash, end, indent int }

func (l *layout) extentOf(key, list *yaml.Node, index int) extent {
	x := extent{dash: l.lineStart(list.Content[index])}
	for x.dash > 0 && !strings.HasPrefix(strings.TrimLeft(l.text[x.dash:], " "), "-") {
		x.dash = l.lineAround(x.dash - 1)
	}
	x.indent = indentOf(l.text[x.dash:])
	x.end = min(l.entryEnd(list.Content[index], x.indent)+1, len(l.text))
	previous := l.past(restOfLine, l.start(key))
	if index > 0 {
		previous = l.entryEnd(list.Content[index-1], x.indent)
	}
	for x.above = x.dash; x.above-1 > previous; {
		line := l.lineAround(x.above - 1)
		if strings.TrimSpace(l.text[line:x.above]) == "" {
			break
		}
		x.above = line
	}
	return x
}
