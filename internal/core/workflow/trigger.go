package workflow

import (
	"slices"

	"bide/internal/base/document"
	"bide/internal/base/expression"
	"bide/internal/base/pattern"
	"bide/internal/core/workflow/summary"
	"bide/internal/core/workflow/syntax"
)

// Trigger says what starts a run. At most one field is set; with none, runs start only by hand or by a call.
type Trigger struct {
	Webhook  *Webhook
	Event    *pattern.Pattern
	Schedule *Schedule
	Record   *RecordTrigger
}

var manualTrigger = &TriggerKind{
	Key: syntax.Key{Name: "manual", Type: syntax.Mapping{}, Help: "Only by hand, or by a call step. trigger has body."},
	Card: Card{
		Title: "By hand", Purpose: "By hand, or when called", Family: TriggerFamily,
		Icon: "M8 5v14l11-7z", Summary: summary.Saying("Or when a workflow calls it"),
	},
	compile: compileManual,
	is:      func(t Trigger) bool { return t == Trigger{} },
}

func compileManual(_ *compiler, n document.Node) Trigger {
	n.Fields() // to report any key
	return Trigger{}
}

// Kind is the trigger's key in the document.
func (t Trigger) Kind() string { return t.kind().Key.Name }

func (t Trigger) kind() *TriggerKind {
	for _, kind := range TriggerKinds {
		if kind.is(t) {
			return kind
		}
	}
	return manualTrigger
}

// Sync says whether a webhook's caller waits for the run's answer.
func (t Trigger) Sync() bool { return t.Webhook != nil && t.Webhook.Sync }

func (c *compiler) trigger(n document.Node) Trigger {
	if n.IsScalar() && !n.IsNull() {
		text, _ := n.Text()
		n.Errorf(`trigger is %q, but it must be a mapping such as "trigger: {webhook: {}}"`, text)
		return Trigger{}
	}
	f := triggerKindKeys.Read(n)
	name := f.AtMostOne(triggerKindKeys.Names()...)
	if name == "" {
		return Trigger{}
	}
	return TriggerKinds[triggerKindKeys.Index(name)].compile(c, f.Get(name))
}

// bodyField is what a run by hand or by a call is given.
var bodyField = triggerField{name: "body"}

// fieldNames lists what `trigger` can hold.
func (k *TriggerKind) fieldNames() []string {
	var fieldNames []string
	for _, f := range k.data {
		fieldNames = append(fieldNames, f.name)
	}
	if !slices.Contains(fieldNames, bodyField.name) {
		fieldNames = append(fieldNames, bodyField.name)
	}
	return fieldNames
}

// shape is that of `trigger`. It has the fields of the other kinds too, since compiling has reported those already.
func (k *TriggerKind) shape() *expression.Shape {
	fields := shapeKeys{bodyField.name: bodyField.shape}
	for _, kind := range append(slices.Clone(TriggerKinds), k) {
		for _, f := range kind.data {
			fields[f.name] = f.shape
		}
	}
	return expression.ObjectShape(fields)
}
