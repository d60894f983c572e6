package draft

import (
	"cmp"
	"slices"

	"bide/internal/core/workflow"
	"bide/internal/core/workflow/syntax"
	"bide/internal/entry/console/canvas/outline"
)

// Spec describes a field.
type Spec struct {
	// Key is the field's path from its step, or for the trigger from the document's root, with dots.
	Key     string
	Label   string
	Control syntax.Control
	// Example stands in a field while it is empty. For a dropdown it names what holds then.
	Example string
	// Hint stands below the field, and Help shows when the pointer rests on its label.
	Hint, Help string
	Options    []string
	// Kept leaves the key in the document when the field is emptied, since it says what the step is.
	Kept bool
}

// Variant is one of the forms that a step or the trigger can take. It is in force if its first key is written.
type Variant struct {
	Label string
	Keys  []string
	// starter is the YAML that the first key begins with.
	starter string
}

// layout is a form without values, as the declarations in package workflow give it.
type layout struct {
	// head comes before the choice between variants, and more is folded away at the end.
	head, fields, more []Spec
	// question is the label of the choice between variants.
	question string
	variants []Variant
}

// stepLayout has only the fields that all steps share, if the kind is nil.
func stepLayout(kind *workflow.StepKind) layout {
	l := layout{head: headSpecs(syntax.Keys{workflow.IDKey}), more: specsOf("", workflow.CommonStepKeys...)}
	if kind == nil {
		return l
	}
	if kind.IsTask() {
		l.more = append(l.more, specsOf("", workflow.TaskStepKeys...)...)
	}
	l.fields = specsOf("", kind.Key)

	mapping, _ := kind.Key.Type.(syntax.Mapping)
	l.question = mapping.Question
	for _, declared := range mapping.Variants {
		variant := Variant{Label: declared.Label, starter: mapping.Keys.Named(declared.Keys[0]).StarterYAML()}
		for _, name := range declared.Keys {
			variant.Keys = append(variant.Keys, kind.Key.Name+"."+name)
		}
		l.variants = append(l.variants, variant)
	}
	for i, spec := range l.fields {
		namesVariant := slices.ContainsFunc(l.variants, func(v Variant) bool { return v.Keys[0] == spec.Key })
		l.fields[i].Kept = namesVariant || spec.Key == kind.Key.Name
	}
	return l
}

// triggerFormKeys are the keys of a document that the trigger's form has: all that stand before the steps.
var triggerFormKeys = workflow.DocumentKeys[:workflow.DocumentKeys.Index(outline.StepsKey)]

// triggerLayout has a variant for each kind of trigger.
func triggerLayout() layout {
	at := triggerFormKeys.Index(outline.TriggerKey)
	l := layout{
		head:     headSpecs(triggerFormKeys[:at]),
		fields:   specsOf("", triggerFormKeys[at:]...),
		question: triggerFormKeys[at].Label,
	}
	// A form's first variant is in force while none is written, so the default kind goes first.
	last := len(workflow.TriggerKinds) - 1
	for _, kind := range slices.Concat(workflow.TriggerKinds[last:], workflow.TriggerKinds[:last]) {
		const prefix = outline.TriggerKey + "."
		variant := Variant{Label: kind.Card.Purpose, Keys: []string{prefix + kind.Key.Name}, starter: kind.Key.StarterYAML()}
		for _, spec := range specsOf(prefix, kind.Key) {
			variant.Keys = append(variant.Keys, spec.Key)
		}
		l.variants = append(l.variants, variant)
	}
	return l
}

// headSpecs keeps what is required, which is what names the step or the workflow.
func headSpecs(keys syntax.Keys) []Spec {
	var specs []Spec
	for _, key := range keys {
		spec := specOf("", key)
		spec.Kept = key.Required
		specs = append(specs, spec)
	}
	return specs
}

// specsOf returns the fields of the keys, and of those inside them. Steps have no field, since they are drawn.
func specsOf(prefix string, keys ...syntax.Key) []Spec {
	var specs []Spec
	for _, key := range keys {
		inside := prefix + key.Name + "."
		if mapping, isMapping := key.Type.(syntax.Mapping); isMapping {
			specs = append(specs, specsOf(inside, mapping.Keys...)...)
			continue
		}
		if syntax.HoldsSteps(key.Type) {
			continue
		}
		specs = append(specs, specOf(prefix, key))
		// A mapping may be another way to write the value. Its defaults do not hold until it is used, so they are not shown.
		for _, inner := range key.Keys() {
			inner.Default = ""
			specs = append(specs, specsOf(inside, inner)...)
		}
	}
	return specs
}

func specOf(prefix string, key syntax.Key) Spec {
	spec := Spec{
		Key:     prefix + key.Name,
		Label:   key.FieldLabel(),
		Control: key.FieldControl(),
		Example: cmp.Or(key.Example, key.Default),
		Hint:    key.BoundedHint(),
		Help:    key.Description(),
	}
	if spec.Control != syntax.Dropdown {
		return spec
	}
	spec.Example = cmp.Or(spec.Example, "none")
	if choice, isChoice := syntax.As[syntax.Choice](key.Type); isChoice {
		spec.Options = choice.Words()
	} else {
		spec.Options = []string{"true", "false"}
	}
	return spec
}

func (s Spec) holdsYAML() bool { return s.Control == syntax.YAML || s.Control == syntax.ShortYAML }
