package document

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Path leads to a value, through the keys of mappings and the decimal indices of lists.
type Path []string

// To returns a longer path.
func (p Path) To(keys ...string) Path { return slices.Concat(p, keys) }

// Within says whether the path is the other one, or leads on from it.
func (p Path) Within(outer Path) bool {
	return len(p) >= len(outer) && slices.Equal(p[:len(outer)], outer)
}

func (p Path) String() string { return strings.Join(p, ".") }

// Draft is a document that is being edited, and need not be valid. Each change touches only its own lines,
// and nothing changes through an anchor. After an error the draft must not be used.
type Draft struct {
	layout
	// tree is root with the comments around it. Their nodes know where in the text they start.
	tree, root *yaml.Node

	// sent is the text as it came, until the first change.
	sent      string
	firstLine int
	maxSize   int
}

var errLayout = errors.New("this cannot be changed in place; edit the YAML itself")

// OpenDraft reads text that holds one mapping. Its error is a Problems.
func OpenDraft(text string, maxSize int) (*Draft, error) {
	doc, err := One("", []byte(text))
	if err != nil {
		return nil, err
	}
	return openDraft(doc, text, maxSize)
}

// openDraft takes the text that the document came from.
func openDraft(doc *Document, text string, maxSize int) (*Draft, error) {
	root, ok := doc.Parse(maxSize)
	if ok && !root.IsMapping() {
		root.Errorf("the document must be a mapping of keys to values")
	}
	if err := doc.Problems().Err(); err != nil {
		return nil, err
	}
	d := &Draft{sent: text, firstLine: doc.firstLine, maxSize: maxSize}
	d.setText(doc.Source)
	d.tree = root.yaml
	d.root = root.yaml
	if len(d.root.Content) > 0 && json.Valid([]byte(d.text)) {
		d.jsonIndent = new(d.indent(d.root.Content[0]))
	}
	return d, nil
}

// Text is the draft as it now reads.
func (d *Draft) Text() string { return cmp.Or(d.sent, d.text) }

// Read returns the draft's root, and the document to which its readers report.
func (d *Draft) Read() (Node, *Document) {
	doc := &Document{Source: d.text}
	if d.sent != "" {
		doc.firstLine = d.firstLine
	}
	return doc.node(d.root, ""), doc
}

func (d *Draft) load(text string) error {
	tree, err := load(text)
	if err != nil {
		return err
	}
	d.setText(text)
	d.tree = tree
	d.root = tree
	if tree.Kind == yaml.DocumentNode {
		d.root = tree.Content[0]
	}
	return nil
}

// settle ends a change that the caller has made twice: to the tree, and to a copy of the text.
// It keeps that text if it reads as the tree. With a rare layout it does not, and the tree is written out in the standard one.
func (d *Draft) settle(text string) error {
	tree, want := d.tree, d.root
	d.sent = ""
	if d.load(text) == nil && same(d.root, want) {
		return nil
	}
	standard, err := dump(tree)
	if err == nil && d.load(string(standard)) == nil && same(d.root, want) {
		return nil
	}
	return errLayout
}

// finish follows a change, whose error it passes on. It keeps JSON as JSON, and the document within its limit.
func (d *Draft) finish(err error) error {
	if err != nil {
		return err
	}
	if d.jsonIndent != nil && !json.Valid([]byte(d.text)) {
		if err := d.load(jsonText(d.root, "", cmp.Or(*d.jsonIndent, "  ")) + "\n"); err != nil {
			return err
		}
	}
	room := d.maxSize
	if len(d.text) > d.maxSize || !fits(d.root, &room, maxNesting) {
		return errors.New("the document would be nested too deep, or larger than the limit of " + strconv.Itoa(d.maxSize>>10) + " KB")
	}
	return nil
}

func same(a, b *yaml.Node) bool {
	a, b = resolved(a), resolved(b)
	if a.Kind == yaml.ScalarNode && b.Kind == yaml.ScalarNode {
		return a.ShortTag() == b.ShortTag() && (a.Value == b.Value || a.ShortTag() == "!!null")
	}
	return a.Kind == b.Kind && slices.EqualFunc(a.Content, b.Content, same)
}
