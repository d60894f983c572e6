package expression

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"
	"github.com/expr-lang/expr/conf"

	"bide/internal/base/value"
)

// maxNodes bounds the rewritten tree. The parser's own limit does not, because it
// shares operands: nested ?: doubles at every level.
const maxNodes = 20_000

// evaluationName is how compiled code reaches its *evaluation. Users cannot write it.
const evaluationName = "$env"

// An operation is what one call in the rewritten tree does. It may change args,
// but not the values in it.
type operation func(ev *evaluation, args []any) (any, error)

// A rewriter builds, from the tree that a user wrote, the one that runs.
type rewriter struct {
	source      []rune
	bigIntegers map[int]string

	// Where in the tree the rewriter is.
	variables []string
	defaulted bool
	reducing  bool
	// patchParts lists objects inside a call that go into a patch all the same.
	patchParts []*ast.MapNode

	calls   conf.FunctionsTable
	reads   []Read
	problem *Error // the first

	// literals is where literal arguments are converted, to check them.
	literals *evaluation

	// Running totals, whose growth across a predicate is its cost for each item.
	nodes, literalBytes int
}

func (r *rewriter) rewrite(node ast.Node) ast.Node {
	r.nodes++
	if r.nodes > maxNodes {
		r.fail(node, "the expression is too large; split it over several set steps")
	}
	if r.problem != nil {
		return constant(nil)
	}
	if v, ok := r.literal(node); ok {
		return constant(v)
	}
	switch n := node.(type) {
	case *ast.NilNode, *ast.ConstantNode:
		return n
	case *ast.IdentifierNode, *ast.MemberNode:
		return r.path(n)
	case *ast.ChainNode:
		return r.rewrite(n.Node) // every access is null-safe already
	case *ast.PointerNode:
		return r.pointer(n)
	case *ast.SliceNode:
		return r.slice(n)
	case *ast.UnaryNode:
		return r.unary(n)
	case *ast.BinaryNode:
		return r.binary(n)
	case *ast.ConditionalNode:
		return &ast.ConditionalNode{Cond: r.condition(n.Cond), Exp1: r.rewrite(n.Exp1), Exp2: r.rewrite(n.Exp2)}
	case *ast.BuiltinNode:
		return r.function(n, n.Name, n.Arguments)
	case *ast.CallNode:
		return r.call(n)
	case *ast.VariableDeclaratorNode:
		return r.let(n, r.rewrite)
	case *ast.SequenceNode:
		return &ast.SequenceNode{Nodes: r.rewriteAll(n.Nodes)}
	case *ast.ArrayNode:
		return r.list(n)
	case *ast.MapNode:
		if slices.Contains(r.patchParts, n) {
			return r.result(n)
		}
		return r.object(n, r.rewrite)
	}
	return r.fail(node, "this is not a JSON value; write text, a number, a list or an object")
}

func (r *rewriter) rewriteAll(nodes []ast.Node) []ast.Node {
	rewritten := make([]ast.Node, len(nodes))
	for i, node := range nodes {
		rewritten[i] = r.rewrite(node)
	}
	return rewritten
}

func (r *rewriter) literal(node ast.Node) (any, bool) {
	switch n := node.(type) {
	case *ast.BoolNode:
		return n.Value, true
	case *ast.StringNode:
		return n.Value, true
	case *ast.FloatNode:
		// The parser has rounded its own value to binary, so the digits come from the source.
		written := string(r.source[n.Location().From:n.Location().To])
		return value.NumberInText(strings.ReplaceAll(written, "_", ""))
	case *ast.IntegerNode:
		if digits, ok := r.bigIntegers[n.Location().From]; ok {
			return json.Number(digits), true
		}
		return n.Value, true
	}
	return nil, false
}

// list builds a list of literals once, and not for each item that is looked up in it.
func (r *rewriter) list(n *ast.ArrayNode) ast.Node {
	items := []any{}
	for _, node := range n.Nodes {
		item, ok := r.literal(node)
		if !ok {
			r.literalBytes += listBytes(len(n.Nodes))
			return &ast.ArrayNode{Nodes: r.rewriteAll(n.Nodes)}
		}
		items = append(items, item)
	}
	return constant(slices.Clip(items))
}

func (r *rewriter) let(n *ast.VariableDeclaratorNode, rewriteBody func(ast.Node) ast.Node) ast.Node {
	if n.Name == evaluationName || n.Name == "null" {
		return r.fail(n, "%s cannot be a variable; choose another name", n.Name)
	}
	bound := r.rewrite(n.Value)
	r.variables = append(r.variables, n.Name)
	body := rewriteBody(n.Expr)
	r.variables = r.variables[:len(r.variables)-1]
	return &ast.VariableDeclaratorNode{Name: n.Name, Value: bound, Expr: body}
}

func (r *rewriter) object(n *ast.MapNode, rewriteField func(ast.Node) ast.Node) ast.Node {
	r.literalBytes += objectBytes(len(n.Pairs))
	object := &ast.MapNode{}
	for _, node := range n.Pairs {
		pair := node.(*ast.PairNode)
		key := pair.Key
		if written, ok := key.(*ast.StringNode); ok {
			r.lookingUp(written.Value)
			key = constant(cmp.Or(r.bigIntegers[key.Location().From], written.Value))
		} else {
			key = r.apply(n, "a key", unchanged(aKey), key)
		}
		object.Pairs = append(object.Pairs, &ast.PairNode{Key: key, Value: rewriteField(pair.Value)})
	}
	return object
}

// lookingUp counts a very long written key as the nodes that hashing it is worth.
func (r *rewriter) lookingUp(keys ...string) {
	for _, key := range keys {
		r.nodes += len(key) / 512
	}
}

// emit returns a node that runs op on the values of args, which are rewritten already.
func (r *rewriter) emit(op operation, args ...ast.Node) ast.Node {
	name := strconv.Itoa(len(r.calls))
	r.calls[name] = &builtin.Function{Name: name, Func: func(args ...any) (any, error) {
		return op(args[0].(*evaluation), args[1:])
	}}
	return &ast.CallNode{
		Callee:    &ast.IdentifierNode{Value: name},
		Arguments: slices.Insert(args, 0, ast.Node(&ast.IdentifierNode{Value: evaluationName})),
	}
}

// fail records a problem, and returns a node to go on with.
func (r *rewriter) fail(at ast.Node, format string, args ...any) ast.Node {
	if r.problem == nil {
		r.problem = errorAt(at.Location().From, format, args...)
	}
	return constant(nil)
}

func constant(v any) ast.Node {
	return &ast.ConstantNode{Value: v}
}
