package document

import (
	"strings"

	"go.yaml.in/yaml/v4"
)

// These return the draft's text with one entry of a mapping changed, for settle to check.

func (d *Draft) replaced(mapping *yaml.Node, index int, v Value) string {
	key, old := mapping.Content[index], mapping.Content[index+1]
	from := d.past(colon, d.end(key))
	if isFlow(mapping) {
		return d.text[:from] + " " + d.inline(v.node, key) + d.text[max(from, d.end(old)):]
	}
	// The comment on the key's line stays there, and so do those below a value that ends on it.
	end := max(from, d.end(old))
	comment, to := lineComment.FindString(d.text[end:]), d.past(restOfLine, end)
	if old.Line > key.Line {
		comment, to = lineComment.FindString(d.text[d.past(properties, from):]), d.entryEnd(old, key.Column-1)
	} else if old.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 && old.LineComment != "" {
		comment = " " + old.LineComment
	}
	// A scalar in place of another keeps its column.
	if old.Line == key.Line && old.Value != "" && v.node.Value != "" && !v.hasComments() {
		from = max(from, d.start(old)-1)
	}
	return d.text[:from] + v.afterColon(key.Column-1, comment) + d.text[to:]
}

func (d *Draft) inserted(mapping *yaml.Node, index int, entry Value) string {
	if isFlow(mapping) {
		return d.insertedInFlow(mapping, index, entry.node)
	}
	indent := mapping.Content[0].Column - 1
	if index == 0 {
		return d.with(d.start(mapping.Content[0]), indented(entry.text, indent)[indent:]+"\n"+strings.Repeat(" ", indent))
	}
	return d.with(d.entryEnd(mapping.Content[index-1], indent), "\n"+indented(entry.text, indent))
}

// insertedInFlow gives the entry a line of its own if its neighbour has one.
func (d *Draft) insertedInFlow(mapping *yaml.Node, index int, entry *yaml.Node) string {
	if len(mapping.Content) == 0 {
		return d.text[:d.start(mapping)] + d.inline(entry, mapping) + d.text[d.end(mapping):]
	}
	neighbour := mapping.Content[max(index-2, 0)]
	text, gap := d.inline(entry.Content[0], neighbour)+": "+d.inline(entry.Content[1], neighbour), " "
	if d.startsLine(neighbour) {
		gap = "\n" + d.indent(neighbour)
	}
	if index == 0 {
		return d.with(d.start(neighbour), text+","+gap)
	}
	at := d.end(mapping.Content[index-1])
	if !d.startsLine(neighbour) {
		return d.with(at, ","+gap+text)
	}
	// The neighbour keeps its comment.
	comment, hadComma := strings.CutPrefix(lineComment.FindString(d.text[at:]), ",")
	if hadComma {
		text += ","
	}
	return d.text[:at] + "," + comment + gap + text + d.text[d.past(lineComment, at):]
}

func (d *Draft) removed(mapping *yaml.Node, index int) string {
	key := mapping.Content[index]
	from, to := d.start(key), d.end(mapping.Content[index+1])
	switch {
	case !isFlow(mapping) && len(mapping.Content) == 2:
		return d.text[:from] + "{}" + d.text[to:]
	case !isFlow(mapping) && !d.startsLine(key):
		// The dash before the key stays, for what follows.
		return d.text[:from] + strings.TrimLeft(d.text[d.past(restOfLine, to):], " \n")
	case !isFlow(mapping):
		from, to = d.lineStart(key), min(d.past(restOfLine, to)+1, len(d.text))
	case d.past(comma, to) > to:
		to = d.past(comma, to)
	case index > 0:
		// The comma before the last entry goes with it, unless a comment would go too.
		if previous := d.end(mapping.Content[index-1]); previous <= from && !strings.Contains(d.text[previous:from], "#") {
			from = previous
		}
	}
	return d.text[:from] + d.text[max(from, to):]
}

func (d *Draft) startsLine(n *yaml.Node) bool { return d.start(n) == d.lineStart(n)+len(d.indent(n)) }

func (d *Draft) with(at int, text string) string { return d.text[:at] + text + d.text[at:] }
