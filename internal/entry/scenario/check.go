package scenario

import (
	"encoding/json"
	"fmt"
	"strings"

	"bide/internal/base/mask"
	"bide/internal/base/value"
	"bide/internal/base/words"
)

// Check returns each way in which the report is not what the scenario expects.
func (s *Scenario) Check(report *Report) []Mismatch {
	c := &checker{file: s.file, masker: report.masker, named: map[string]any{}}
	for i, e := range s.timeline {
		c.checkRefusal(fmt.Sprintf("timeline[%d] (%s)", i, e.what), e, report.Timeline[i])
	}
	for _, missed := range report.missed {
		m := s.mocks[missed.index]
		stray := c.masker.Text(missed.stray.Method + " " + missed.stray.URL)
		c.report(m.line, fmt.Sprintf("mocks[%d]", missed.index), "a request for "+c.masker.Text(m.String()),
			"none, while "+stray+" fitted no mock; mend the URL, or give that request a mock too")
	}
	if s.expect == nil {
		return c.mismatches
	}
	unmasked := *report
	unmasked.Calls = append([]Call{}, report.sent...)
	encoded, _ := json.Marshal(unmasked) // a report holds only JSON values
	got, _ := value.Load(encoded)
	c.check("", s.expect, got)
	return c.mismatches
}

type checker struct {
	file   string
	masker *mask.Masker
	// named holds the value that each name of `same` first met.
	named      map[string]any
	mismatches []Mismatch
}

func (c *checker) checkRefusal(place string, e entry, outcome Outcome) {
	got := "it accepted"
	if !outcome.OK {
		got = "it refused: " + outcome.Error
	}
	switch {
	case !e.refused && !outcome.OK:
		c.report(e.line, place, "it accepted", got)
	case e.refused && e.refusal == "" && outcome.OK:
		c.report(e.line, place, "it refused", got)
	case !strings.Contains(outcome.Error, e.refusal):
		c.report(e.line, place, "a refusal that contains "+c.show(e.refusal), got)
	}
}

func (c *checker) check(place string, want *expectation, got any) {
	object, isObject := got.(map[string]any)
	list, isList := got.([]any)
	switch {
	case want.matcher != nil && want.matcher.literal != nil && isObject && want.matcher.key != "same":
		c.check(place, want.matcher.literal, got)
	case want.matcher != nil:
		c.checkMatcher(place, want, got)
	case want.members != nil && isObject:
		c.checkObject(place, want, object)
	case want.members != nil:
		c.report(want.line, place, "an object", c.show(got))
	case want.items != nil && isList:
		c.checkList(place, want, list)
	case want.items != nil:
		c.report(want.line, place, "a list of "+words.Count(want.length(), "item"), c.show(got))
	case !c.either(got, func(got any) bool { return equal(want.scalar, got) }):
		c.report(want.line, place, c.show(want.scalar), c.show(got))
	}
}

// length is that of the list that is expected.
func (e *expectation) length() (length int) {
	for _, item := range e.items {
		length += item.times
	}
	return length
}

// checkList reports only the first of a row of items that is not as expected, since the row may be thousands long.
func (c *checker) checkList(place string, want *expectation, got []any) {
	if len(got) != want.length() {
		c.report(want.line, place, words.Count(want.length(), "item"), c.showItems(got))
		return
	}
	first := 0
	for _, item := range want.items {
		before := len(c.mismatches)
		for i := first; i < first+item.times && len(c.mismatches) == before; i++ {
			c.check(fmt.Sprintf("%s[%d]", place, i), item, got[i])
		}
		first += item.times
	}
}

func (c *checker) checkObject(place string, want *expectation, got map[string]any) {
	for _, m := range want.members {
		before := len(c.mismatches)
		c.check(strings.TrimPrefix(place+"."+m.key, "."), m.expectation, got[m.key])
		// A wrong status is shown with the reason beside it, which usually explains it.
		if reason, ok := got["reason"].(string); ok && m.key == "status" && len(c.mismatches) > before {
			c.mismatches[before].Got += " (" + words.OneLine(c.masker.Text(reason)) + ")"
		}
	}
}

func (c *checker) checkMatcher(place string, want *expectation, got any) {
	operands := want.matcher.operands
	switch want.matcher.key {
	case "between":
		low, ordered := compare(operands[0], got)
		high, _ := compare(got, operands[1])
		if !ordered || low > 0 || high > 0 {
			c.report(want.line, place, "between "+c.show(operands[0])+" and "+c.show(operands[1]), c.show(got))
		}
	case "contains":
		if !c.either(got, func(got any) bool {
			text, isText := got.(string)
			return isText && strings.Contains(text, operands[0].(string))
		}) {
			c.report(want.line, place, "text that contains "+c.show(operands[0]), c.show(got))
		}
	case "same":
		c.checkSame(place, want.line, operands[0].(string), got)
	}
}

// checkSame requires that a name always stands for the same value, and that no two names share a value.
func (c *checker) checkSame(place string, line int, name string, got any) {
	first, known := c.named[name]
	if known {
		if !value.Equal(first, got) {
			c.report(line, place, "the same as "+name+", "+c.show(first), c.show(got))
		}
		return
	}
	if got == nil {
		c.report(line, place, "a value for "+name, c.show(got))
		return
	}
	for other, taken := range c.named {
		if value.Equal(taken, got) {
			c.report(line, place, "another value for "+name+" than for "+other, c.show(got))
			return
		}
	}
	c.named[name] = got
}

// either lets an expectation write a secret in a call as it was sent, or as the report shows it.
func (c *checker) either(got any, matches func(any) bool) bool {
	if matches(got) {
		return true
	}
	masked, changed := c.masker.Value(got)
	return changed && matches(masked)
}

func equal(want, got any) bool {
	if order, ordered := compare(want, got); ordered {
		return order == 0
	}
	return value.Equal(want, got)
}
