package offline

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"bide/internal/base/words"
	"bide/internal/entry/cli/command"
	"bide/internal/entry/cli/screen"
	"bide/internal/entry/cli/source"
	"bide/internal/entry/scenario"
)

// scenarioCommands is `bide simulate` and `bide test`.
type scenarioCommands struct{ screen *screen.Screen }

func addNameFlag(cmd *cobra.Command, part *string) *cobra.Command {
	cmd.Flags().StringVar(part, "name", "", "play only the scenarios with this `text` in their names")
	return cmd
}

// loadScenarios returns those of a file whose names hold the part, in any letter case.
func loadScenarios(path, part string) ([]*scenario.Scenario, error) {
	all, err := scenario.Load(path)
	return slices.DeleteFunc(all, func(s *scenario.Scenario) bool {
		return !strings.Contains(strings.ToLower(s.Name), strings.ToLower(part))
	}), err
}

func errNoneNamed(part string) error { return fmt.Errorf("no scenario has %q in its name", part) }

func (g scenarioCommands) simulate() *cobra.Command {
	var part string
	return addNameFlag(command.New("simulate SCENARIO", "Play a scenario on a virtual clock, and print what happened and when", `
  bide simulate order.test.yaml
  bide simulate order.test.yaml --name retried --json`, func(ctx context.Context, args []string) error {
		scenarios, err := loadScenarios(args[0], part)
		if err != nil {
			return err
		}
		if len(scenarios) == 0 {
			return errNoneNamed(part)
		}
		for i, s := range scenarios {
			if i > 0 {
				g.screen.Out.Linef("")
			}
			if err := g.play(ctx, s); err != nil {
				return err
			}
		}
		return nil
	}), &part)
}

func (g scenarioCommands) play(ctx context.Context, s *scenario.Scenario) error {
	report, err := s.Play(ctx)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", s.Name, err)
	case g.screen.JSON:
		return g.screen.Out.JSON(report)
	}
	return report.WriteTimeline(g.screen.Out)
}

// verdict is how one scenario went, or why its file could not be played.
type verdict struct {
	File       string              `json:"file"`
	Name       string              `json:"name,omitempty"`
	Passed     bool                `json:"passed"`
	Error      string              `json:"error,omitempty"`
	Mismatches []scenario.Mismatch `json:"mismatches,omitempty"`
}

type tally struct {
	Passed    int       `json:"passed"`
	Failed    int       `json:"failed"`
	Scenarios []verdict `json:"scenarios"`
}

func (g scenarioCommands) test() *cobra.Command {
	var part string
	return addNameFlag(command.New("test PATH...", "Play every scenario in each *.test.yaml there, and check what it expects", `
  bide test workflows/
  bide test order.test.yaml --name retried`, func(ctx context.Context, paths []string) error {
		files, err := source.Scenarios(paths)
		if err != nil {
			return err
		}
		var t tally
		for _, file := range files {
			scenarios, err := loadScenarios(file, part)
			if err != nil {
				g.count(&t, verdict{File: file, Error: err.Error()})
				continue
			}
			for _, s := range scenarios {
				g.count(&t, judge(ctx, file, s))
			}
		}
		if len(t.Scenarios) == 0 {
			return errNoneNamed(part)
		}
		if err := g.screen.Say(t, "%d passed, %d failed", t.Passed, t.Failed); err != nil {
			return err
		}
		if t.Failed > 0 {
			return command.ErrReported
		}
		return nil
	}), &part)
}

func judge(ctx context.Context, file string, s *scenario.Scenario) verdict {
	report, err := s.Play(ctx)
	if err != nil {
		return verdict{File: file, Name: s.Name, Error: err.Error()}
	}
	mismatches := s.Check(report)
	return verdict{File: file, Name: s.Name, Passed: len(mismatches) == 0, Mismatches: mismatches}
}

// count adds a verdict, and shows it at once to people.
func (g scenarioCommands) count(t *tally, v verdict) {
	t.Scenarios = append(t.Scenarios, v)
	word := "ok"
	if v.Passed {
		t.Passed++
	} else {
		t.Failed++
		word = "FAIL"
	}
	if g.screen.JSON {
		return
	}
	g.screen.Out.Linef("%-4s  %s", word, words.OneLine(strings.TrimSuffix(v.File+": "+v.Name, ": ")))
	details := v.Error
	for _, mismatch := range v.Mismatches {
		details += mismatch.String() + "\n"
	}
	for line := range strings.Lines(details) {
		g.screen.Out.Linef("      %s", strings.TrimSuffix(line, "\n"))
	}
}
