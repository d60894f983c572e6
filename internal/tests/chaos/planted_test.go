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

// bug is one edit to a file under internal.
type bug struct{ name, file, right, wrong string }

// planted lists the bugs that the stepped host is to catch.
var planted = []bug{
	{"an entry overwrites its slot", "service/worker/commit.go", "changes.Entry)).If(store.Absent)", "changes.Entry))"},
	{"a header overwrites a newer one", "ledger/run.go", "store.Put(item).If(r.Stored.Version)", "store.Put(item)"},
	{"news leaves no due time", "service/runstate/wake.go", "run.Due = times.Earliest(run.Due, txn.Ready(now).At)", "_ = times.Earliest"},
	{"a wait trusts an early wake", "core/engine/schedule.go", "return s.clock.reached(s.due(b))", "return s.clock.reached(s.due(b)) || open.Watch == nil && open.Status == Waiting && s.clock.now.After(open.StartedAt)"},
	{"a held run trusts an early wake", "service/admission/hold.go", "hold.Until.IsZero() || hold.Until.After(p.now)", "hold.Until.IsZero()"},
	{"a wait does not subscribe", "service/worker/storeops.go", "if op.Look.First {", "if false {"},
	{"an event is consumed twice", "service/subject/eventwait.go", "max(consumed,", "max(consumed[:0],"},
	{"a child takes an event that its kin has consumed", "service/subject/eventwait.go", "min(family.Event, run.Family.Joined)", "family.Event[:0]"},
	{"a key is renewed after any 4xx", "core/engine/task.go", "if noneActed && ", "if (noneActed || true) && "},
	{"a crash leaves no doubt about a key", "core/engine/task.go", "if a.again {", "if false {"},
	{"now() goes on under one key", "core/engine/keyring.go", "s.now = use.Now", "_ = use.Now"},
	{"a restart forgets how keys were used", "service/repeat/inheritance.go", "step.Key = use", "_ = use"},
	{"a run is retried although it has a successor", "service/control/successors.go", `if run.Successor != "" {`, "if false {"},
	{"a bulk job reruns awaited children", "service/control/successors.go", `run.AwaitedAt != "" {`, "run.AwaitedAt != \"\" {\nreturn nil\n} else if false {"},
	{"a gate that fails stays open", "core/engine/settler.go", "b.Shut = shut.inPlaceOf(b.Shut)", "_ = shut"},
	{"a race is won past a shut gate", "core/engine/race.go", "if shut == nil {", "if true {"},
	{"a brief version of a record is dropped", "service/subject/delivery.go", "if !watched {", "if !watched || true {"},
	{"two deliveries race past the dedupe key", "service/admission/duplicates.go", "Until: until}).If(k.version)", "Until: until})"},
	{"a concurrency limit is off by one", "service/admission/dispatch.go", "len(slots) < place.Limit", "len(slots) <= place.Limit"},
	{"an ended run keeps its slot", "service/runstate/queues.go", "if run.Flow.HasSlot {", "if false {"},
	{"a commit is not synced", "seam/store/pebble/open.go", "Sync: !options.DisableWAL", "Sync: false"},
	{"a hold misses the end of its pause", "service/admission/hold.go", "p.batch.Add(p.definition.Unchanged())", ""},
	{"a pause lets ticks through", "apitypes/run.go", "s != FromManual && ", "s != FromManual && s != FromSchedule && "},
	{"two workers run one tick", "service/trigger/schedule.go", "s.Schedule).If(s.version)", "s.Schedule)"},
	{"a late tick counts as downtime", "service/trigger/schedule.go", "<= ss.TickGrace", "<= 0"},
	{"a record change that is delivered again starts another run", "service/trigger/record.go", `"record/" + key + "/" + version`, `""`},
	{"a record change is dropped if its run cannot be stored", "service/trigger/record.go", "return refuse.Ignore(err)", "_ = refuse.Ignore(err)\nreturn nil"},
}

// plantedOnServer and plantedOnFunctions list the bugs in code that only those hosts run.
var (
	plantedOnServer = []bug{
		{"the local waker sleeps through a wake that is armed meanwhile", "seam/wake/local/timer.go", "min(time.Until(w.armed.peek()), time.Until(sweepAt))", "time.Until(sweepAt)"},
		{"the local waker forgets a backlog", "seam/wake/local/shares.go", "if w.startIfFree(resumed) {", "if true {"},
		{"an exclusive server waits out the lease of a dead worker", "service/worker/workers.go", "driven || !ws.config.Exclusive", "driven || true"},
	}
	plantedOnFunctions = []bug{
		{"a function takes its store for exclusive", "service/worker/workers.go", "driven || !ws.config.Exclusive", "driven"},
		{"the driver does not look for a cancel during an attempt", "service/worker/driver.go", "until = work.recheckAt", "_ = work.recheckAt"},
		{"the driver ignores its deadline", "service/worker/driver.go", "ws.Work(w, deadline)", "ws.Work(w, deadline.Add(time.Hour))"},
	}
)

func TestTheSimulationCatchesEachPlantedBug(t *testing.T) {
	for host, bugs := range map[string][]bug{"stepped": planted, "server": plantedOnServer, "functions": plantedOnFunctions} {
		for _, bug := range bugs {
			t.Run(bug.name, func(t *testing.T) {
				output, _ := exec.CommandContext(t.Context(), "go", "test", "-overlay", bug.overlay(t), "-vet=off", "-count=1", "-timeout=5m", "-v",
					"-run", "TestNoFault/"+host, ".", "-seeds", "2000").CombinedOutput()
				caught := regexp.MustCompile(`seed \d+: .*`).Find(output)
				if caught == nil {
					t.Fatalf("not caught:\n%s", output)
				}
				t.Logf("%s", caught)
			})
		}
	}
}

// overlay returns the file that has the go command build the code with the bug.
func (b bug) overlay(t *testing.T) string {
	path, err := filepath.Abs(filepath.Join("../..", b.file))
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile(path)
	if err != nil || !strings.Contains(string(source), b.right) {
		t.Fatalf("%s no longer has %q; %v", b.file, b.right, err)
	}
	broken, overlay := filepath.Join(t.TempDir(), "broken.go"), filepath.Join(t.TempDir(), "overlay.json")
	replacements, _ := json.Marshal(map[string]map[string]string{"Replace": {path: broken}})
	for name, content := range map[string]string{broken: strings.Replace(string(source), b.right, b.wrong, 1), overlay: string(replacements)} {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return overlay
}
