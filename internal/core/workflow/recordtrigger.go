package workflow

import (
	"bide/internal/base/document"
	"bide/internal/base/expression"
	"bide/internal/core/workflow/summary"
	"bide/internal/core/workflow/syntax"
)

var recordTriggerKeys = syntax.Keys{
	{
		Name: "type", Type: syntax.Text{}, Required: true,
		Help:  "The part of a record's key before the slash.",
		Label: "Type of record", Example: "contact",
	},
	{Name: "fields", Type: syntax.Texts, Help: "The fields whose change counts. The default is any.", Example: "Any field"},
}

var recordTrigger = &TriggerKind{
	Key: syntax.Key{
		Name: "record", Type: syntax.Mapping{Keys: recordTriggerKeys},
		Help: "A record that is created or changes. trigger has key, record and old.",
	},
	Card: Card{
		Title: "Record change", Purpose: "When a record changes", Family: TriggerFamily,
		Icon: recordIcon, Summary: summary.Naming("On a change to a", "type"),
	},
	data:    []triggerField{{"key", expression.TextShape}, {"record", expression.MapShape(nil)}, {"old", expression.MapShape(nil)}},
	compile: compileRecordTrigger,
	is:      func(t Trigger) bool { return t.Record != nil },
}

// RecordTrigger starts a run when a record of Type is created, or one of Fields changes.
type RecordTrigger struct {
	Type string
	// Fields is empty for any field.
	Fields []string
}

func compileRecordTrigger(_ *compiler, n document.Node) Trigger {
	f := recordTriggerKeys.Read(n)
	on := &RecordTrigger{}
	on.Type, _ = document.Parsed(f.Get("type"), ParseRecordType)
	for _, item := range f.Get("fields").OneOrMany() {
		if name, ok := item.Text(); ok {
			on.Fields = append(on.Fields, name)
		}
	}
	return Trigger{Record: on}
}
