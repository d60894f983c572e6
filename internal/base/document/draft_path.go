package document

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// child returns the index in n.Content of the value that is written under a key or index, or -1.
func child(n *yaml.Node, key string) int {
	if n.Kind == yaml.MappingNode {
		if index := indexOf(n, key); index >= 0 {
			return index + 1
		}
	} else if index, err := strconv.Atoi(key); err == nil && index >= 0 && index < len(n.Content) {
		return index
	}
	return -1
}

func indexOf(mapping *yaml.Node, key string) int {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}

// trail returns the root and the nodes along a path, as far as they are written out.
func (d *Draft) trail(path Path) []*yaml.Node {
	trail := []*yaml.Node{d.root}
	for _, key := range path {
		at := trail[len(trail)-1]
		index := child(at, key)
		if index < 0 {
			break
		}
		trail = append(trail, at.Content[index])
	}
	return trail
}

// reach is trail, once nothing along the path is shared with another place by an alias or a "<<".
func (d *Draft) reach(path Path) ([]*yaml.Node, error) {
	for range maxNesting {
		trail := d.trail(path)
		at := trail[len(trail)-1]
		shared := d.aliases(func(alias *yaml.Node) bool { return alias == at || slices.Contains(trail, alias.Alias) })
		if len(shared) > 0 {
			if err := d.unshare(shared); err != nil {
				return nil, err
			}
			continue
		}
		if len(trail) > len(path) {
			return trail, nil
		}

		// The next key is not written here. If a "<<" merges it in, its value is written out.
		key := path[len(trail)-1]
		merged := unreported(at).At(key)
		if !merged.Present() {
			return trail, nil
		}
		if err := d.put(at, key, valueOf(expanded(merged.yaml)), nil); err != nil {
			return nil, err
		}
	}
	return nil, errLayout
}

// detach is reach for a value that is to go. No alias then leads into it, nor out of it.
func (d *Draft) detach(path Path) ([]*yaml.Node, error) {
	if _, err := d.reach(path[:len(path)-1]); err != nil {
		return nil, err
	}
	trail := d.trail(path)
	if len(trail) <= len(path) {
		return trail, nil
	}
	inside := map[*yaml.Node]bool{}
	walk(trail[len(path)], func(n *yaml.Node) { inside[n] = true })
	err := d.unshare(d.aliases(func(alias *yaml.Node) bool { return inside[alias] != inside[alias.Alias] }))
	return d.trail(path), err
}

func (d *Draft) aliases(wanted func(alias *yaml.Node) bool) (found []*yaml.Node) {
	walk(d.root, func(n *yaml.Node) {
		if n.Kind == yaml.AliasNode && wanted(n) {
			found = append(found, n)
		}
	})
	return found
}

// unshare writes out the aliases, which are in the order of the text.
func (d *Draft) unshare(aliases []*yaml.Node) error {
	if len(aliases) == 0 {
		return nil
	}
	var text strings.Builder
	done := 0
	for _, alias := range aliases {
		text.WriteString(d.text[done:max(done, d.start(alias))] + inFlow(alias))
		done = d.end(alias)
	}
	d.sent = ""
	return d.load(text.String() + d.text[done:])
}

// unfold rewrites the collections along a path in block style, which gives each item lines of its own.
func (d *Draft) unfold(path Path) error {
	trail := d.trail(path)
	first := slices.IndexFunc(trail, func(n *yaml.Node) bool { return isFlow(n) && len(n.Content) > 0 })
	if first < 0 {
		return nil
	}
	outer := trail[first]
	from, to := d.start(outer), d.end(outer)
	for _, n := range trail[first:] {
		n.Style &^= yaml.FlowStyle
		// A block has no closing bracket for a comment to follow, so the comment moves above it.
		n.HeadComment = strings.TrimSpace(n.HeadComment + "\n" + n.LineComment)
		n.LineComment = ""
	}
	if first == 0 {
		return d.settle("")
	}
	bare := *outer
	dropComments(&bare)
	lines := valueOf(&bare).text
	if parent := trail[first-1]; parent.Kind == yaml.MappingNode {
		key := parent.Content[child(parent, path[first-1])-1]
		from = len(strings.TrimRight(d.text[:from], " "))
		return d.settle(d.text[:from] + d.text[to:d.past(restOfLine, to)] + "\n" + indented(lines, key.Column+1) + d.text[d.past(restOfLine, to):])
	}
	return d.settle(d.text[:from] + strings.TrimLeft(indented(lines, outer.Column-1), " ") + d.text[to:])
}
