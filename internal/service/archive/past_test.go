package archive_test

import (
	"testing"

	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/store/pebble"
	"bide/internal/service/archive"
)

// A resumed run can end before it has added an entry, as a child does that its parent cancels.
// Its next resume then starts at the same place in the journal, but may rename steps.
func TestAStoredPastFollowsARenameAtTheSamePlaceInTheJournal(t *testing.T) {
	const entries = 100
	disk, err := pebble.OpenInMemory()
	if err != nil {
		t.Fatal(err)
	}
	defer disk.Close()
	run := &ledger.Run{ID: "run"}
	run.State.Entries = entries
	run.State.Totals.ResumedAt = entries
	for number := range entries {
		entry := &engine.Entry{}
		if number == 0 {
			entry.Lines = []engine.Line{{Path: "pay", Status: engine.Succeeded}}
		}
		if _, err := disk.Commit(t.Context(), ledger.Put(ledger.InRun(run.ID, ledger.EntrySort(number)), entry)); err != nil {
			t.Fatal(err)
		}
	}
	expectSucceeded := func(path string) {
		t.Helper()
		past, err := archive.New(disk, nil, 1<<20).Open(t.Context(), run).Past(path)
		if err != nil || past.Step.Status != engine.Succeeded {
			t.Errorf("step %s had ended as %q, with error %v; want succeeded", path, past.Step.Status, err)
		}
	}

	expectSucceeded("pay")
	run.State.Renamings = engine.Renamings{{Entries: entries, IDs: map[string]string{"pay": "charge"}}}
	expectSucceeded("charge")
}
