package expression

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/expr-lang/expr/ast"
)

var (
	anyTwo    = []param{anything, anything}
	twoValues = []param{aValue, aValue}

	textOrNull = param{want: aText.want, hint: aText.hint, convert: func(_ *evaluation, v any) (any, error) {
		_, ok := v.(string)
		return accept(v, ok || v == nil)
	}}
)

var operators = map[string]function{
	"==":         {params: anyTwo, run: equals},
	"!=":         {params: anyTwo, run: differs},
	"<":          {params: anyTwo, run: ordering(func(order int) bool { return order < 0 })},
	"<=":         {params: anyTwo, run: ordering(func(order int) bool { return order <= 0 })},
	">":          {params: anyTwo, run: ordering(func(order int) bool { return order > 0 })},
	">=":         {params: anyTwo, run: ordering(func(order int) bool { return order >= 0 })},
	"+":          {params: twoValues, run: add},
	"-":          {params: twoValues, run: subtract},
	"*":          {params: twoValues, run: multiply},
	"/":          {params: twoValues, run: divide},
	"%":          {params: []param{aNumber, aNumber}, run: modulo},
	"**":         {params: []param{aNumber, aNumber}, run: power},
	"^":          {params: []param{aNumber, aNumber}, run: power},
	"..":         {params: []param{anInteger, anInteger}, run: integerRange},
	"in":         {params: anyTwo, run: in},
	"matches":    {params: []param{textOrNull, aPattern}, run: matches},
	"contains":   textTest(strings.Contains, searchCost),
	"startsWith": textTest(strings.HasPrefix, compareCost),
	"endsWith":   textTest(strings.HasSuffix, compareCost),
}

func (r *rewriter) unary(n *ast.UnaryNode) ast.Node {
	switch n.Operator {
	case "-":
		return r.apply(n, "-", function{params: []param{aValue}, run: negate}, n.Node)
	case "+":
		return r.apply(n, "+", unchanged(aNumber), n.Node)
	}
	return &ast.UnaryNode{Operator: n.Operator, Node: r.condition(n.Node)}
}

func (r *rewriter) binary(n *ast.BinaryNode) ast.Node {
	switch n.Operator {
	case "and", "&&", "or", "||":
		return &ast.BinaryNode{Operator: n.Operator, Left: r.condition(n.Left), Right: r.condition(n.Right)}
	case "??":
		return r.orElse(n, r.rewrite)
	case "==", "!=", "in":
		r.checkStatus(n.Left, n.Right)
		r.checkStatus(n.Right, n.Left)
	}
	return r.apply(n, n.Operator, operators[n.Operator], n.Left, n.Right)
}

func (r *rewriter) orElse(n *ast.BinaryNode, rewriteDefault func(ast.Node) ast.Node) ast.Node {
	defaulted := r.defaulted
	r.defaulted = true
	left := r.rewrite(n.Left)
	r.defaulted = defaulted
	return orElse(left, rewriteDefault(n.Right))
}

func (r *rewriter) condition(node ast.Node) ast.Node {
	return r.apply(node, "a condition", unchanged(aCondition), node)
}

// textTest makes an operator on two texts that is false if either is null.
func textTest(test func(a, b string) bool, cost func(a, b string) int) function {
	haystack := textOrNull
	haystack.hint = "to look in a list, write x in list"
	return function{params: []param{haystack, textOrNull}, run: func(ev *evaluation, args []any) (any, error) {
		if args[0] == nil || args[1] == nil {
			return false, nil
		}
		a, b := args[0].(string), args[1].(string)
		if err := ev.spend(cost(a, b)); err != nil {
			return nil, err
		}
		return test(a, b), nil
	}}
}

func in(ev *evaluation, args []any) (any, error) {
	switch within := args[1].(type) {
	case nil:
		return false, nil
	case []any:
		for _, item := range within {
			if same, err := ev.equal(args[0], item); same || err != nil {
				return same, err
			}
		}
		return false, nil
	case map[string]any:
		if args[0] == nil {
			return false, nil
		}
		key, err := ev.key(args[0])
		_, found := within[key]
		return found, err
	}
	return nil, fmt.Errorf("in needs a list or an object, but got %s; to look in text, write text contains x", kind(args[1]))
}

func integerRange(ev *evaluation, args []any) (any, error) {
	from, to := args[0].(int), args[1].(int)
	if to < from {
		return []any{}, nil
	}
	count := int(min(uint(to-from), maxMemory)) + 1
	if err := cmp.Or(ev.allocate(listBytes(count)), ev.spend(count*itemCost)); err != nil {
		return nil, err
	}
	list := make([]any, count)
	for i := range list {
		list[i] = from + i
	}
	return list, nil
}
