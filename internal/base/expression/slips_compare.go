package expression

import (
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
)

// comparison notes a comparison whose outcome does not depend on the data.
func (r *reviewer) comparison(n *ast.BinaryNode) {
	var why string
	outcome := "can never hold"
	switch n.Operator {
	case "==":
		why = r.whyNeverEqual(n.Left, n.Right)
	case "!=":
		why = r.whyNeverEqual(n.Left, n.Right)
		outcome = "always holds"
	case "<", "<=", ">", ">=":
		why = r.whyUnordered(n.Left, n.Right)
	case "in":
		why = r.whyNeverIn(n.Left, n.Right)
	case "contains", "startsWith", "endsWith", "matches":
		why = r.whyNotText(n.Left, n.Right)
	}
	if why != "" {
		r.slip(n, "%s %s, since %s", r.quoted(n), outcome, why)
	}
}

// whyNeverEqual gives the cause and the mend, or "" if the two may be equal.
func (r *reviewer) whyNeverEqual(a, b ast.Node) string {
	if why := r.whyNever(a, b); why != "" {
		return why
	}
	return r.whyNever(b, a)
}

// whyNever is whyNeverEqual, for the causes that lie in what is known of the subject.
func (r *reviewer) whyNever(subject, other ast.Node) string {
	if text, written := subject.(*ast.StringNode); written && pipesData.MatchString(text.Value) {
		return "nothing is piped into text inside an expression; leave out the quotes and the ${{ }}"
	}
	// In (vars.DRY ?? false) == true the default gives the left side a type that the var cannot have.
	if or, ok := subject.(*ast.BinaryNode); ok && or.Operator == "??" && r.areUnequalLiterals(or.Right, other) {
		subject = or.Left
	}
	if isLiteral(subject) && !isLiteral(other) {
		return "" // the other one makes the better subject
	}
	shape := r.shape(subject)
	if !canEqual(shape, r.shape(other)) {
		return r.mismatch(subject, other)
	}
	return r.whyOutside(subject, shape, other)
}

// canEqual follows equal, which reads what stands beside a time or a duration as one.
func canEqual(a, b *Shape) bool {
	return !a.known() || !b.known() || a.may(b.kinds) || readsAs(a, b) || readsAs(b, a)
}

func readsAs(temporal, other *Shape) bool {
	return temporal.may(timeKind) && other.may(textKind|numberKind) || temporal.may(durationKind|zoneKind) && other.may(textKind)
}

// whyOutside explains a written value that is of the right type, but not among those that the subject can have.
func (r *reviewer) whyOutside(subject ast.Node, shape *Shape, other ast.Node) string {
	if shape == nil {
		return ""
	}
	switch written := other.(type) {
	case *ast.StringNode:
		if shape.texts != nil && !slices.Contains(shape.texts, written.Value) {
			return fmt.Sprintf("%s is never that; %s", r.quoted(subject), nearest(written.Value, shape.texts, "it is one of "+strings.Join(shape.texts, ", ")))
		}
		return whyOtherCase(subject, written.Value)
	case *ast.IntegerNode:
		if span := shape.span; span != nil && (written.Value < span.lowest || written.Value > span.highest) {
			return fmt.Sprintf("%s is between %d and %d%s; compare it with one of those", r.quoted(subject), span.lowest, span.highest, span.note)
		}
	}
	return ""
}

var caseChanges = map[string]func(string) string{"lower": strings.ToLower, "upper": strings.ToUpper}

func whyOtherCase(subject ast.Node, text string) string {
	call, isCall := subject.(*ast.BuiltinNode)
	if !isCall || caseChanges[call.Name] == nil {
		return ""
	}
	if changed := caseChanges[call.Name](text); changed != text {
		return fmt.Sprintf("the result of %s() is in %[1]s case; write %.80q", call.Name, changed)
	}
	return ""
}

// mismatch explains two sides of different types.
func (r *reviewer) mismatch(subject, other ast.Node) string {
	return fmt.Sprintf("%s is %s, not %s; %s", r.quoted(subject), r.shape(subject), r.shape(other), r.mend(subject, other))
}

func (r *reviewer) mend(subject, other ast.Node) string {
	shape, wanted := r.shape(subject), r.shape(other)
	_, method := methodOf(subject)
	switch {
	case namedResults[method] != nil && wanted.may(textKind):
		return "for its name, write " + r.quoted(subject) + ".String()"
	case shape.texts != nil:
		return "it is one of " + strings.Join(shape.texts, ", ")
	case shape.may(textKind) && wanted.only(numberKind):
		return "convert it with int() or float()"
	case shape.may(textKind) && wanted.only(boolKind) && isLiteral(other):
		return fmt.Sprintf("write %q in quotes", other)
	case shape.only(numberKind|boolKind) && is[*ast.StringNode](other):
		return "leave out the quotes, or convert it with string()"
	case shape.only(numberKind) && wanted.may(textKind):
		return "convert the text with int() or float()"
	case shape.only(durationKind):
		return `write a duration, such as duration("15m")`
	case shape.only(listKind):
		return "look in it with in, or count it with len()"
	case shape.only(objectKind):
		return "compare one of its fields"
	}
	return "compare values of one type"
}

// whyUnordered follows order, which takes two numbers, texts, times or durations.
func (r *reviewer) whyUnordered(a, b ast.Node) string {
	if isLiteral(a) {
		a, b = b, a
	}
	if !canEqual(r.shape(a), r.shape(b)) {
		return r.mismatch(a, b)
	}
	// With its default a value may have two types, of which the one that it has when it is there must fit too.
	if or, ok := a.(*ast.BinaryNode); ok && or.Operator == "??" {
		return r.whyUnordered(or.Left, b)
	}
	return ""
}

func (r *reviewer) whyNeverIn(sought, within ast.Node) string {
	if list, written := within.(*ast.ArrayNode); written {
		var why string
		for _, item := range slices.Backward(list.Nodes) {
			why = r.whyNeverEqual(sought, item)
			if why == "" {
				break
			}
		}
		return why
	}
	shape, holder := r.shape(sought), r.shape(within)
	key, written := sought.(*ast.StringNode)
	switch {
	case holder.known() && !holder.may(listKind|objectKind):
		return fmt.Sprintf("%s is %s, not a list; to look in text, write text contains x", r.quoted(within), holder)
	case holder.only(listKind) && !canEqual(shape, holder.each):
		return fmt.Sprintf("%s is %s, but each item is %s; convert it with int(), float() or string()", r.quoted(sought), shape, holder.each)
	case holder.only(objectKind) && written:
		r.field(within, holder, key)
	}
	return ""
}

func (r *reviewer) whyNotText(sides ...ast.Node) string {
	for _, side := range sides {
		shape := r.shape(side)
		switch {
		case shape.only(listKind):
			return r.quoted(side) + " is a list, not text; to look in a list, write x in list"
		case shape.known() && !shape.may(textKind):
			return fmt.Sprintf("%s is %s, not text; convert it with string()", r.quoted(side), shape)
		}
	}
	return ""
}

func isLiteral(node ast.Node) bool {
	switch node.(type) {
	case *ast.BoolNode, *ast.IntegerNode, *ast.FloatNode, *ast.StringNode:
		return true
	}
	return false
}

// areUnequalLiterals leaves out decimals, since 1.0 is 1 however it is spelled.
func (r *reviewer) areUnequalLiterals(a, b ast.Node) bool {
	return isLiteral(a) && isLiteral(b) && !is[*ast.FloatNode](a) && !is[*ast.FloatNode](b) && r.quoted(a) != r.quoted(b)
}
