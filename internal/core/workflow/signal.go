package workflow

import (
	"bide/internal/base/document"
	"bide/internal/core/workflow/summary"
	"bide/internal/core/workflow/syntax"
)

var signalKeys = syntax.Keys{
	{Name: "name", Type: syntax.Text{}, Required: true, Help: "The event that the waits name.", Label: "Event", Example: "order.paid"},
	{Name: "key", Type: syntax.Text{}, Help: "The key that the waits name.", Example: "${{ trigger.body.id }}"},
	{Name: "data", Type: syntax.JSON{}, Help: "Any JSON, which the waits get as data."},
}

var signalStep = &StepKind{
	Key: syntax.Key{Name: "signal", Type: syntax.Mapping{Keys: signalKeys}, Help: "Sends an event to the runs that wait for it."},
	Card: Card{
		Title: "Signal", Purpose: "Wake runs that wait", Family: DataFamily,
		Icon: "M5 17h14l-2-3v-4a5 5 0 0 0-10 0v4zM10 20h4", Summary: summary.Naming("Signal", "name"),
	},
	compile: compileSignal,
	output:  fixedOutput(noOutput),
}

// Signal sends an event to the runs that wait for it.
type Signal struct {
	Name, Key *Field[string]
	Data      *Piped
}

func (*Signal) action() {}

func compileSignal(s *scope, n document.Node) Action {
	f := signalKeys.Read(n)
	return &Signal{
		Name: field(s, f.Get("name"), ParseEventName),
		Key:  field(s, f.Get("key"), ParseEventKey),
		Data: s.piped(f.Get("data")),
	}
}
