package document

import (
	"slices"
	"strconv"

	"go.yaml.in/yaml/v4"
)

// Set gives a key a value, and makes the mappings that its path lacks. A new key goes where order has it.
func (d *Draft) Set(path Path, v Value, order Order) error { return d.finish(d.set(path, v, order)) }

// Order lists the keys of the mapping at a path as they are best written. With a nil Order a new key goes last.
type Order func(mapping Path) []string

func (d *Draft) set(path Path, v Value, order Order) error {
	trail, err := d.detach(path)
	if err != nil {
		return err
	}
	depth := min(len(trail), len(path)) - 1
	// What is no mapping, or an empty one, is replaced as a whole.
	at := trail[depth]
	hasEntries := at.Kind == yaml.MappingNode && len(at.Content) > 0
	if !hasEntries && depth > 0 && trail[depth-1].Kind == yaml.MappingNode {
		depth--
	}
	if trail[depth].Kind != yaml.MappingNode {
		return errLayout
	}
	v = v.within(path[depth+1:])
	if v.hasComments() {
		if err := d.unfold(path[:depth]); err != nil {
			return err
		}
	}
	var keys []string
	if order != nil {
		keys = order(path[:depth])
	}
	return d.put(d.trail(path)[depth], path[depth], v, keys)
}

func (d *Draft) put(mapping *yaml.Node, key string, v Value, order []string) error {
	if index := indexOf(mapping, key); index >= 0 {
		text := d.replaced(mapping, index, v)
		mapping.Content[index+1] = v.node
		return d.settle(text)
	}
	index := placeInOrder(mapping, key, order)
	entry := v.under(key)
	text := d.inserted(mapping, index, entry)
	mapping.Content = slices.Insert(mapping.Content, index, entry.node.Content...)
	return d.settle(text)
}

// placeInOrder returns the index in mapping.Content for a new key: before the last keys that order puts after it.
func placeInOrder(mapping *yaml.Node, key string, order []string) int {
	index := len(mapping.Content)
	rank := slices.Index(order, key)
	if rank < 0 {
		return index
	}
	for index > 0 && slices.Index(order, mapping.Content[index-2].Value) > rank {
		index -= 2
	}
	return index
}

// Unset removes a key with its value, if it is there: from its mapping, and from what a "<<" merges into that.
func (d *Draft) Unset(path Path) error {
	if root, _ := d.Read(); !root.At(path...).Present() {
		return nil
	}
	if err := d.removeEntry(path); err != nil {
		return err
	}
	root, _ := d.Read()
	merge, key := path[:len(path)-1].To("<<"), path[len(path)-1]
	if !root.At(merge...).IsList() {
		return d.finish(d.Unset(merge.To(key)))
	}
	for i := range root.At(merge...).Len() {
		if err := d.Unset(merge.To(strconv.Itoa(i), key)); err != nil {
			return err
		}
	}
	return d.finish(nil)
}

func (d *Draft) removeEntry(path Path) error {
	trail, err := d.detach(path)
	if err != nil || len(trail) <= len(path) {
		return err
	}
	last := len(path) - 1
	mapping := trail[last]
	if mapping.Kind != yaml.MappingNode {
		return errLayout
	}
	// A mapping that loses its only entry becomes {} beside its key, unless a comment stands between them.
	isUnderKey := last > 0 && trail[last-1].Kind == yaml.MappingNode
	if isUnderKey && len(mapping.Content) == 2 && mapping.Content[0].HeadComment == "" {
		return d.set(path[:last], valueOf(&yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}), nil)
	}
	index := indexOf(mapping, path[last])
	text := d.removed(mapping, index)
	mapping.Content = slices.Delete(mapping.Content, index, index+2)
	return d.settle(text)
}
