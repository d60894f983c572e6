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

// past returns the offset after what the pattern matches at an offset, which may be nothing.
func (d *Draft) past(pattern *regexp.Regexp, at int) int {
	return at + len(pattern.FindString(d.text[at:]))
}

func (d *Draft) lineStart(n *yaml.Node) int { return d.lineStarts[min(n.Line, len(d.lineStarts))-1] }

func (d *Draft) indent(n *yaml.Node) string { return indentation.FindString(d.text[d.lineStart(n):]) }

func (d *Draft) start(n *yaml.Node) int {
	at := d.lineStart(n)
	for range n.Column - 1 {
		_, width := utf8.DecodeRuneInString(d.text[at:])
		at += width
	}
	return at
}

func (d *Draft) end(n *yaml.Node) int {
	at := d.past(properties, d.start(n))
	switch {
	case n.Kind == yaml.MappingNode || n.Kind == yaml.SequenceNode:
		end := d.past(opener, at)
		bracketed := end > at // [a: b] holds a mapping without braces
		if len(n.Content) > 0 {
			end = d.end(n.Content[len(n.Content)-1])
		}
		if bracketed {
			end = d.past(closer, end)
		}
		return end
	case n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		return d.past(quotedText, at)
	case n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		at = d.past(restOfLine, at)
	}
	// However such text is folded and indented, its words are there in order.
	for word := range strings.FieldsSeq(n.Value) {
		at = min(at+max(0, strings.Index(d.text[at:], word))+len(word), len(d.text))
	}
	return at
}

// entryEnd returns the end of the last line of an entry or item at an indentation.
// Comments that follow it and are indented further belong to it.
func (d *Draft) entryEnd(value *yaml.Node, indent int) int {
	end := d.past(restOfLine, d.end(value))
	at := end
	for line := range strings.Lines(d.text[end:]) {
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

func (d *Draft) lineAround(at int) int { return strings.LastIndexByte(d.text[:at], '\n') + 1 }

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
