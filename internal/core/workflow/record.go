package workflow

import (
	"bide/internal/base/document"
	"bide/internal/base/expression"
	"bide/internal/core/workflow/summary"
	"bide/internal/core/workflow/syntax"
)

var recordKeys = syntax.Keys{
	{Name: "key", Type: syntax.String{}, Required: true, Help: "type/id", Label: "Record", Example: "contact/${{ trigger.body.id }}"},
	{
		Name: "set", Type: syntax.Values,
		Help:  "Fields to merge in; null removes one. Without set the step only reads.",
		Label: "Fields to set", Example: "status: paid", Hint: "Without any, the step reads the record.",
	},
}

var recordStep = &StepKind{
	Key:     syntax.Key{Name: "record", Type: syntax.Mapping{Keys: recordKeys}, Help: "Reads or changes a record, which is its output."},
	Card:    Card{Title: "Record", Purpose: "Read or change a record", Family: DataFamily, Icon: recordIcon, Summary: summarizeRecord},
	compile: compileRecord,
	output:  fixedOutput(expression.MapShape(nil)),
}

func summarizeRecord(n document.Node) string {
	if n.At("set").Present() {
		return "Update " + summary.Brief(n.At("key"))
	}
	return "Read " + summary.Brief(n.At("key"))
}

// Record reads a record or, with Set, merges fields into it.
type Record struct {
	Key *Field[RecordKey]
	Set *Piped
	// Reads lists what Set reads of earlier record steps.
	Reads []RecordRead
}

// RecordRead is a field of the record that a step gave. An empty Path stands for the whole.
type RecordRead struct {
	Step *Step
	Path []string
}

func (*Record) action() {}

func compileRecord(s *scope, n document.Node) Action {
	f := recordKeys.Read(n)
	record := &Record{Key: field(s, f.Get("key"), ParseRecordKey)}
	inSet := *s
	inSet.setOf = record
	inSet.inPatch = true
	record.Set = inSet.pipedObject(f.Get("set"))
	return record
}
