package expression

import (
	"github.com/expr-lang/expr/builtin"

	"bide/internal/base/value"
)

// exprs returns expr's own function of that name, for those whose rules are Bide's
// too. The params in front of it keep from it what it would panic on.
func exprs(name string) operation {
	f := builtin.Builtins[builtin.Index[name]]
	return func(ev *evaluation, args []any) (result any, err error) {
		switch {
		case f.Fast != nil:
			result = f.Fast(args[0])
		case f.Func != nil:
			result, err = f.Func(args...)
		default:
			// With arguments that fit, these fail only rather than outgrow the limit.
			if result, _, err = f.Safe(value.MaxSize, args...); err != nil {
				err = value.ErrTooLarge
			}
		}
		if err != nil {
			return nil, err
		}
		switch result := result.(type) {
		case string:
			return ev.newText(result)
		case []string:
			return listOf(result), nil
		}
		return result, nil
	}
}

func listOf[T any](items []T) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = item
	}
	return list
}
