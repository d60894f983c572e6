package expression

import (
	"errors"
	"maps"

	"github.com/expr-lang/expr/ast"
)

// ErrAbsent is what a template from Compiler.Patch gives where any other would give null for want of data.
var ErrAbsent = errors.New("the data has no such value")

// absent stands for that while the expression runs. It is made only where a value goes straight into the result.
type absent struct{}

// Patch is Template for a value of a merge patch, in which null deletes. It gives null only if that is written, or
// is really in the data. Otherwise its Value is ErrAbsent, and an object that it builds leaves the field out.
func (c *Compiler) Patch(src string) (*Template, error) {
	t, err := c.Template(src)
	if err != nil || !t.keepsType() {
		return t, err
	}
	c.inPatch = true
	defer func() { c.inPatch = false }()
	return c.Template(src)
}

// result rewrites a node whose value is a patch's, or one of its fields.
func (r *rewriter) result(node ast.Node) ast.Node {
	switch n := node.(type) {
	case *ast.NilNode:
		return n
	case *ast.IdentifierNode:
		if n.Value == "null" || n.Value == "item" {
			return r.rewrite(n)
		}
	case *ast.ChainNode:
		return r.result(n.Node)
	case *ast.MemberNode:
		return r.heldValue(n)
	case *ast.ConditionalNode:
		return &ast.ConditionalNode{Cond: r.condition(n.Cond), Exp1: r.result(n.Exp1), Exp2: r.result(n.Exp2)}
	case *ast.BinaryNode:
		if n.Operator == "??" {
			return r.orElse(n, r.result)
		}
	case *ast.VariableDeclaratorNode:
		return r.let(n, r.result)
	case *ast.MapNode:
		return r.emit(withoutAbsent, r.object(n, r.result))
	case *ast.BuiltinNode:
		if n.Name == "merge" {
			return r.mergedResults(n)
		}
	}
	return orElse(r.rewrite(node), constant(absent{}))
}

func orElse(value, otherwise ast.Node) ast.Node {
	return &ast.BinaryNode{Operator: "??", Left: value, Right: otherwise}
}

// heldValue rewrites a path, and where that gives null asks what holds it whether it has such a field.
func (r *rewriter) heldValue(n *ast.MemberNode) ast.Node {
	value := r.rewrite(n)
	base, keys := splitPath(n)
	if name, named := base.(*ast.IdentifierNode); named {
		// These have no value of their own, and a step that was skipped has no output.
		if name.Value == "secrets" || name.Value == "vars" || name.Value == "steps" && len(keys) <= 2 {
			return orElse(value, constant(absent{}))
		}
	}
	// The path has been recorded as a Read already, so those of its holder and key are dropped.
	reads := len(r.reads)
	holder, key := r.rewrite(n.Node), r.rewrite(n.Property)
	r.reads = r.reads[:reads]
	return orElse(value, r.emit(nullIfHeld, holder, key))
}

func nullIfHeld(ev *evaluation, args []any) (any, error) {
	held := false
	switch holder := args[0].(type) {
	case map[string]any:
		if key, err := ev.key(args[1]); err == nil {
			_, held = holder[key]
		}
	case []any:
		_, held = position(args[1], len(holder))
	}
	if held {
		return nil, nil
	}
	return absent{}, nil
}

func withoutAbsent(_ *evaluation, args []any) (any, error) {
	object := maps.Clone(args[0].(map[string]any))
	maps.DeleteFunc(object, func(_ string, field any) bool { return field == absent{} })
	return object, nil
}

// mergedResults rewrites a call of merge, whose written objects are parts of the patch.
func (r *rewriter) mergedResults(n *ast.BuiltinNode) ast.Node {
	for _, arg := range n.Arguments {
		if object, written := arg.(*ast.MapNode); written {
			r.patchParts = append(r.patchParts, object)
		}
	}
	return r.rewrite(n)
}
