package workflow

import (
	"bide/internal/base/document"
	"bide/internal/base/expression"
	"bide/internal/core/workflow/summary"
	"bide/internal/core/workflow/syntax"
)

var waitKeys = syntax.Keys{
	{Name: "for", Type: syntax.Duration{}, Help: "Waits that long.", Example: "15m, 3d or 2w", Starter: "1h"},
	{Name: "calendar", Type: NameType, Help: "With for, counts only this calendar's open time.", Label: "Counting only the open time of calendar"},
	{Name: "until", Type: syntax.Text{}, Help: "Waits until a time, such as 2027-12-24T12:00.", Example: "2027-12-24T12:00"},
	{Name: "open", Type: NameType, Help: "Waits until this calendar is open.", Label: "Calendar"},
	{Name: "record", Type: syntax.String{}, Help: "Waits on the record type/id, with date or when.", Example: "contact/${{ trigger.body.id }}"},
	{
		Name: "date", Type: syntax.Text{},
		Help:  "The record's field that holds the time. When it changes, the wait moves.",
		Label: "Field with the date", Example: "renews_on", Hint: "When the field changes, the wait moves.",
	},
	{
		Name: "when", Type: syntax.Condition{},
		Help:  "An expression on record. The wait ends as soon as it holds.",
		Label: "Condition", Example: "record.registered == true",
	},
	{Name: "event", Type: syntax.Text{}, Help: "Waits for the event of this name. The output has data.", Example: "order.paid"},
	{Name: "key", Type: syntax.Text{}, Help: "With event, the key to wait for. Keys compare as text.", Example: "${{ trigger.body.id }}"},
	{
		Name: "callback", Type: syntax.Text{},
		Help:    "Waits for a POST to callback_url(NAME). The output has data and query.",
		Example: "approval", Hint: `An earlier step hands out ${{ callback_url("NAME") }}.`,
	},
	{
		Name: "offset", Type: syntax.String{Examples: []string{"-2h", "3d", "1mo"}},
		Help:    "Moves the time of until or date. Days count from 00:00, or from at.",
		Example: "-2h or 3d",
	},
	{
		Name: "at", Type: syntax.String{Examples: []string{"09:00"}},
		Help:  "With until or date, the time of day.",
		Label: "At the time of day", Example: "09:00",
	},
	{Name: "timezone", Type: syntax.Zone, Help: "With until or date, in place of the workflow's zone.", Label: "Time zone", Example: "The workflow's"},
	{Name: "timeout", Type: syntax.Duration{}, Help: "Bounds a wait for a record, an event or a callback.", Example: "10d"},
	{
		Name: "on_timeout", Type: syntax.Words("fail", "continue"), Default: "fail",
		Help: "fail ends the run as timed_out. continue goes on, with timed_out in the output.",
	},
}

// waitVariants has the keys that each kind of wait takes. The first is its WaitKind.
var waitVariants = []syntax.Variant{
	{Label: "For a length of time", Keys: []string{"for", "calendar"}},
	{Label: "Until a time", Keys: []string{"until", "offset", "at", "timezone"}},
	{Label: "Until a calendar is open", Keys: []string{"open"}},
	{Label: "Until a record's date", Keys: []string{"date", "record", "offset", "at", "timezone", "timeout", "on_timeout"}},
	{Label: "Until a record meets a condition", Keys: []string{"when", "record", "timeout", "on_timeout"}},
	{Label: "For an event", Keys: []string{"event", "key", "timeout", "on_timeout"}},
	{Label: "For a callback", Keys: []string{"callback", "timeout", "on_timeout"}},
}

// waitSubjects are the keys of which a wait has one. A record then needs either date or when.
var waitSubjects = []string{"for", "until", "open", "record", "event", "callback"}

var waitStep = &StepKind{
	Key: syntax.Key{
		Name: "wait", Type: syntax.Mapping{Keys: waitKeys, Question: "Waits", Variants: waitVariants},
		Help:    "Parks the run. It takes one of " + document.Join(waitSubjects, "and") + ".",
		Starter: "for: 1h",
	},
	Card: Card{
		Title: "Wait", Purpose: "For a time, record or event", Family: TimeFamily,
		Icon: "M6 3h12M6 21h12M7 3c0 9 10 9 10 18M17 3c0 9-10 9-10 18", Summary: summarizeWait,
	},
	compile: compileWait,
	output:  waitOutput,
}

var waitSummaries = []struct{ key, words string }{
	{"for", "Wait"},
	{"until", "Wait until"},
	{"open", "Wait until open:"},
	{"date", "Wait for the date"},
	{"when", "Wait until"},
	{"event", "Wait for event"},
	{"callback", "Wait for callback"},
}

func summarizeWait(n document.Node) string {
	for _, form := range waitSummaries {
		if written := n.At(form.key); written.Present() {
			return form.words + " " + summary.Brief(written)
		}
	}
	return "Wait …"
}

func waitOutput(_ *review, step *Step) *expression.Shape {
	output := shapeKeys{"timed_out": expression.BoolShape}
	var holder string
	switch step.Action.(*Wait).Kind {
	case "":
		return nil
	case WaitDate, WaitWhen:
		holder = "record"
	case WaitEvent:
		holder = "data"
	case WaitCallback:
		holder = "data"
		output["query"] = expression.QueryShape
	default:
		return expression.ObjectShape(output)
	}
	output[holder] = nil
	return expression.ObjectShape(output).Advising("what it waited for is in " + holder + ", so try output." + holder + ".%s")
}
