package document

import (
	"strings"

	"go.yaml.in/yaml/v4"
)

// These return the text with one entry of a mapping changed, for settle to check.

func (l *layout) replaced(mapping *yaml.Node, index int, v Value) string {
	key, old := mapping.Content[index], mapping.Content[index+1]
	from := l.past(colon, l.end(key))
	if isFlow(mapping) {
		return l.text[:from] + " " + l.inline(v.node, key) + l.text[max(from, l.end(old)):]
	}
	// The comment on the key's line stays there, and so do those below a value that ends on it.
	end := max(from, l.end(old))
	comment, to := lineComment.FindString(l.text[end:]), l.past(restOfLine, end)
	if old.Line > key.Line {
		comment = lineComment.FindString(l.text[l.past(properties, from):])
		to = l.entryEnd(old, key.Column-1)
	} else if old.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 && old.LineComment != "" {
		comment = " " + old.LineComment
	}
	// A scalar in place of another keeps its column.
	if old.Line == key.Line && old.Value != "" && v.node.Value != "" && !v.hasComments() {
		from = max(from, l.start(old)-1)
	}
	return l.text[:from] + v.afterColon(key.Column-1, comment) + l.text[to:]
}

func (l *layout) inserted(mapping *yaml.Node, index int, entry Value) string {
	if isFlow(mapping) {
		return l.insertedInFlow(mapping, index, entry.node)
	}
	indent := mapping.Content[0].Column - 1
	if index == 0 {
		return l.with(l.start(mapping.Content[0]), indented(entry.text, indent)[indent:]+"\n"+strings.Repeat(" ", indent))
	}
	return l.with(l.entryEnd(mapping.Content[index-1], indent), "\n"+indented(entry.text, indent))
}

// insertedInFlow gives the entry a line of its own if its neighbour has one.
func (l *layout) insertedInFlow(mapping *yaml.Node, index int, entry *yaml.Node) string {
	if len(mapping.Content) == 0 {
		return l.text[:l.start(mapping)] + l.inline(entry, mapping) + l.text[l.end(mapping):]
	}
	neighbour := mapping.Content[max(index-2, 0)]
	text, gap := l.inline(entry.Content[0], neighbour)+": "+l.inline(entry.Content[1], neighbour), " "
	if l.startsLine(neighbour) {
		gap = "\n" + l.indent(neighbour)
	}
	if index == 0 {
		return l.with(l.start(neighbour), text+","+gap)
	}
	at := l.end(mapping.Content[index-1])
	if !l.startsLine(neighbour) {
		return l.with(at, ","+gap+text)
	}
	// The neighbour keeps its comment.
	comment, hadComma := strings.CutPrefix(lineComment.FindString(l.text[at:]), ",")
	if hadComma {
		text += ","
	}
	return l.text[:at] + "," + comment + gap + text + l.text[l.past(lineComment, at):]
}

func (l *layout) removed(mapping *yaml.Node, index int) string {
	key := mapping.Content[index]
	from, to := l.start(key), l.end(mapping.Content[index+1])
	switch {
	case !isFlow(mapping) && len(mapping.Content) == 2:
		return l.text[:from] + "{}" + l.text[to:]
	case !isFlow(mapping) && !l.startsLine(key):
		// The dash before the key stays, for what follows.
		return l.text[:from] + strings.TrimLeft(l.text[l.past(restOfLine, to):], " \n")
	case !isFlow(mapping):
		from = l.lineStart(key)
		to = min(l.past(restOfLine, to)+1, len(l.text))
	case l.past(comma, to) > to:
		to = l.past(comma, to)
	case index > 0:
		// The comma before the last entry goes with it, unless a comment would go too.
		if previous := l.end(mapping.Content[index-1]); previous <= from && !strings.Contains(l.text[previous:from], "#") {
			from = previous
		}
	}
	return l.text[:from] + l.text[max(from, to):]
}

func (l *layout) startsLine(n *yaml.Node) bool { return l.start(n) == l.lineStart(n)+len(l.indent(n)) }

func (l *layout) with(at int, text string) string { return l.text[:at] + text + l.text[at:] }
