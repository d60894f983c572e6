package workflow

import (
	"slices"
	"time"

	"bide/internal/base/document"
	"bide/internal/core/workflow/syntax"
)

// Setting declares one key of a document's settings. Each is listed in DeclaredSettings.
type Setting struct {
	Key     syntax.Key
	Section *Section
	// OneOf, unless empty, lists keys of the setting's mapping of which it has exactly one.
	OneOf []string
	// RuledOut, unless nil, says why a workflow cannot have the setting on. It returns "" if it can.
	RuledOut func(*Workflow) string

	binding
	// adjust, unless nil, fits the key to the workflow's trigger.
	adjust func(*syntax.Key, Trigger)
	// settle, unless nil, runs once all settings are read, for one that depends on another.
	settle func(reading, *Settings)
}

// Section is a group of settings that the settings page applies and reverts together.
type Section struct{ ID, Title, About string }

// Settings lists those of the section.
func (s *Section) Settings() []*Setting {
	return slices.DeleteFunc(slices.Clone(DeclaredSettings), func(setting *Setting) bool { return setting.Section != s })
}

// KeyFor returns the setting's key, with the bounds and the default that it has beside a trigger.
func (s *Setting) KeyFor(t Trigger) syntax.Key {
	key := s.Key
	if s.adjust != nil {
		s.adjust(&key, t)
	}
	return key
}

// EmptyMeansNone says whether the setting can be an empty mapping, and is then the same as none.
func (s *Setting) EmptyMeansNone() bool {
	optional := syntax.Is[syntax.OrNone](s.Key.Type) && syntax.Is[syntax.Mapping](s.Key.Type)
	return optional && len(s.Key.Keys().Required()) == 0
}

var (
	settingKeys = keysOf(DeclaredSettings)
	// SettingKeys lists the keys of settings.
	SettingKeys = settingKeys.Names()
)

func keysOf(settings []*Setting) syntax.Keys {
	keys := make(syntax.Keys, len(settings))
	for i, setting := range settings {
		keys[i] = setting.Key
	}
	return keys
}

// binding ties a setting to its field in Settings, both ways.
type binding struct {
	// read sets the field, also when the value is absent.
	read func(reading, *Settings)
	// show returns the field as a document could write it, in JSON. Nil stands for none.
	show func(*Settings, spelling) any
}

// reading is one setting of the document that is being compiled.
type reading struct {
	*compiler
	key syntax.Key
	// node is absent also where none is written.
	node document.Node
}

func (c *compiler) settings(n document.Node) Settings {
	f := settingKeys.Read(n)
	var s Settings
	for _, setting := range DeclaredSettings {
		setting.read(c.reading(setting, f), &s)
	}
	for _, setting := range DeclaredSettings {
		if setting.settle != nil {
			setting.settle(c.reading(setting, f), &s)
		}
	}
	return s
}

func (c *compiler) reading(setting *Setting, f syntax.Fields) reading {
	n := f.Get(setting.Key.Name)
	if syntax.Is[syntax.OrNone](setting.Key.Type) && (n.IsNull() || n.Is("none")) {
		n = document.Node{}
	}
	return reading{compiler: c, key: setting.KeyFor(c.workflow.Trigger), node: n}
}

// valueIn binds a Flag or a Number to a field. Its first argument is syntax.Key.Flag or syntax.Key.Number.
func valueIn[T bool | int](read func(syntax.Key, document.Node) T, field func(*Settings) *T) binding {
	return binding{
		read: func(in reading, s *Settings) { *field(s) = read(in.key, in.node) },
		show: func(s *Settings, _ spelling) any { return *field(s) },
	}
}

// wordIn binds a Choice to a field.
func wordIn[T ~string](field func(*Settings) *T) binding {
	return binding{
		read: func(in reading, s *Settings) { *field(s) = T(in.key.Word(in.node)) },
		show: func(s *Settings, _ spelling) any { return string(*field(s)) },
	}
}

// durationIn binds a Duration to a field, in which zero stands for none.
func durationIn(field func(*Settings) *time.Duration) binding {
	return binding{
		read: func(in reading, s *Settings) { *field(s) = in.key.Duration(in.node) },
		show: func(s *Settings, written spelling) any {
			if *field(s) == 0 {
				return nil
			}
			return written.duration(*field(s))
		},
	}
}
