package service

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"

	"bide/internal/base/document"
	"bide/internal/base/suggest"
	"bide/internal/base/value"
	"bide/internal/core/workflow"
	"bide/internal/seam/store"
)

// maxChanges is more than settings have keys. Each change reads the whole document again.
const maxChanges = 64

// keyOrder is the order in which new keys are written into a document.
var keyOrder = slices.Concat(workflow.SettingKeys, []string{"name", "description", "always", "window", "buffer", "start", "end", "timezone", "repeat"})

// Settings are those in force in one version of a workflow.
type Settings struct {
	Version int
	// Values is what the document could hold under `settings`, with the defaults filled in. Null stands for none.
	Values map[string]any
}

// Settings returns a workflow's current settings.
func (s *Service) Settings(ctx context.Context, name string) (Settings, error) {
	d, err := s.existing(ctx, name)
	if err != nil {
		return Settings{}, err
	}
	return Settings{d.Version, showSettings(d.current)}, nil
}

// ChangeSettings applies a JSON merge patch to the settings in force, by editing the
// document. Null puts a key back to its default. Of the options, Held and IfVersion apply.
func (s *Service) ChangeSettings(ctx context.Context, name string, patch map[string]any, options ApplyOptions) (settings Settings, err error) {
	if err := checkPatch(patch); err != nil {
		return settings, err
	}
	err = retryConflicts(ctx, func() error {
		d, err := s.existing(ctx, name)
		if err != nil {
			return err
		}
		edited, err := patchSettings(d.current, patch)
		if err != nil {
			return err
		}
		applied, err := s.Apply(ctx, edited, ApplyOptions{Held: options.Held, IfVersion: cmp.Or(options.IfVersion, d.Version)})
		if errors.Is(err, ErrStale) && options.IfVersion == 0 {
			return store.ErrConflict
		}
		settings = Settings{applied.Version, showSettings(edited)}
		return err
	})
	return settings, err
}

// ResetSettings puts the keys back to their defaults, or with no keys all.
func (s *Service) ResetSettings(ctx context.Context, name string, keys []string, options ApplyOptions) (Settings, error) {
	if len(keys) == 0 {
		keys = workflow.SettingKeys
	}
	patch := map[string]any{}
	for _, key := range keys {
		patch[key] = nil
	}
	return s.ChangeSettings(ctx, name, patch, options)
}

func checkPatch(patch map[string]any) error {
	for _, key := range slices.Sorted(maps.Keys(patch)) {
		if slices.Contains(workflow.SettingKeys, key) {
			continue
		}
		if nearest, ok := suggest.Nearest(key, workflow.SettingKeys); ok {
			return errorf(ErrInvalid, "unknown setting %.80q; did you mean %q?", key, nearest)
		}
		return errorf(ErrInvalid, "unknown setting %.80q; the settings are %s", key, document.Join(workflow.SettingKeys, "and"))
	}
	if size, err := value.Size(patch); err != nil || size > workflow.MaxDocumentSize {
		return errorf(ErrTooLarge, "the settings are larger than a document's limit of %d KB", workflow.MaxDocumentSize>>10)
	}
	return nil
}

// patchSettings writes only what differs from the settings in force, so that a default stays a default.
func patchSettings(old *workflow.Workflow, patch map[string]any) (*workflow.Workflow, error) {
	patch = withOneForm(patch)
	w, resets := old, false
	// The second pass is for a default that the first has moved: that of resume follows logs.
	for range 2 {
		changes := differences([]string{"settings"}, showSettings(w), patch)
		if len(changes) > maxChanges {
			return nil, errorf(ErrInvalid, "the patch has more keys than there are settings")
		}
		source, err := document.Edit(w.Source, keyOrder, changes...)
		if err == nil && source != w.Source {
			source, err = withoutEmptySettings(source)
			resets = resets || slices.ContainsFunc(changes, func(c document.Change) bool { return c.Value == nil })
		}
		if err != nil {
			return nil, errorf(ErrInvalid, "%v", err)
		}
		if source == w.Source {
			break
		}
		if w, err = compileEdited(old.Source, source); err != nil {
			return nil, err
		}
	}
	// Another spelling of the same value is no change.
	if !resets && reflect.DeepEqual(spelling{}.settings(old), spelling{}.settings(w)) {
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

// withOneForm makes a patch that gives a delayed start one form remove the other.
func withOneForm(patch map[string]any) map[string]any {
	delay, _ := patch["delayed_start"].(map[string]any)
	others := slices.DeleteFunc(slices.Clone(workflow.DelayForms), func(form string) bool { return delay[form] != nil })
	if len(others) != len(workflow.DelayForms)-1 {
		return patch
	}
	patch, delay = maps.Clone(patch), maps.Clone(delay)
	for _, form := range others {
		delay[form] = nil // absent becomes null
	}
	patch["delayed_start"] = delay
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
			changes = append(changes, document.Change{Path: path, Value: merge(nil, inner)})
		case !value.Equal(current[key], patch[key]):
			changes = append(changes, document.Change{Path: path, Value: patch[key]})
		}
	}
	return changes
}

// withoutEmptySettings removes the mappings that resets have left empty. An empty retry stays, since it means {count, interval}.
func withoutEmptySettings(source string) (_ string, err error) {
	for _, path := range [][]string{{"settings", "notify"}, {"settings"}} {
		if n := written(source).at(path...); err == nil && n.IsMapping() && len(n.Pairs()) == 0 {
			source, err = document.Edit(source, nil, document.Change{Path: path})
		}
	}
	return source, err
}
