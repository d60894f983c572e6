package expression

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
)

const (
	longestPattern = 4096
	// matchCost is for one byte of text against one instruction of a pattern. Few
	// patterns have every instruction at work on every byte, but any may.
	matchCost = 6
	// compileCost is for one byte of a pattern, and foldCost for one that ignores
	// case beyond ASCII, for which Go goes through each range of characters one by one.
	compileCost = 10_000
	foldCost    = 300_000
)

// beyondASCII finds what may make a pattern's ranges wide.
var beyondASCII = regexp.MustCompile(`[[:^ascii:]]|\\[xpP]`)

// A pattern is a compiled regular expression, and how many instructions it has.
type pattern struct {
	*regexp.Regexp
	size int
}

var aPattern = param{want: "text", once: true, convert: func(ev *evaluation, v any) (any, error) {
	if source, ok := v.(string); ok {
		return ev.compilePattern(source)
	}
	return accept(v, v == nil)
}}

func (ev *evaluation) compilePattern(source string) (pattern, error) {
	if len(source) > longestPattern {
		return pattern{}, fmt.Errorf("the pattern is longer than the limit of %d bytes", longestPattern)
	}
	if p, ok := ev.patterns[source]; ok {
		return p, ev.spend(len(source) * scanCost)
	}
	cost := compileCost
	if _, flags, ok := strings.Cut(source, "(?"); ok && strings.Contains(flags, "i") && beyondASCII.MatchString(source) {
		cost = foldCost
	}
	if err := cmp.Or(ev.allocate(len(source)), ev.spend(len(source)*cost)); err != nil {
		return pattern{}, err
	}
	tree, err := syntax.Parse(source, syntax.Perl)
	if invalid, ok := errors.AsType[*syntax.Error](err); ok {
		return pattern{}, fmt.Errorf("the pattern is not a regular expression in RE2 syntax: %s", invalid.Code)
	}
	program, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return pattern{}, err
	}
	p := pattern{size: len(program.Inst)}
	if p.Regexp, err = regexp.Compile(source); err != nil {
		return pattern{}, err
	}
	if ev.patterns == nil {
		ev.patterns = map[string]pattern{}
	}
	ev.patterns[source] = p
	const instructionBytes = 200
	return p, cmp.Or(ev.allocate(p.size*instructionBytes), ev.spend(p.size*10*nodeCost))
}

func matches(ev *evaluation, args []any) (any, error) {
	if args[0] == nil || args[1] == nil {
		return false, nil
	}
	text, p := args[0].(string), args[1].(pattern)
	if err := ev.spend((len(text) + 1) * p.size * matchCost); err != nil {
		return nil, err
	}
	return p.MatchString(text), nil
}
