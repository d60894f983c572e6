package scenario

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/store/pebble"
)

// The small scenarios are also played on DynamoDB, whose emulator is too slow for the large ones.
const (
	smallScenarios = "testdata/*.test.yaml"
	largeScenarios = "testdata/large/*.test.yaml"
)

// forgotten marks data of which nothing may be left in the store when a scenario ends.
const forgotten = "forget-me"

func TestEveryScenarioGoesAsItExpects(t *testing.T) {
	for _, pattern := range []string{smallScenarios, largeScenarios} {
		each(t, pattern, func(t *testing.T, s *Scenario) {
			t.Parallel()
			memory := openMemory(t)
			report, err := s.PlayOn(t.Context(), memory)
			checkReport(t, s, report, err)
			checkLeftovers(t, memory)
		})
	}
}

// DynamoDB's emulator never deletes what has expired, so only this shows an item that expires while it is needed.
func TestScenariosGoTheSameWhereTheStoreExpiresItems(t *testing.T) {
	each(t, smallScenarios, func(t *testing.T, s *Scenario) {
		t.Parallel()
		p, err := newPlayer(s, openMemory(t), byStore)
		if err != nil {
			t.Fatal(err)
		}
		report, err := p.play(t.Context())
		checkReport(t, s, report, err)
	})
}

// each runs a subtest for every scenario of the files that match.
func each(t *testing.T, pattern string, test func(*testing.T, *Scenario)) {
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no scenarios match %s: %v", pattern, err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".test.yaml"), func(t *testing.T) {
			scenarios, err := Load(path)
			if err != nil {
				t.Fatal(err)
			}
			for _, s := range scenarios {
				t.Run(s.Name, func(t *testing.T) { test(t, s) })
			}
		})
	}
}

func openMemory(t testing.TB) *pebble.Store {
	memory, err := pebble.OpenInMemory()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := memory.Close(); err != nil {
			t.Error(err)
		}
	})
	return memory
}

func checkReport(t testing.TB, s *Scenario, report *Report, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	for _, mismatch := range s.Check(report) {
		t.Error(mismatch)
	}
	if len(s.secrets) == 0 {
		return
	}
	printed := printed(t, report)
	for name, secret := range s.secrets {
		quoted, _ := json.Marshal(secret)
		if secret != "" && (strings.Contains(printed, secret) || strings.Contains(printed, string(quoted[1:len(quoted)-1]))) {
			t.Errorf("the report shows the secret %s:\n%s", name, printed)
		}
	}
}

// printed returns all that `bide simulate` prints of a report, in both its forms.
func printed(t testing.TB, report *Report) string {
	var text strings.Builder
	if err := json.NewEncoder(&text).Encode(report); err != nil {
		t.Fatal(err)
	}
	if err := report.WriteTimeline(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// checkLeftovers looks for data that should be deleted, and for items whose run is gone or no longer needs them.
func checkLeftovers(t *testing.T, memory *pebble.Store) {
	err := memory.Scan(t.Context(), func(item store.Item) error {
		if bytes.Contains(item.Value, []byte(forgotten)) || strings.Contains(item.Partition+item.Sort, forgotten) {
			t.Errorf("%s %s still holds %s", item.Partition, item.Sort, forgotten)
		}
		kind, id := ledger.Kind(item.Key)
		watcher, isWatcher := strings.CutPrefix(item.Sort, ledger.WatcherPrefix)
		switch {
		case isWatcher:
			id, _, _ = strings.Cut(watcher, "/")
		case kind == "held":
			id = item.Sort
		case kind != ledger.RunKind:
			return nil
		}
		run, err := ledger.GetRun(t.Context(), memory, id)
		if run == nil || kind != ledger.RunKind && run.Status.Ended() {
			t.Errorf("%s %s has outlived its run", item.Partition, item.Sort)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
