package workflow_test

import (
	"slices"
	"strings"
	"testing"

	"bide/internal/core/workflow"
	"bide/internal/core/workflow/syntax"
)

// eachKey visits the keys and all those inside them, with their paths.
func eachKey(prefix string, keys syntax.Keys, visit func(path string, key syntax.Key)) {
	for _, key := range keys {
		visit(prefix+key.Name, key)
		eachKey(prefix+key.Name+".", key.Keys(), visit)
		if list, isList := key.Type.(syntax.List); isList {
			eachKey(prefix+key.Name+"[].", syntax.Key{Type: list.Of}.Keys(), visit)
		}
	}
}

func TestEveryDeclaredKeyIsCompleteAndUnique(t *testing.T) {
	seen := map[string]bool{}
	check := func(path string, key syntax.Key) {
		if key.Name == "" || key.Type == nil || key.Help == "" || key.Required && key.Default != "" || seen[path] {
			t.Errorf("%s is declared twice, or lacks a name, a type or help, or is both required and has a default", path)
		}
		seen[path] = true
		if choice, isChoice := key.Type.(syntax.Choice); isChoice && key.Default != "" && !slices.Contains(choice.Words(), key.Default) {
			t.Errorf("the default of %s is none of its words", path)
		}
		mapping, _ := key.Type.(syntax.Mapping)
		for _, variant := range mapping.Variants {
			for _, name := range variant.Keys {
				if !slices.Contains(mapping.Keys.Names(), name) {
					t.Errorf("a variant of %s has the undeclared key %s", path, name)
				}
			}
		}
	}
	eachKey("", workflow.DocumentKeys, check)
	eachKey("step.", workflow.StepKeys, check)
}

func TestEveryKindHasAWholeCardAndAStarterWithOnlyItsOwnKeys(t *testing.T) {
	check := func(key syntax.Key, card workflow.Card, before, indent string) {
		if card.Title == "" || card.Purpose == "" || card.Family == "" || card.Icon == "" || card.Summary == nil {
			t.Errorf("the card of %s lacks a part: %+v", key.Name, card)
		}
		source := before + key.Name + ":" + strings.ReplaceAll("\n"+key.StarterYAML(), "\n", "\n"+indent)
		if got := problems(t, source); strings.Contains(got, "unknown key") || strings.Contains(got, "invalid YAML") {
			t.Errorf("%s\ngives %s", source, got)
		}
	}
	for _, kind := range workflow.StepKinds {
		check(kind.Key, kind.Card, "name: w\nsteps:\n- id: a\n  ", "    ")
	}
	for _, kind := range workflow.TriggerKinds {
		check(kind.Key, kind.Card, "name: w\n"+oneStep+"trigger:\n  ", "    ")
	}
}

func TestASettingThatIsWrittenAsItsDeclaredDefaultChangesNothing(t *testing.T) {
	for _, trigger := range []string{"manual: {}", "webhook: {sync: true}"} {
		source := "name: w\n" + oneStep + "trigger: {" + trigger + "}\n"
		plain := compile(t, source)
		for _, setting := range workflow.DeclaredSettings {
			key := setting.KeyFor(plain.Trigger)
			written := key.Default
			if syntax.Is[syntax.OrNone](key.Type) {
				written = "none"
			}
			if written != "" && !compile(t, source+"settings: {"+key.Name+": "+written+"}").SameSettings(plain) {
				t.Errorf("with %s, %s: %s is not the default", trigger, key.Name, written)
			}
		}
	}
}

func TestEverySettingIsInASectionOfThePage(t *testing.T) {
	for _, setting := range workflow.DeclaredSettings {
		if !slices.Contains(workflow.Sections, setting.Section) {
			t.Errorf("%s is in no section", setting.Key.Name)
		}
	}
}

func TestSettingsAreTheSameOnlyIfTheyDifferInSpellingAlone(t *testing.T) {
	with := func(settings string) *workflow.Workflow {
		return compile(t, "name: w\n"+oneStep+"settings: {"+settings+"}")
	}
	for _, c := range []struct {
		one, other string
		same       bool
	}{
		{"max_wait: 1d", "max_wait: 24 hours", true},
		{"max_runtime: 1h30m", "", true},
		{"throttle: {limit: 1, per: 60s}", "throttle: {limit: 1, per: 1m}", true},
		{"max_wait: 1d", "max_wait: 2d", false},
		{"concurrency: {limit: 1, key: trigger.body.a}", "concurrency: {limit: 1, key: trigger.body.b}", false},
		{"throttle: {limit: 1, per: 1m}", "throttle: {limit: 1, per: 1m, key: trigger.body.a}", false},
		{"debounce: {for: 1m}", "debounce: {for: 1m, key: trigger.body.a}", false},
	} {
		if got := with(c.one).SameSettings(with(c.other)); got != c.same {
			t.Errorf("{%s} and {%s}: got %v", c.one, c.other, got)
		}
	}
}
