package examples

import (
	"path/filepath"
	"testing"

	"bide/internal/entry/cli/source"
	"bide/internal/entry/scenario"
)

func TestEveryExampleIsValidAndPassesItsScenarios(t *testing.T) {
	documents, err := source.Load(".")
	if err != nil {
		t.Fatal(err)
	}
	if problems := documents.Problems(); len(problems) > 0 {
		t.Fatal(problems)
	}
	folders := map[string]bool{}
	for _, d := range documents {
		folders[filepath.Dir(d.File)] = true
	}
	for folder := range folders {
		t.Run(folder, func(t *testing.T) {
			scenarios, err := scenario.Load(filepath.Join(folder, folder+".test.yaml"))
			if err != nil {
				t.Fatal(err)
			}
			for _, s := range scenarios {
				report, err := s.Play(t.Context())
				if err != nil {
					t.Fatalf("%s: %v", s.Name, err)
				}
				for _, mismatch := range s.Check(report) {
					t.Errorf("%s: %s", s.Name, mismatch)
				}
			}
		})
	}
}
