package expression

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"

	"bide/internal/base/suggest"
)

// A reviewer works out the shapes in the tree that a user wrote, and notes the slips that they show.
type reviewer struct {
	shapes Shapes
	offset int
	// Where in the tree the reviewer is: the variables, innermost last, and what # stands for.
	variables []variable
	item      *Shape

	// seen has the nodes that are done. The parser shares some, such as the middle of a < b < c.
	seen map[ast.Node]*Shape
	// quotes spares writing out a long x for each item of x in list.
	quotes map[ast.Node]string
	slips  []*Error
}

type variable struct {
	name  string
	shape *Shape
}

func (r *reviewer) slip(at ast.Node, format string, args ...any) {
	r.slips = append(r.slips, errorAt(r.offset+at.Location().From, format, args...))
}

func (r *reviewer) shape(node ast.Node) *Shape {
	shape, done := r.seen[node]
	if !done {
		shape = r.workOut(node)
		r.seen[node] = shape
	}
	return shape
}

func (r *reviewer) workOut(node ast.Node) *Shape {
	switch n := node.(type) {
	case *ast.NilNode:
		return NullShape
	case *ast.BoolNode:
		return BoolShape
	case *ast.IntegerNode, *ast.FloatNode:
		return NumberShape
	case *ast.StringNode:
		return TextShape
	case *ast.IdentifierNode:
		return r.name(n.Value)
	case *ast.PointerNode:
		return r.pointer(n)
	case *ast.ChainNode:
		return r.shape(n.Node)
	case *ast.MemberNode:
		return r.member(n)
	case *ast.SliceNode:
		return r.slice(n)
	case *ast.UnaryNode:
		return r.unary(n)
	case *ast.BinaryNode:
		return r.binary(n)
	case *ast.ConditionalNode:
		r.shape(n.Cond)
		return either(r.shape(n.Exp1), r.shape(n.Exp2))
	case *ast.BuiltinNode:
		return r.function(n.Name, n.Arguments)
	case *ast.CallNode:
		return r.call(n)
	case *ast.VariableDeclaratorNode:
		return r.let(n)
	case *ast.SequenceNode:
		return r.all(n.Nodes)[len(n.Nodes)-1]
	case *ast.ArrayNode:
		return r.list(n)
	case *ast.MapNode:
		return r.object(n)
	}
	return nil
}

func (r *reviewer) all(nodes []ast.Node) []*Shape {
	shapes := make([]*Shape, len(nodes))
	for i, node := range nodes {
		shapes[i] = r.shape(node)
	}
	return shapes
}

func (r *reviewer) variable(name string) (*Shape, bool) {
	for _, v := range slices.Backward(r.variables) {
		if v.name == name {
			return v.shape, true
		}
	}
	return nil, false
}

func (r *reviewer) name(name string) *Shape {
	if shape, declared := r.variable(name); declared {
		return shape
	}
	if name == "null" {
		return NullShape
	}
	return r.shapes.Root(name)
}

func (r *reviewer) let(n *ast.VariableDeclaratorNode) *Shape {
	r.variables = append(r.variables, variable{n.Name, r.shape(n.Value)})
	body := r.shape(n.Expr)
	r.variables = r.variables[:len(r.variables)-1]
	return body
}

func (r *reviewer) pointer(n *ast.PointerNode) *Shape {
	switch n.Name {
	case "":
		return r.item
	case "index":
		return NumberShape
	}
	return nil
}

func (r *reviewer) member(n *ast.MemberNode) *Shape {
	key, written := n.Property.(*ast.StringNode)
	if root, named := n.Node.(*ast.IdentifierNode); named && written && root.Value == "steps" {
		if _, hidden := r.variable(root.Value); !hidden {
			return r.shapes.Step(key.Value)
		}
	}
	from := r.shape(n.Node)
	if written {
		return r.field(n.Node, from, key)
	}
	r.shape(n.Property)
	if _, isIndex := n.Property.(*ast.IntegerNode); isIndex && from.only(objectKind) && from.fields != nil {
		return r.field(n.Node, from, keyAt(n.Property))
	}
	if from == nil || from.may(textKind) && from.each != TextShape {
		return nil
	}
	return from.each
}

// keyAt returns the key that a written number names, in its place.
func keyAt(number ast.Node) *ast.StringNode {
	key := &ast.StringNode{Value: number.String()}
	key.SetLocation(number.Location())
	return key
}

// field returns the shape under a written key, and notes a key that cannot be there.
func (r *reviewer) field(holder ast.Node, from *Shape, key *ast.StringNode) *Shape {
	field, possible := from.field(key.Value)
	if !possible && len(r.slips) < mostSlips {
		r.slip(key, "%s never has %.80q; %s", r.quoted(holder), key.Value, from.keyAdvice(key.Value))
	}
	return field
}

