package document

import (
	"slices"
	"strings"

	"bide/internal/base/suggest"
)

// Pair is one entry of a mapping.
type Pair struct {
	Key, Value Node
}

// Pairs returns a mapping's entries in order, followed by those that a "<<"
// merges in. An empty value is an empty mapping.
func (n Node) Pairs() []Pair {
	if !n.IsMapping() {
		if n.Present() && !n.IsNull() {
			n.Errorf("%s must be a mapping of keys to values", n.subject())
		}
		return nil
	}
	var pairs, merged []Pair
	lines := map[string]int{}
	for entry := range slices.Chunk(n.yaml.Content, 2) {
		key := n.doc.node(entry[0], "a key of "+n.subject())
		first, repeated := lines[key.yaml.Value]
		switch {
		case !key.IsScalar():
			key.Errorf(`%s must be plain text; to pipe a value in, write "${{ … }}"`, key.Name)
		case key.yaml.ShortTag() == "!!merge":
			for _, source := range n.doc.node(entry[1], n.Name).OneOrMany() {
				merged = append(merged, source.Named(n.Name).Pairs()...)
			}
		case repeated:
			key.Errorf("%q is set twice in %s, first on line %d; keep one", key.yaml.Value, n.subject(), first)
		default:
			lines[key.yaml.Value] = key.Line()
			pairs = append(pairs, Pair{key, n.doc.node(entry[1], n.child(key.yaml.Value))})
		}
	}
	for _, pair := range merged {
		if _, overridden := lines[pair.Name()]; !overridden {
			lines[pair.Name()] = pair.Key.Line()
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

// Name is the entry's key, as written.
func (p Pair) Name() string { return p.Key.yaml.Value }

func (n Node) child(key string) string {
	if n.Name == "" {
		return key
	}
	return n.Name + "." + key
}

// Field returns a mapping's value for one key, whatever other keys it has.
func (n Node) Field(key string) Node {
	if n.IsMapping() {
		for _, pair := range n.Pairs() {
			if pair.Name() == key {
				return pair.Value
			}
		}
	}
	return Node{Name: n.child(key)}
}

// Fields is a mapping whose keys are known.
type Fields struct {
	Node
	values map[string]Node
	// misspelt holds the keys that were suggested for unknown ones, which need no second message.
	misspelt map[string]bool
}

// Fields reads a mapping, and reports each key that is not among the known ones.
func (n Node) Fields(known ...string) Fields {
	f := Fields{Node: n, values: map[string]Node{}, misspelt: map[string]bool{}}
	for _, pair := range n.Pairs() {
		key := pair.Name()
		if slices.Contains(known, key) {
			f.values[key] = pair.Value
		} else if nearest, ok := suggest.Nearest(key, known); ok {
			f.misspelt[nearest] = true
			pair.Key.Errorf("unknown key %q in %s; did you mean %q?", key, n.subject(), nearest)
		} else if len(known) == 0 {
			pair.Key.Errorf("unknown key %q in %s, which takes none", key, n.subject())
		} else {
			pair.Key.Errorf("unknown key %q in %s; the keys are %s", key, n.subject(), Join(known, "and"))
		}
	}
	return f
}

// Get returns the key's value, which may be absent.
func (f Fields) Get(key string) Node {
	if value, ok := f.values[key]; ok {
		return value
	}
	return Node{Name: f.child(key)}
}

// Has says whether the key was written.
func (f Fields) Has(key string) bool { return f.Get(key).Present() }

// Require is Get, but reports a key that is missing.
func (f Fields) Require(key string) Node {
	if !f.Has(key) && !f.misspelt[key] && f.readable() {
		f.Errorf("%s needs %q", f.subject(), key)
	}
	return f.Get(key)
}

// AtMostOne returns the first of the keys that was written, or "", and reports any other.
func (f Fields) AtMostOne(keys ...string) string {
	found := ""
	for _, key := range keys {
		if f.Has(key) && found != "" {
			f.Get(key).Errorf("%s has both %q and %q; keep one", f.subject(), found, key)
		} else if f.Has(key) {
			found = key
		}
	}
	return found
}

// ExactlyOne is AtMostOne, but also reports when none was written.
func (f Fields) ExactlyOne(keys ...string) string {
	found := f.AtMostOne(keys...)
	if found == "" && f.readable() && !slices.ContainsFunc(keys, func(key string) bool { return f.misspelt[key] }) {
		f.Errorf("%s needs one of %s", f.subject(), Join(keys, "or"))
	}
	return found
}

// Forbid reports each of the keys that was written, since it has no meaning in the context.
func (f Fields) Forbid(context string, keys ...string) {
	for _, key := range keys {
		if value := f.Get(key); value.Present() {
			value.Errorf("%s does not apply %s; remove it", value.Name, context)
		}
	}
}

func (f Fields) readable() bool { return f.IsMapping() || f.IsNull() }

// Join lists words as a sentence does: "a, b or c".
func Join(words []string, conjunction string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}
