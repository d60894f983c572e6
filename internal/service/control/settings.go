package control

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/base/document"
	"bide/internal/base/suggest"
	"bide/internal/base/value"
	"bide/internal/core/workflow"
	"bide/internal/seam/store"
	"bide/internal/service/txn"
)

// maxChanges is more than settings have keys. Each change reads the whole document again.
const maxChanges = 64

// keyOrder is the order in which new keys are written into a document.
var keyOrder = workflow.SettingKeyOrder()

// Settings reads and changes a workflow's settings, by editing its document.
type Settings struct{ Workflows Workflows }

// Get returns a workflow's current settings.
func (s Settings) Get(ctx context.Context, name string) (apitypes.Settings, error) {
	d, err := s.Workflows.Catalog.Workflows.Existing(ctx, name)
	if err != nil {
		return apitypes.Settings{}, err
	}
	return apitypes.Settings{Version: d.Version, Values: d.Current.ShownSettings()}, nil
}

// Change applies a JSON merge patch to the settings in force, by editing the
// document. Null puts a key back to its default. Of the options, Held and IfVersion apply.
func (s Settings) Change(ctx context.Context, name string, patch map[string]any, options apitypes.ApplyOptions) (settings apitypes.Settings, err error) {
	if err := checkPatch(patch); err != nil {
		return settings, err
	}
	err = txn.RetryConflicts(ctx, func() error {
		d, err := s.Workflows.Catalog.Workflows.Existing(ctx, name)
		if err != nil {
			return err
		}
		edited, err := patchSettings(d.Current, patch)
		if err != nil {
			return err
		}
		applied, err := s.Workflows.Apply(ctx, edited, apitypes.ApplyOptions{Held: options.Held, IfVersion: cmp.Or(options.IfVersion, d.Version)})
		if errors.Is(err, refuse.ErrStale) && options.IfVersion == 0 {
			return store.ErrConflict
		}
		settings = apitypes.Settings{Version: applied.Version, Values: edited.ShownSettings()}
		return err
	})
	return settings, err
}

// Reset puts the keys back to their defaults, or with no keys all.
func (s Settings) Reset(ctx context.Context, name string, keys []string, options apitypes.ApplyOptions) (apitypes.Settings, error) {
	if len(keys) == 0 {
		keys = workflow.SettingKeys
	}
	patch := map[string]any{}
	for _, key := range keys {
		patch[key] = nil
	}
	return s.Change(ctx, name, patch, options)
}

func checkPatch(patch map[string]any) error {
	for _, key := range slices.Sorted(maps.Keys(patch)) {
		if slices.Contains(workflow.SettingKeys, key) {
			continue
		}
		if nearest, ok := suggest.Nearest(key, workflow.SettingKeys); ok {
			return refuse.Errorf(refuse.ErrInvalid, "unknown setting %.80q; did you mean %q?", key, nearest)
		}
		return refuse.Errorf(refuse.ErrInvalid, "unknown setting %.80q; the settings are %s", key, document.Join(workflow.SettingKeys, "and"))
	}
	if size, err := value.Size(patch); err != nil || size > workflow.MaxDocumentSize {
		return refuse.Errorf(refuse.ErrTooLarge, "the settings are larger than a document's limit of %d KB", workflow.MaxDocumentSize>>10)
	}
	return nil
}

// patchSettings writes only what differs from the settings in force, so that a default stays a default.
func patchSettings(old *workflow.Workflow, patch map[string]any) (*workflow.Workflow, error) {
	patch = withOneFormEach(patch)
	w, resets := old, false
	// The second pass is for a default that the first has moved: that of resume follows logs.
	for range 2 {
		changes := differences([]string{"settings"}, w.ShownSettings(), patch)
		if len(changes) > maxChanges {
			return nil, refuse.Errorf(refuse.ErrInvalid, "the patch has more keys than there are settings")
		}
		source, err := document.Edit(w.Source, keyOrder, changes...)
		if err == nil && source != w.Source {
			source, err = withoutEmptySettings(source)
			resets = resets || slices.ContainsFunc(changes, func(c document.Change) bool { return c.Value == nil })
		}
		if err != nil {
			return nil, refuse.Errorf(refuse.ErrInvalid, "%v", err)
		}
		if source == w.Source {
			break
		}
		if w, err = compileEdited(old.Source, source); err != nil {
			return nil, err
		}
	}
	// Another spelling of the same value is no change.
	if !resets && old.SameSettings(w) {
		return old, nil
	}
	return w, nil
}

// compileEdited refuses only the slips that an edit has added, so that those of the stored text block no setting.
func compileEdited(before, after string) (*workflow.Workflow, error) {
	w, problems := workflow.CompileNew(document.Stored("", after))
	if problems.Err() == nil {
		return w, nil
	}
	_, earlier := workflow.CompileNew(document.Stored("", before))
	known := map[string]bool{}
	for _, p := range earlier {
		known[p.Message] = p.Slip
	}
	added := slices.DeleteFunc(problems, func(p document.Problem) bool { return known[p.Message] })
	return w, added.Err()
}

// withOneFormEach makes a patch that gives a setting one of its forms remove the others: a window takes the place of always.
func withOneFormEach(patch map[string]any) map[string]any {
	patch = maps.Clone(patch)
	for _, setting := range workflow.DeclaredSettings {
		given, _ := patch[setting.Key.Name].(map[string]any)
		others := slices.DeleteFunc(slices.Clone(setting.OneOf), func(form string) bool { return given[form] != nil })
		if len(others) != len(setting.OneOf)-1 {
			continue
		}
		given = maps.Clone(given)
		for _, form := range others {
			given[form] = nil // absent becomes null
		}
		patch[setting.Key.Name] = given
	}
	return patch
}

func differences(path []string, current, patch map[string]any) (changes []document.Change) {
	for _, key := range document.Ordered(patch, keyOrder) {
		path := append(slices.Clip(path), key)
		inner, isObject := patch[key].(map[string]any)
		switch was, wasObject := current[key].(map[string]any); {
		case isObject && wasObject:
			changes = append(changes, differences(path, was, inner)...)
		case isObject:
			changes = append(changes, document.Change{Path: path, Value: value.MergePatch(nil, inner)})
		case !value.Equal(current[key], patch[key]):
			changes = append(changes, document.Change{Path: path, Value: patch[key]})
		}
	}
	return changes
}

// withoutEmptySettings removes the mappings that resets have left empty, where that is the same as none.
// So an empty retry stays, since it means {count, interval}.
func withoutEmptySettings(source string) (string, error) {
	var err error
	for _, setting := range workflow.DeclaredSettings {
		if !setting.EmptyMeansNone() {
			continue
		}
		if source, err = withoutEmptyMapping(source, document.Path{"settings", setting.Key.Name}); err != nil {
			return "", err
		}
	}
	return withoutEmptyMapping(source, document.Path{"settings"})
}

func withoutEmptyMapping(source string, path document.Path) (string, error) {
	root, _ := document.Stored("", source).Parse(workflow.MaxDocumentSize)
	if n := root.At(path...); !n.IsMapping() || len(n.Pairs()) > 0 {
		return source, nil
	}
	return document.Edit(source, nil, document.Change{Path: path})
}
