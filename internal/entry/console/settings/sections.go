package settings

import "bide/internal/core/workflow"

// row is one setting as the tab shows it.
type row struct {
	editor
	field field
	// ruledOut says that the workflow cannot have the setting on. The field's hint then says why.
	ruledOut bool
}

func rowOf(setting *workflow.Setting, w *workflow.Workflow) row {
	key := setting.KeyFor(w.Trigger)
	r := row{editor: editorOf(key), field: field{Key: key, path: key.Name}}
	if setting.RuledOut == nil {
		return r
	}
	if why := setting.RuledOut(w); why != "" {
		r.ruledOut = true
		r.field.Hint = why
	}
	return r
}

// blocks returns a section's settings, with the neighbours that have the same arrangement together.
func (t *tab) blocks(section *workflow.Section) [][]row {
	var blocks [][]row
	for _, setting := range section.Settings() {
		r := rowOf(setting, t.Compiled)
		if last := len(blocks) - 1; last >= 0 && r.arrangement != apart && blocks[last][0].arrangement == r.arrangement {
			blocks[last] = append(blocks[last], r)
		} else {
			blocks = append(blocks, []row{r})
		}
	}
	return blocks
}

// patchOf turns what was sent for a section into a merge patch of the settings.
func (t *tab) patchOf(section *workflow.Section, sent form) map[string]any {
	patch := map[string]any{}
	for _, setting := range section.Settings() {
		r := rowOf(setting, t.Compiled)
		if v, changes := r.patch(sent, t, r.field); changes {
			patch[setting.Key.Name] = v
		}
	}
	return patch
}

func keysOf(section *workflow.Section) []string {
	var keys []string
	for _, setting := range section.Settings() {
		keys = append(keys, setting.Key.Name)
	}
	return keys
}
