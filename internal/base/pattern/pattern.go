// Package pattern matches events against EventBridge's event patterns. Both are
// JSON values as package value defines them.
package pattern

import (
	"fmt"
	"slices"
	"strings"

	"bide/internal/base/value"
)

// Pattern is a compiled event pattern. It is safe for concurrent use.
type Pattern struct {
	// combinations has one entry for each way of choosing a branch of every $or.
	combinations []combination
}

// Compile checks a pattern. Its error is an *Error for the first fault.
func Compile(pattern any) (*Pattern, error) {
	object, ok := pattern.(map[string]any)
	if !ok {
		return nil, place{}.errorf(`the pattern is %s, but it must be an object such as {source: [shop]}, with no quotes around it`, value.Kind(pattern))
	}
	combinations, err := compileObject(object, place{})
	if err != nil {
		return nil, err
	}
	return &Pattern{combinations}, nil
}

// Matches reports whether the event fits the pattern. It looks at each value of
// the event at most once for each combination of $or branches.
func (p *Pattern) Matches(event map[string]any) bool {
	return slices.ContainsFunc(p.combinations, func(c combination) bool { return c.matches(event) })
}

// Sources returns, in order, the values of `source` of which a matching event
// has one. It returns false if an event with some other source could match.
func (p *Pattern) Sources() ([]string, bool) {
	var sources []string
	var seen []*field
	for _, c := range p.combinations {
		i := slices.IndexFunc(c, func(f *field) bool { return f.name == "source" })
		if i < 0 || !c[i].onlyTexts() {
			return nil, false
		}
		if !slices.Contains(seen, c[i]) {
			seen = append(seen, c[i])
			sources = append(sources, c[i].texts...)
		}
	}
	slices.Sort(sources)
	return slices.Compact(sources), true
}

// Error is a fault in a pattern.
type Error struct {
	// Path leads from the top of the pattern to the fault: an object's key as it
	// is written, or a list's index in digits, from 0.
	Path []string
	// Message gives the cause and the fix, without the path.
	Message string
}

func (e *Error) Error() string {
	if len(e.Path) == 0 {
		return e.Message
	}
	return fmt.Sprintf("at %q: %s", strings.Join(e.Path, "."), e.Message)
}
