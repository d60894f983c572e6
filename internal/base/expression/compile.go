package expression

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/expr-lang/expr/compiler"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/parser/lexer"

	"bide/internal/base/value"
)

const mixedForms = "write the whole expression either bare or in one ${{ }}"

// Compiler compiles the expressions of one document. The patterns written in them are
// compiled at once and kept, so together they have the budget of one evaluation. Its zero value is ready.
type Compiler struct {
	literals evaluation
	// inPatch holds while Patch compiles.
	inPatch bool
}

// compile compiles bare source that starts offset characters into the user's string.
func (c *Compiler) compile(source string, offset int) (*Expression, error) {
	e, problem := c.build(source)
	if problem != nil {
		problem.Offset += offset
		return nil, problem
	}
	for i := range e.reads {
		e.reads[i].Offset += offset
	}
	return e, nil
}

func (c *Compiler) build(source string) (*Expression, *Error) {
	if strings.TrimSpace(source) == "" {
		return nil, errorAt(0, "the expression is empty; write one, such as trigger.body.id")
	}
	characters := []rune(source)
	bigIntegers := blankBigIntegers(characters)
	tree, err := parser.Parse(string(characters))
	if err != nil {
		return nil, syntaxError(err, characters)
	}
	c.literals.scope = anywhere{}
	r := rewriter{source: characters, bigIntegers: bigIntegers, calls: conf.FunctionsTable{}, literals: &c.literals}
	if c.inPatch {
		tree.Node = r.result(tree.Node)
	} else {
		tree.Node = r.rewrite(tree.Node)
	}
	if r.problem != nil {
		return nil, r.problem
	}
	program, err := compiler.Compile(tree, &conf.Config{Functions: r.calls, ShortCircuit: true})
	if err != nil {
		return nil, syntaxError(err, characters)
	}
	// The middle of a < b < c is in the tree twice.
	slices.SortStableFunc(r.reads, func(a, b Read) int { return cmp.Compare(a.Offset, b.Offset) })
	return &Expression{source: source, program: program, reads: slices.Clip(slices.Compact(r.reads))}, nil
}

// blankBigIntegers overwrites with zeros each integer literal that expr would
// refuse as too large, and returns their digits by offset.
func blankBigIntegers(source []rune) map[int]string {
	tokens, _ := lexer.Lex(file.NewSource(string(source))) // the parser reports what does not lex
	found := map[int]string{}
	for _, token := range tokens {
		if token.Kind != lexer.Number {
			continue
		}
		digits := strings.ReplaceAll(token.Value, "_", "")
		if n, _ := value.Number(digits); isBigInteger(n) && !strings.ContainsAny(digits, ".eE") {
			found[token.From] = digits
			for i := token.From; i < token.To; i++ {
				source[i] = '0'
			}
		}
	}
	return found
}

var unexpectedToken = regexp.MustCompile(`^unexpected token (\w+)(?:\((".*")\))?$`)

// syntaxError puts expr's message on one line, with the fix for common slips.
func syntaxError(err error, source []rune) *Error {
	located, ok := errors.AsType[*file.Error](err)
	if !ok {
		located = &file.Error{Message: err.Error()}
	}
	at := min(max(located.From, 0), len(source))
	message, _, _ := strings.Cut(located.Message, "\n")
	token := unexpectedToken.FindStringSubmatch(message)
	before := string(source[:at])
	switch {
	case token != nil && strings.Contains(string(source[:min(at+len(opening), len(source))]), opening):
		return errorAt(at, mixedForms)
	case token != nil && token[1] == string(lexer.EOF):
		return errorAt(at, "the expression ends too early; complete it, and close every bracket")
	case token != nil && token[2] == `"="`:
		return errorAt(at, `unexpected "="; compare with == or !=`)
	case token != nil && token[2] == `":"` && strings.Contains(before, "{"):
		return errorAt(at, `unexpected ":"; an object for each item goes in parentheses, as in map(list, ({id: .id}))`)
	case token != nil && slices.Contains([]string{`"AND"`, `"OR"`, `"NOT"`, `"IN"`}, token[2]):
		return errorAt(at, "unexpected %s; write it in lower case", token[2])
	case strings.HasPrefix(message, "bad number syntax") && strings.Contains(before, "."),
		token != nil && strings.HasPrefix(token[2], `".`) && token[1] == string(lexer.Number):
		return errorAt(at, `a name that starts with a digit goes in brackets, as in steps["2fa"] or items[0]; a duration is written duration("15m")`)
	case strings.HasPrefix(message, "bad number syntax"):
		return errorAt(at, `%s; text goes in quotes, and a duration is written duration("15m")`, message)
	case token != nil:
		return errorAt(at, "unexpected %s; check the operators, brackets and quotes around it", token[2])
	case strings.HasPrefix(message, "invalid float literal") && strings.HasSuffix(message, "out of range"):
		return errorAt(at, "the number is too large; one that is written with a point or an exponent must be below 1e308")
	case message == "literal not terminated":
		return errorAt(at, "the text has no closing quote; add one")
	case message == "invalid char escape":
		return errorAt(at, "unknown escape in text; double the backslash, or put the text in `backticks`")
	case strings.HasPrefix(message, "unrecognized character") && strings.ContainsAny(message, "“”„‘’"):
		return errorAt(at, `%s; write straight quotes: "`, message)
	}
	return errorAt(at, "%s", message)
}