func (s *Shape) keyAdvice(key string) string {
	if s.lowerCaseKeys {
		return fmt.Sprintf("its names are in lower case, so write %.80q", strings.ToLower(key))
	}
	var keys []string
	if len(s.fields) <= mostKeysNamed {
		keys = slices.Sorted(maps.Keys(s.fields))
	}
	if near, ok := suggest.Nearest(key, keys); ok {
		return fmt.Sprintf("did you mean %q?", near)
	}
	var facts []string
	switch {
	case len(keys) > 0:
		facts = append(facts, "it has only "+strings.Join(keys, ", "))
	case s.fields != nil:
		facts = append(facts, "read one of the keys that are written there")
	case s.only(listKind):
		facts = append(facts, "it is a list, so take one item with [0], or a field of each with map()")
	case s.only(textKind | listKind):
		facts = append(facts, "it is text, so if it holds JSON, read it with fromJSON()")
	case s.known():
		facts = append(facts, "it is "+s.String()+", which has no keys")
	}
	if s.advice != "" {
		facts = append(facts, strings.ReplaceAll(s.advice, "%s", key))
	}
	return strings.Join(facts, "; ")
}

func (r *reviewer) slice(n *ast.SliceNode) *Shape {
	for _, bound := range []ast.Node{n.From, n.To} {
		if bound != nil {
			r.shape(bound)
		}
	}
	switch whole := r.shape(n.Node); {
	case whole.only(listKind):
		return whole
	case whole.only(textKind):
		return TextShape
	}
	return nil
}

func (r *reviewer) unary(n *ast.UnaryNode) *Shape {
	operand := r.shape(n.Node)
	switch {
	case n.Operator != "-" && n.Operator != "+":
		return BoolShape
	case operand.only(numberKind):
		return NumberShape
	}
	return nil
}

func (r *reviewer) binary(n *ast.BinaryNode) *Shape {
	left, right := r.shape(n.Left), r.shape(n.Right)
	switch n.Operator {
	case "??":
		return either(left, right)
	case "..":
		return ListShape(NumberShape)
	case "+", "-", "*", "/", "%", "**", "^":
		return arithmeticShape(n.Operator, left, right)
	}
	if len(r.slips) < mostSlips {
		r.comparison(n)
	}
	return BoolShape
}

func arithmeticShape(operator string, left, right *Shape) *Shape {
	switch {
	case left.only(numberKind) && right.only(numberKind):
		return NumberShape
	case operator == "+" && left.only(textKind) && right.only(textKind):
		return TextShape
	}
	return nil
}

func (r *reviewer) list(n *ast.ArrayNode) *Shape {
	if len(n.Nodes) == 0 {
		return ListShape(nil)
	}
	item := NullShape
	for _, shape := range r.all(n.Nodes) {
		item = either(item, shape)
	}
	return ListShape(item)
}

func (r *reviewer) object(n *ast.MapNode) *Shape {
	fields, allWritten := map[string]*Shape{}, true
	for _, node := range n.Pairs {
		pair := node.(*ast.PairNode)
		r.shape(pair.Key)
		field := r.shape(pair.Value)
		// A key of digits may have been blanked.
		if key, written := pair.Key.(*ast.StringNode); written && !strings.HasPrefix(key.Value, "0") {
			fields[key.Value] = field
		} else {
			allWritten = false
		}
	}
	if !allWritten {
		return MapShape(nil)
	}
	return ObjectShape(fields)
}

func (r *reviewer) call(n *ast.CallNode) *Shape {
	receiver, name := methodOf(n)
	if receiver == nil {
		return r.function(n.Callee.String(), n.Arguments)
	}
	r.shape(receiver)
	r.all(n.Arguments)
	_, inner := methodOf(receiver)
	if name == "String" && namedResults[inner] != nil {
		return namedResults[inner]
	}
	return methodResults[name]
}

// methodOf takes the call of a method apart. The receiver is nil for any other node.
func methodOf(node ast.Node) (receiver ast.Node, name string) {
	call, isCall := node.(*ast.CallNode)
	if !isCall {
		return nil, ""
	}
	method, isMethod := call.Callee.(*ast.MemberNode)
	if !isMethod {
		return nil, ""
	}
	return method.Node, method.Property.(*ast.StringNode).Value
}

func (r *reviewer) function(name string, args []ast.Node) *Shape {
	var first, body *Shape
	for i, arg := range args {
		if predicate, isBody := arg.(*ast.PredicateNode); isBody {
			body = r.forEach(first.Item(), predicate.Node)
			continue
		}
		shape := r.shape(arg)
		if i == 0 {
			first = shape
		}
	}
	switch name {
	case "map":
		return ListShape(body)
	case "filter", "sort", "sortBy", "reverse", "take", "uniq":
		return ListShape(first.Item())
	case "first", "last", "find", "findLast":
		return first.Item()
	}
	return functionResults[name]
}

func (r *reviewer) forEach(item *Shape, body ast.Node) *Shape {
	outer := r.item
	r.item = item
	shape := r.shape(body)
	r.item = outer
	return shape
}

// quoted is a part of an expression as a message shows it.
func (r *reviewer) quoted(node ast.Node) string {
	const longest = 80
	if text, known := r.quotes[node]; known {
		return text
	}
	text := node.String()
	if text == "#" {
		text = "an item"
	} else if utf8.RuneCountInString(text) > longest {
		text = string([]rune(text)[:longest]) + "…"
	}
	r.quotes[node] = text
	return text
}
