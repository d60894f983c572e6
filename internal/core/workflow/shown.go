package workflow

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"bide/internal/base/document"
	"bide/internal/base/times"
	"bide/internal/core/workflow/syntax"
)

// ShownSettings returns what the document could hold under `settings`, in JSON, with the defaults filled in.
// Durations and times are spelled as the document has them. Null stands for none.
func (w *Workflow) ShownSettings() map[string]any {
	root, _ := document.Stored("", w.Source).Parse(MaxDocumentSize)
	return w.showSettings(root.At("settings"))
}

// SameSettings says whether two workflows have the same settings in force, however they spell them.
func (w *Workflow) SameSettings(other *Workflow) bool {
	return reflect.DeepEqual(w.showSettings(document.Node{}), other.showSettings(document.Node{}))
}

func (w *Workflow) showSettings(written document.Node) map[string]any {
	values := make(map[string]any, len(DeclaredSettings))
	for _, setting := range DeclaredSettings {
		key := setting.KeyFor(w.Trigger)
		values[key.Name] = setting.show(&w.Settings, spelling{key: key, node: written.At(key.Name)})
	}
	return values
}

// spelling is a key, and its value as a document writes it, which may be absent.
type spelling struct {
	key  syntax.Key
	node document.Node
}

func (sp spelling) at(name string) spelling {
	return spelling{key: sp.key.Keys().Named(name), node: sp.node.At(name)}
}

// text returns what is written, or else the standard spelling.
func (sp spelling) text(standard string) string { return cmp.Or(sp.node.Written(), standard) }

// duration spells a default as it is declared: 90m, not 1h30m.
func (sp spelling) duration(d time.Duration) string {
	if fallback, err := times.ParseDuration(sp.key.Default); err == nil && fallback == d {
		return sp.text(sp.key.Default)
	}
	return sp.text(times.FormatDuration(d))
}

// SettingKeyOrder lists the keys of settings and all keys inside them, in the order in which they are best written.
// It is one list for mappings at any depth, so a name that several of them have appears once.
func SettingKeyOrder() []string { return mergeOrder(nil, settingKeys) }

// mergeOrder puts each key that is new to the order right before the key that follows it in its mapping.
func mergeOrder(order []string, keys syntax.Keys) []string {
	place := len(order)
	for _, key := range slices.Backward(keys) {
		if known := slices.Index(order, key.Name); known >= 0 {
			place = known
		} else {
			order = slices.Insert(order, place, key.Name)
		}
	}
	for _, key := range keys {
		order = mergeOrder(order, key.Keys())
	}
	return order
}
