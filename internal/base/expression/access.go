package expression

import (
	"fmt"
	"math"
	"time"

	"github.com/expr-lang/expr/ast"
)

// access is a.b and a[b]. Whatever is not there is null. Text counts in
// characters, and a negative index from the end.
func access(ev *evaluation, args []any) (any, error) {
	switch from := args[0].(type) {
	case map[string]any:
		if args[1] == nil {
			return nil, nil
		}
		key, err := ev.key(args[1])
		return from[key], err
	case []any:
		if i, ok := position(args[1], len(from)); ok {
			return from[i], nil
		}
	case string:
		if err := ev.spend(len(from) * decodeCost); err != nil {
			return nil, err
		}
		characters := []rune(from)
		if i, ok := position(args[1], len(characters)); ok {
			return string(characters[i]), nil
		}
	case time.Time, time.Duration:
		return nil, fmt.Errorf("%s has no fields; call a method, as in now().Year()", kind(from))
	}
	return nil, nil
}

// key returns the name of a field. Names are text, so 7 names the field "7".
func (ev *evaluation) key(v any) (string, error) {
	switch v := v.(type) {
	case string:
		return v, ev.spend(len(v) * scanCost)
	case nil, []any, map[string]any:
		return "", fmt.Errorf("the key of a field must be text or a number, but got %s", kind(v))
	}
	return ev.toText(v)
}

func position(index any, length int) (int, bool) {
	i, ok := index.(int)
	if i < 0 {
		i += length
	}
	return i, ok && 0 <= i && i < length
}

func (r *rewriter) slice(n *ast.SliceNode) ast.Node {
	from, to := n.From, n.To
	if from == nil {
		from = constant(0)
	}
	if to == nil {
		to = constant(math.MaxInt)
	}
	return r.apply(n, "[:]", function{params: []param{anything, anInteger, anInteger}, run: slice}, n.Node, from, to)
}

func slice(ev *evaluation, args []any) (any, error) {
	bounds := func(length int) (from, to int) {
		to = clamp(args[2].(int), length)
		return min(clamp(args[1].(int), length), to), to
	}
	switch whole := args[0].(type) {
	case nil:
		return nil, nil
	case []any:
		from, to := bounds(len(whole))
		return whole[from:to:to], nil
	case string:
		if err := ev.spend(len(whole) * decodeCost); err != nil {
			return nil, err
		}
		characters := []rune(whole)
		from, to := bounds(len(characters))
		return ev.newText(string(characters[from:to]))
	}
	return nil, fmt.Errorf("[:] needs a list or text, but got %s", kind(args[0]))
}

func clamp(index, length int) int {
	if index < 0 {
		index += length
	}
	return max(0, min(index, length))
}
