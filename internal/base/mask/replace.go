package mask

import "bide/internal/base/value"

// RestoreWhole is Edit.Restore for a value of any kind that takes the place of the actual one. Errors call it by the name.
func RestoreWhole(name string, edited, actual, shown any) (any, error) {
	return restorer{sawMasks: !value.Equal(actual, shown)}.value(edited, actual, shown, name, elsewhere)
}
