package settings

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"bide/internal/core/workflow"
	"bide/internal/core/workflow/syntax"
)

// form holds the tab's fields. Most are named by their setting's path: "throttle.per".
type form url.Values

func (f form) text(name string) string { return strings.TrimSpace(url.Values(f).Get(name)) }

func (f form) set(name, text string) { f[name] = []string{text} }

func (f form) has(name string) bool { return len(f[name]) > 0 }

// value returns a field for a patch, in which an empty one means the default.
// Text that should be a number or a switch, and is not, is passed on for validation to name.
func (f form) value(of field) any {
	text := f.text(of.path)
	if text == "" {
		return nil
	}
	if number, err := strconv.Atoi(text); err == nil && syntax.Is[syntax.Number](of.Type) {
		return number
	}
	if (text == "true" || text == "false") && syntax.Is[syntax.Flag](of.Type) {
		return text == "true"
	}
	return text
}

// values is value for each key inside a field.
func (f form) values(of field) map[string]any {
	values := map[string]any{}
	for _, inner := range of.inner() {
		values[inner.Name] = f.value(inner)
	}
	return values
}

// formOf fills the fields from the settings in force. Those of options that are not chosen get a suggestion.
func formOf(w *workflow.Workflow) form {
	f := form{}
	values := w.ShownSettings()
	for _, setting := range workflow.DeclaredSettings {
		r := rowOf(setting, w)
		f.suggest(r.field)
		f.flatten(r.field.path, values[r.field.Name])
		if r.fill != nil {
			r.fill(f, w)
		}
	}
	return f
}

// suggest fills the fields inside one with what they begin as.
func (f form) suggest(outer field) {
	for _, inner := range outer.inner() {
		if suggestion := cmp.Or(inner.Starter, inner.Default); suggestion != "" {
			f.set(inner.path, suggestion)
		}
		f.suggest(inner)
	}
}

// flatten gives each scalar inside a value a field. A mapping turns its own toggle on, and a list is one of recipients.
func (f form) flatten(name string, v any) {
	switch v := v.(type) {
	case nil:
	case map[string]any:
		f.set(name, "true")
		for key, inner := range v {
			f.flatten(name+"."+key, inner)
		}
	case []any:
		for _, item := range v {
			recipient, _ := item.(map[string]any)
			for channel, address := range recipient {
				f[name+".channel"] = append(f[name+".channel"], channel)
				f[name+".address"] = append(f[name+".address"], fmt.Sprint(address))
			}
		}
	default:
		f.set(name, fmt.Sprint(v))
	}
}

type recipient struct{ channel, address string }

// recipients returns the rows of a notify list that have an address.
func (f form) recipients(name string) (recipients []recipient) {
	channels := f[name+".channel"]
	for i, address := range f[name+".address"] {
		address = strings.TrimSpace(address)
		if address != "" && i < len(channels) && slices.Contains(workflow.Channels, channels[i]) {
			recipients = append(recipients, recipient{channels[i], address})
		}
	}
	return recipients
}
