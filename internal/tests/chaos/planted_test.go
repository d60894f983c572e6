//go:build planted

package chaos

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// planted lists bugs, each as one edit to a file under internal.
var planted = []struct{ name, file, right, wrong string }{
	{"an entry overwrites its slot", "service/save.go", "changes.Entry)).If(store.Absent)", "changes.Entry))"},
	{"a header overwrites a newer one", "ledger/run.go", "store.Put(item).If(r.Stored.Version)", "store.Put(item)"},
	{"a poke leaves no due time", "service/batch.go", "run.Due = times.Earliest(run.Due, ready(now).At)", "_ = times.Earliest"},
	{"a wait trusts an early wake", "core/engine/schedule.go", "return s.clock.reached(s.due(b))", "return s.clock.reached(s.due(b)) || open.Watch == nil && open.Status == Waiting && s.clock.now.After(open.StartedAt)"},
	{"a held run trusts an early wake", "service/hold.go", "hold.Until.IsZero() || hold.Until.After(g.now)", "hold.Until.IsZero()"},
	{"a wait does not subscribe", "service/errands.go", "if e.Look.First {", "if false {"},
	{"an event is consumed twice", "service/eventwait.go", "max(consumed,", "max(consumed[:0],"},
	{"a child takes an event that its kin has consumed", "service/eventwait.go", "min(family.Event, w.run.Family.Joined)", `""`},
	{"a key is renewed after any 4xx", "core/engine/task.go", "if noneActed && ", "if (noneActed || true) && "},
	{"a crash leaves no doubt about a key", "core/engine/task.go", "if a.again {", "if false {"},
	{"now() goes on under one key", "core/engine/keyring.go", "s.now = use.Now", "_ = use.Now"},
	{"a restart forgets how keys were used", "service/inheritance.go", "h.Key = use", "_ = use"},
	{"a run is retried although it has a successor", "service/successor.go", `if run.Successor != "" {`, "if false {"},
	{"a bulk job reruns awaited children", "service/successor.go", "action == ledger.RerunRuns && ", "false && "},
	{"a gate that fails stays open", "core/engine/settler.go", "b.Shut = shut\n", "_ = shut\n"},
	{"a race is won past a shut gate", "core/engine/race.go", "if shut == nil {", "if true {"},
	{"a brief version of a record is dropped", "service/deliver.go", "if !watched {", "if true {"},
	{"two deliveries race past the dedupe key", "service/admit.go", "Until: now.Add(dedupeWindow)}).If(first)", "Until: now.Add(dedupeWindow * time.Duration(first&0))})"},
	{"a concurrency limit is off by one", "service/dispatch.go", "len(slots) < place.Limit", "len(slots) <= place.Limit"},
	{"an ended run keeps its slot", "service/queue.go", "if run.Flow.HasSlot {", "if false {"},
	{"a commit is not synced", "seam/store/pebble/open.go", "Sync: !options.DisableWAL", "Sync: false"},
}

func TestTheSimulationCatchesEachPlantedBug(t *testing.T) {
	for _, bug := range planted {
		t.Run(bug.name, func(t *testing.T) {
			path, err := filepath.Abs(filepath.Join("../..", bug.file))
			if err != nil {
				t.Fatal(err)
			}
			source, err := os.ReadFile(path)
			if err != nil || !strings.Contains(string(source), bug.right) {
				t.Fatalf("%s no longer has %q; %v", bug.file, bug.right, err)
			}
			broken, overlay := filepath.Join(t.TempDir(), "broken.go"), filepath.Join(t.TempDir(), "overlay.json")
			replacements, _ := json.Marshal(map[string]map[string]string{"Replace": {path: broken}})
			for name, content := range map[string]string{broken: strings.Replace(string(source), bug.right, bug.wrong, 1), overlay: string(replacements)} {
				if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			output, _ := exec.CommandContext(t.Context(), "go", "test", "-overlay", overlay, "-vet=off", "-count=1", "-timeout=40s", "-v", "-failfast", ".", "-seeds", "2000").CombinedOutput()
			caught := regexp.MustCompile(`seed \d+: .*`).Find(output)
			if caught == nil {
				t.Fatalf("not caught:\n%s", output)
			}
			t.Logf("%s", caught)
		})
	}
}
