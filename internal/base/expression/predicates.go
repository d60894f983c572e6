package expression

import (
	"cmp"

	"github.com/expr-lang/expr/ast"
)

// loopBytes is what expr's machine keeps, until it ends, for each loop that it starts.
const loopBytes = 256

// A predicate is a function that runs its second argument for each item of its first.
type predicate struct {
	// result is what the body must give for each item.
	result param
	// keeps is how many values are kept for each item.
	keeps int
	// finish, if set, stands in for expr's own loop, whose rules are not Bide's. It
	// takes the list, the body's result for each item, and any third argument.
	finish *function
}

var predicates = map[string]predicate{
	"all":           {result: aCondition},
	"any":           {result: aCondition},
	"one":           {result: aCondition},
	"none":          {result: aCondition},
	"count":         {result: aCondition},
	"find":          {result: aCondition},
	"findIndex":     {result: aCondition},
	"findLast":      {result: aCondition},
	"findLastIndex": {result: aCondition},
	"filter":        {result: aCondition, keeps: 1},
	"map":           {result: anything, keeps: 1},
	"reduce":        {result: anything},
	"sum":           {result: aNumber, keeps: 1, finish: &function{params: []param{aList, aList}, run: sum}},
	"groupBy":       {result: anything, keeps: 1, finish: &function{params: []param{aListToCopy, aList}, run: groupBy}},
	"sortBy":        {result: anything, keeps: 1, finish: &function{params: []param{aListToCopy, aListToCopy, anOrder}, run: sortBy}},
}

func (r *rewriter) predicate(at ast.Node, name string, args []ast.Node) ast.Node {
	p, label := predicates[name], name+"()"
	list := r.apply(at, label, unchanged(typed("a list", "", startLoop)), args[0])
	var body ast.Node = &ast.PointerNode{}
	if len(args) > 1 {
		body = args[1].(*ast.PredicateNode).Node
	}
	each := r.body(name, body)
	third := r.rewriteAll(args[min(2, len(args)):])
	if p.finish == nil {
		return &ast.BuiltinNode{Name: name, Arguments: append([]ast.Node{list, each}, third...)}
	}
	items := &ast.IdentifierNode{Value: "#items"}
	results := &ast.BuiltinNode{Name: "map", Arguments: []ast.Node{items, each}}
	finish := r.emit(p.finish.bind(label, args), append([]ast.Node{items, results}, third...)...)
	return &ast.VariableDeclaratorNode{Name: items.Value, Value: list, Expr: finish}
}

func startLoop(ev *evaluation, _ []any) error {
	return ev.allocate(loopBytes)
}

// body rewrites what runs for each item, so that each run pays for its nodes.
func (r *rewriter) body(name string, body ast.Node) ast.Node {
	p := predicates[name]
	nodesBefore := r.nodes
	bytesBefore := r.literalBytes
	reducing := r.reducing
	r.reducing = name == "reduce"
	rewritten := r.rewrite(body)
	r.reducing = reducing

	work := (r.nodes - nodesBefore + 1) * nodeCost
	bytes := r.literalBytes - bytesBefore + listBytes(p.keeps) - listBytes(0)
	check := unchanged(p.result).bind(name+"()", []ast.Node{body})
	return r.emit(func(ev *evaluation, args []any) (any, error) {
		if err := cmp.Or(ev.spend(work), ev.allocate(bytes)); err != nil {
			return nil, err
		}
		return check(ev, args)
	}, rewritten)
}

func (r *rewriter) pointer(n *ast.PointerNode) ast.Node {
	if n.Name == "" || n.Name == "index" || n.Name == "acc" && r.reducing {
		return n
	}
	return r.fail(n, "unknown name #%s; write # for the item, #.%[1]s for its field, #index, or #acc in reduce()", n.Name)
}
