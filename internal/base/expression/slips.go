package expression

import (
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
)

// mostKeysNamed bounds how many of an object's keys a message lists, or looks through for the nearest.
const mostKeysNamed = 30

// mostSlips bounds those of one expression, since each message writes out a part of it.
const mostSlips = 10

// Shapes is what is known, before any run, of the Scope at one place of a document.
type Shapes interface {
	// Root returns the shape of any root but steps.
	Root(name string) *Shape
	// Step returns the shape of steps.ID, which is nil only if there is no such step.
	Step(id string) *Shape
	// InScope says whether item, index, previous or record can be read here.
	InScope(root string) bool
}

// Review returns the shape of e's value, and its slips: what compiles, but cannot be meant.
// Their offsets count from the start of src, the string that e was compiled from.
func (e *Expression) Review(src string, shapes Shapes) (*Shape, []*Error) {
	before, _, _ := strings.Cut(src, e.source)
	return e.review(utf8.RuneCountInString(before), shapes)
}

// Review is Expression.Review for a template, whose written text may have slips too.
func (t *Template) Review(shapes Shapes) (*Shape, []*Error) {
	var slips []*Error
	var shape *Shape
	offset := 0
	for i, written := range t.written {
		slips = append(slips, lookalikes(written, offset, shapes)...)
		offset += utf8.RuneCountInString(written)
		if i == len(t.piped) {
			break
		}
		var inside []*Error
		shape, inside = t.piped[i].review(offset+len(opening), shapes)
		slips = append(slips, inside...)
		offset += len(opening) + utf8.RuneCountInString(t.piped[i].source) + len(closing)
	}
	if text, plain := t.Literal(); plain {
		slips = append(slips, barePath(text, shapes)...)
	}
	if !t.keepsType() {
		shape = TextShape
	}
	return shape, slips
}

// tree parses e again, since only the rewritten tree is kept, and that as a program.
func (e *Expression) tree() ast.Node {
	characters := []rune(e.source)
	blankBigIntegers(characters)
	tree, err := parser.Parse(string(characters))
	if err != nil {
		return &ast.NilNode{} // it has parsed before
	}
	return tree.Node
}

func (e *Expression) review(offset int, shapes Shapes) (*Shape, []*Error) {
	r := reviewer{shapes: shapes, offset: offset, seen: map[ast.Node]*Shape{}, quotes: map[ast.Node]string{}}
	shape := r.shape(e.tree())
	return shape, r.slips
}
