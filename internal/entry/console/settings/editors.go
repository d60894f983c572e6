package settings

import (
	"fmt"
	"strconv"
	"time"

	"github.com/a-h/templ"

	"bide/internal/core/workflow"
	"bide/internal/core/workflow/syntax"
)

// field is a declared key at its place in the tab's form.
type field struct {
	syntax.Key
	// path names the field in the form: "throttle.per".
	path string
}

func (f field) at(name string) field {
	return field{Key: f.Keys().Named(name), path: f.path + "." + name}
}

// inner lists the fields of the keys inside this one.
func (f field) inner() []field {
	var fields []field
	for _, name := range f.Keys().Names() {
		fields = append(fields, f.at(name))
	}
	return fields
}

func (f field) options() syntax.Choice {
	choice, _ := syntax.As[syntax.Choice](f.Type)
	return choice
}

// editor is how the tab shows and changes one setting.
type editor struct {
	draw func(*tab, field) templ.Component
	// fill, unless nil, sets those of its fields that are not simply a value of the setting.
	fill func(form, *workflow.Workflow)
	// patch returns the setting's entry in a merge patch, or false if the setting is to stay as it is.
	patch func(sent form, t *tab, f field) (any, bool)
	// arrangement says how it stands beside its neighbours.
	arrangement arrangement
}

// arrangement is how neighbouring editors that have the same one are put together.
type arrangement int

const (
	apart arrangement = iota
	sideBySide
	listed
)

// ownEditors has the settings that need more than their type suggests.
var ownEditors = map[string]editor{
	"retry":         {draw: retryFields, fill: fillRetry, patch: patchRetry},
	"manual_retry":  {draw: manualRetryFields, fill: fillManualRetry, patch: patchManualRetry},
	"restart":       {draw: restartField, patch: patchValue},
	"notify":        {draw: notifyFields, patch: patchNotify},
	"delayed_start": {draw: delayFields, fill: fillDelay, patch: patchDelay},
}

func editorOf(key syntax.Key) editor {
	if own, has := ownEditors[key.Name]; has {
		return own
	}
	switch {
	case syntax.Is[syntax.Mapping](key.Type):
		return editor{draw: optionalGroup, patch: patchGroup, arrangement: listed}
	case syntax.Is[syntax.Choice](key.Type):
		return editor{draw: radios, patch: patchValue}
	case syntax.Is[syntax.Flag](key.Type):
		return editor{draw: toggle, patch: patchValue, arrangement: listed}
	}
	return editor{draw: input, patch: patchValue, arrangement: sideBySide}
}

// patchValue is for a setting that is one field. A browser does not send a disabled one, which so stays as it is.
func patchValue(sent form, _ *tab, f field) (any, bool) {
	return sent.value(f), sent.has(f.path)
}

// patchGroup is for a mapping that a toggle turns on and off.
func patchGroup(sent form, _ *tab, f field) (any, bool) {
	if sent.text(f.path) != "true" {
		return nil, true
	}
	return sent.values(f), true
}

// retryPeriods are those that have a radio of their own.
var retryPeriods = map[time.Duration]string{24 * time.Hour: "24h", 15 * time.Minute: "15m"}

// These fields show beside the radio that stands for any other duration. They are no keys of the document.
var (
	otherRetryPeriod = field{Key: syntax.Key{Name: "period", Type: syntax.Duration{Span: workflow.RetryPeriodSpan}}, path: "retry.period"}
	manualRetryLimit = field{Key: syntax.Key{Name: "within", Type: syntax.Duration{}, Label: "For how long"}, path: "manual_retry.within"}
)

func fillRetry(f form, w *workflow.Workflow) {
	f.set(otherRetryPeriod.path, "1h")
	retry := w.Settings.Retry
	switch {
	case retry.Count > 0:
		f.set("retry", "count")
	case retryPeriods[retry.Period] != "":
		f.set("retry", retryPeriods[retry.Period])
	case retry.Period > 0:
		f.set(otherRetryPeriod.path, f.text("retry"))
		f.set("retry", "period")
	}
}

func patchRetry(sent form, t *tab, f field) (any, bool) {
	switch sent.text(f.path) {
	case "period":
		return sent.text(otherRetryPeriod.path), true
	case "count":
		return sent.values(f), true
	}
	return patchValue(sent, t, f)
}

func fillManualRetry(f form, w *workflow.Workflow) {
	f.set(manualRetryLimit.path, "7d")
	if w.Settings.ManualRetry.Within > 0 {
		f.set(manualRetryLimit.path, f.text("manual_retry"))
		f.set("manual_retry", "within")
	}
}

func patchManualRetry(sent form, t *tab, f field) (any, bool) {
	if sent.text(f.path) == "within" {
		return sent.text(manualRetryLimit.path), true
	}
	return patchValue(sent, t, f)
}

func restartOptions() syntax.Choice {
	options := syntax.Choice{{Word: "false", Label: "Never"}, {Word: "true", Label: "Once"}}
	for count := 2; count <= workflow.MaxRestarts; count++ {
		options = append(options, syntax.Option{Word: strconv.Itoa(count), Label: fmt.Sprintf("Up to %d times", count)})
	}
	return options
}

func patchNotify(sent form, t *tab, f field) (any, bool) {
	lists := map[string]any{}
	for _, occasion := range workflow.Occasions {
		var list []any
		for _, r := range sent.recipients(f.at(occasion.Key()).path) {
			list = append(list, map[string]any{r.channel: r.address})
		}
		if len(list) > 0 {
			lists[occasion.Key()] = list
		} else if len(t.Compiled.Settings.Notify[occasion]) > 0 {
			lists[occasion.Key()] = nil
		}
	}
	return lists, true
}
