package document

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"bide/internal/base/value"
)

// Item is an item of a list, with the comments above and inside it.
type Item struct {
	node *yaml.Node
	// above and lines have the dash in the first column, and end each line with a break.
	above, lines string
}

// NewItem makes an item of a value.
func NewItem(v Value) Item { return Item{node: v.node, lines: "- " + indented(v.text, 2)[2:] + "\n"} }

// list returns the list under a key, in block style unless it is empty, and that key.
func (d *Draft) list(path Path) (key, list *yaml.Node, err error) {
	if _, err := d.reach(path); err != nil {
		return nil, nil, err
	}
	if err := d.unfold(path); err != nil {
		return nil, nil, err
	}
	if !strings.HasSuffix(d.text, "\n") {
		if err := d.settle(d.text + "\n"); err != nil {
			return nil, nil, err
		}
	}
	trail := d.trail(path)
	if len(trail) <= len(path) || trail[len(path)].Kind != yaml.SequenceNode || trail[len(path)-1].Kind != yaml.MappingNode {
		return nil, nil, errLayout
	}
	mapping := trail[len(path)-1]
	return mapping.Content[indexOf(mapping, path[len(path)-1])], trail[len(path)], nil
}

// Cut takes an item out of its list, with the comments above it.
func (d *Draft) Cut(path Path) (Item, error) { return d.cut(path, takeComments) }

// Delete removes an item. The comments above it stay, since they may head more than this item.
func (d *Draft) Delete(path Path) error {
	_, err := d.cut(path, leaveComments)
	return err
}

// commentsAbove says what becomes of the comments above an item that leaves its list.
type commentsAbove int

const (
	takeComments commentsAbove = iota
	leaveComments
)

func (d *Draft) cut(path Path, comments commentsAbove) (Item, error) {
	if _, err := d.detach(path); err != nil {
		return Item{}, err
	}
	key, list, err := d.list(path[:len(path)-1])
	if err != nil {
		return Item{}, err
	}
	index := child(list, path[len(path)-1])
	if index < 0 {
		return Item{}, errLayout
	}
	x := d.extentOf(key, list, index)
	item := Item{list.Content[index], indented(d.text[x.above:x.dash], -x.indent), indented(d.text[x.dash:x.end], -x.indent)}
	before, after := d.text[:x.above], d.text[x.end:]
	if comments == leaveComments && item.above != "" {
		before = d.text[:x.dash] + "\n"
	}
	// Of the empty lines on both sides, one stays.
	if strings.HasPrefix(after, "\n") && (strings.HasSuffix(before, "\n\n") || index == 0 && len(list.Content) > 1) {
		after = after[1:]
	}
	list.Content = slices.Delete(list.Content, index, index+1)
	if len(list.Content) == 0 {
		at := d.past(properties, d.past(colon, d.end(key)))
		before = before[:at] + " []" + before[at:]
	}
	return item, d.finish(d.settle(before + after))
}

// Paste puts an item into a list, before the one at the index. It makes the list if there is none.
func (d *Draft) Paste(path Path, index int, item Item) error {
	root, _ := d.Read()
	if found := root.At(path...); !found.Present() || found.IsNull() {
		if err := d.set(path, Value{&yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}, "[]"}, nil); err != nil {
			return err
		}
	}
	key, list, err := d.list(path)
	if err != nil {
		return err
	}
	lines := item.above + item.lines
	index = min(max(index, 0), len(list.Content))
	var text string
	if len(list.Content) == 0 {
		end := d.past(restOfLine, d.end(list)) + 1
		text = strings.TrimRight(d.text[:d.start(list)], " ") + d.text[d.end(list):end] + indented(lines, key.Column+1) + d.text[end:]
	} else {
		x, gap := d.extentOf(key, list, max(index-1, 0)), ""
		if len(list.Content) > 1 && strings.HasSuffix(d.text[:d.extentOf(key, list, 1).above], "\n\n") {
			gap = "\n"
		}
		if index == 0 {
			text = d.with(x.above, indented(lines, x.indent)+gap)
		} else {
			text = d.with(x.end, gap+indented(lines, x.indent))
		}
	}
	list.Style &^= yaml.FlowStyle
	list.Content = slices.Insert(list.Content, index, item.node)
	return d.finish(d.settle(text))
}

// replaceItems gives a block list the items of another. One that stays keeps its lines, and the comments above them.
func (d *Draft) replaceItems(path Path, items []*yaml.Node) error {
	if _, err := d.detach(path); err != nil {
		return err
	}
	key, list, err := d.list(path)
	if err != nil {
		return err
	}
	first := d.extentOf(key, list, 0)
	kept, end := map[string]Item{}, first.above
	for i, item := range list.Content {
		from := end
		end = max(from, d.extentOf(key, list, i).end)
		kept[canonical(item)] = Item{node: item, lines: indented(d.text[from:end], -first.indent)}
	}
	var lines strings.Builder
	list.Content = nil
	for _, n := range items {
		item, stays := kept[canonical(n)]
		if !stays {
			item = NewItem(valueOf(n))
		}
		lines.WriteString(item.lines)
		list.Content = append(list.Content, item.node)
	}
	return d.settle(d.text[:first.above] + indented(lines.String(), first.indent) + d.text[end:])
}

// canonical is the same text for nodes that read as the same JSON.
func canonical(n *yaml.Node) string {
	encoded, _ := value.Encode(unreported(n).JSON()) // what was read as JSON can be written so
	return string(encoded)
}
