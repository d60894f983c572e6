package service_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/base/value"
	"bide/internal/core/workflow"
	"bide/internal/seam/store/pebble"
	"bide/internal/seam/wake/local"
	"bide/internal/service"
)

// desk is a service that is only administered: its clock stands until a test moves it, and no wake is delivered.
type desk struct {
	*service.Service
	t     *testing.T
	store *pebble.Store
	now   time.Time
}

func openDesk(t *testing.T) *desk {
	t.Helper()
	db, err := pebble.OpenInMemory()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	d := &desk{t: t, store: db, now: time.Date(2027, 12, 25, 9, 0, 0, 0, time.UTC)}
	d.Service = service.New(service.Config{Store: db, Waker: local.New(local.Config{Store: db}), Now: func() time.Time { return d.now }})
	return d
}

const orderHead = "# Takes orders.\nname: order\ntimezone: Europe/Berlin\ntrigger: {webhook: {}}\n\nsteps:\n  - id: a   # the only one\n    set: {n: 1}\n"

func deskWithOrder(t *testing.T, settings string) *desk {
	t.Helper()
	d := openDesk(t)
	w, _, err := workflow.Parse("", []byte(orderHead+settings))
	if err == nil {
		_, err = d.Workflows.Apply(t.Context(), w, apitypes.ApplyOptions{})
	}
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func (d *desk) object(text string) map[string]any {
	d.t.Helper()
	v, err := value.Decode([]byte(text))
	if err != nil {
		d.t.Fatal(err)
	}
	return v.(map[string]any)
}

func (d *desk) patch(text string, held apitypes.Choice) error {
	_, err := d.Settings.Change(d.t.Context(), "order", d.object(text), apitypes.ApplyOptions{Held: held})
	return err
}

func (d *desk) hasSettings(version int, settings string) {
	d.t.Helper()
	w, err := d.Directory.Workflow(d.t.Context(), "order")
	if diff := cmp.Diff(orderHead+settings, w.Document); err != nil || w.Version != version || diff != "" {
		d.t.Errorf("version %d, want %d; %v\n%s", w.Version, version, err, diff)
	}
}

const (
	christmas    = "settings:\n  delayed_start:\n    name: Christmas\n    window: {start: 2027-12-24T12:00, end: 2027-12-27} # three days\n"
	everySetting = `settings:
  on_task_failure: Stop
  retry: {count: 5}
  manual_retry: 3 days
  restart: 2
  max_runtime: PT10M
  expire_waiting_after: 2w
  logs: on_error
  live_view: yes
  concurrency: {limit: 2, key: trigger.body.id}
  throttle: {limit: 10, per: 1 minute}
  debounce: {for: 5m}
  notify: {on_failure: {slack: "${{ secrets.HOOK }}"}}
  delayed_start: {name: Christmas, window: {start: 2027-12-24, end: 2027-12-27 08:00, repeat: yearly}}
`
)

func TestSettingsAreShownWithDefaultsAndCanBeSentBackUnchanged(t *testing.T) {
	for settings, want := range map[string]string{
		"": `{"on_task_failure": "continue", "retry": "24h", "manual_retry": "allow", "resume": true, "restart": false, "max_runtime": "90m",
			"max_wait": "25d", "expire_waiting_after": null, "logs": "always", "retention": "90d", "live_view": false, "auto_connect": true,
			"notify": {"on_failure": [], "on_success": [], "on_retrying": []}, "delayed_start": null,
			"concurrency": null, "throttle": null, "debounce": null}`,
		everySetting: `{"on_task_failure": "stop", "retry": {"count": 5, "interval": "1m"}, "manual_retry": "3 days", "resume": true, "restart": 2,
			"max_runtime": "PT10M", "max_wait": "25d", "expire_waiting_after": "2w", "logs": "on-error", "retention": "90d", "live_view": true,
			"auto_connect": true, "notify": {"on_failure": [{"slack": "${{ secrets.HOOK }}"}], "on_success": [], "on_retrying": []},
			"concurrency": {"limit": 2, "on_limit": "queue", "key": "trigger.body.id"}, "throttle": {"limit": 10, "per": "1 minute"}, "debounce": {"for": "5m"},
			"delayed_start": {"name": "Christmas", "buffer": "random",
				"window": {"start": "2027-12-24", "end": "2027-12-27 08:00", "timezone": "Europe/Berlin", "repeat": "yearly"}}}`,
	} {
		d := deskWithOrder(t, settings)
		got, err := d.Settings.Get(t.Context(), "order")
		if diff := cmp.Diff(d.object(want), got.Values); err != nil || diff != "" {
			t.Errorf("%v\n%s", err, diff)
		}
		for _, key := range workflow.SettingKeys {
			if _, shown := got.Values[key]; !shown {
				t.Errorf("the setting %s is not shown", key)
			}
		}
		if err := d.patch(want, ""); err != nil {
			t.Error(err)
		}
		d.hasSettings(1, settings)
	}
}

func TestASettingsPatchEditsOnlyWhatDiffers(t *testing.T) {
	for name, c := range map[string]struct{ before, patch, after string }{
		"a first setting":   {"", `{"logs": "on-error", "retry": "15m", "retention": "90d"}`, "settings:\n  retry: 15m\n  logs: on-error\n"},
		"period to count":   {"settings:\n  retry: 15m # quick\n", `{"retry": {"count": 5}}`, "settings:\n  retry: # quick\n    count: 5\n"},
		"count to period":   {"settings: {retry: {count: 5}}\n", `{"retry": "never"}`, "settings: {retry: never}\n"},
		"a part of a count": {"settings: {retry: {interval: 2m}}\n", `{"retry": {"count": 4}}`, "settings: {retry: {interval: 2m, count: 4}}\n"},
		"a default count":   {"settings: {retry: {count: 5}}\n", `{"retry": {"count": null}}`, "settings: {retry: {}}\n"},
		"null":              {"settings:\n  retry: 15m\n  logs: never\n", `{"retry": null}`, "settings:\n  logs: never\n"},
		"the last setting":  {"settings:\n  notify:\n    on_failure: {email: a@b.test}\n", `{"notify": {"on_failure": null}}`, ""},
		"a lone recipient": {
			"settings: {notify: {on_failure: {email: a@b.test}}}\n", `{"notify": {"on_failure": {"slack": "${{ secrets.S }}"}}}`,
			"settings: {notify: {on_failure: {slack: '${{ secrets.S }}'}}}\n",
		},
		"always to window": {
			"settings:\n  delayed_start:\n    name: D\n    always: 2h\n", `{"delayed_start": {"window": {"end": "2028-01-02T08:00", "start": "2028-01-01T08:00"}}}`,
			"settings:\n  delayed_start:\n    name: D\n    window:\n      start: 2028-01-01T08:00\n      end: 2028-01-02T08:00\n",
		},
		"window to always": {
			"settings: {delayed_start: {name: D, window: {start: 2028-01-01, end: 2028-01-02}}}\n", `{"delayed_start": {"always": "1h"}}`,
			"settings: {delayed_start: {name: D, always: 1h}}\n",
		},
		"a default that moves": {"settings: {logs: never}\n", `{"logs": "always", "resume": false}`, "settings: {logs: always, resume: false}\n"},
	} {
		t.Run(name, func(t *testing.T) {
			d := deskWithOrder(t, c.before)
			for range 2 {
				if err := d.patch(c.patch, ""); err != nil {
					t.Fatal(err)
				}
				d.hasSettings(2, c.after)
			}
		})
	}
}

func TestAnotherSpellingOfASettingMakesNoVersion(t *testing.T) {
	d := deskWithOrder(t, "settings: {max_wait: 1d}\n")
	if err := d.patch(`{"max_wait": "24 hours", "retry": "1d", "logs": "ALWAYS", "delayed_start": "none"}`, ""); err != nil {
		t.Fatal(err)
	}
	d.hasSettings(1, "settings: {max_wait: 1d}\n")
}

func TestABadSettingsPatchNamesItsCauseAndMakesNoVersion(t *testing.T) {
	d := deskWithOrder(t, "")
	var many []string
	for i := range 100 {
		many = append(many, fmt.Sprintf(`"k%d": 1`, i))
	}
	for patch, cause := range map[string]string{
		`{"retyr": null}`:                     `did you mean "retry"`,
		`{"retry": "25h"}`:                    "between 1s and 24h",
		`{"retention": 30}`:                   "unit",
		`{"logs": "never", "resume": true}`:   "needs the run's data",
		`{"notify": {"on_falure": []}}`:       `did you mean "on_failure"`,
		`{"delayed_start": {"always": "1h"}}`: `needs "name"`,
		`{"delayed_start": {"name": "D", "always": "1h", "window": {}}}`:    "keep one",
		`{"notify": {` + strings.Join(many, ",") + `}}`:                     "more keys",
		`{"logs": "` + strings.Repeat("a", workflow.MaxDocumentSize) + `"}`: "256 KB",
	} {
		if err := d.patch(patch, ""); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.80s gave %.200v, want %q", patch, err, cause)
		}
	}
	d.hasSettings(1, "")
}

func TestAnActiveWindowBindsChangesToSettings(t *testing.T) {
	d := deskWithOrder(t, christmas)
	_, resetErr := d.Settings.Reset(t.Context(), "order", nil, apitypes.ApplyOptions{})
	for cause, err := range map[string]error{
		"only its end":  d.patch(`{"delayed_start": {"window": {"start": "2027-12-24T13:00"}}}`, ""),
		"not its form":  d.patch(`{"delayed_start": {"always": "1h"}}`, ""),
		"into the past": d.patch(`{"delayed_start": {"window": {"end": "2027-12-25T08:00"}}}`, ""),
		"run_now":       d.patch(`{"delayed_start": null}`, ""),
		"run_at_end":    resetErr,
	} {
		if !errors.Is(err, refuse.ErrRefused) || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want a refusal with %q", err, cause)
		}
	}
	if err := d.patch(`{"delayed_start": {"window": {"end": "2027-12-28"}}}`, ""); err != nil {
		t.Fatal(err)
	}
	d.hasSettings(2, strings.Replace(christmas, "2027-12-27", "'2027-12-28'", 1))
	if err := d.patch(`{"delayed_start": null}`, apitypes.RunNow); err != nil {
		t.Fatal(err)
	}
	d.hasSettings(3, "")
}

func TestResetPutsBackTheNamedSettingsOrAll(t *testing.T) {
	d := deskWithOrder(t, "settings:\n  retry: 24h\n  logs: never # private\n")
	for i, c := range []struct {
		keys  []string
		after string
	}{{[]string{"retry", "restart"}, "settings:\n  logs: never # private\n"}, {nil, ""}, {nil, ""}} {
		if _, err := d.Settings.Reset(t.Context(), "order", c.keys, apitypes.ApplyOptions{}); err != nil {
			t.Fatal(err)
		}
		d.hasSettings(min(2+i, 3), c.after)
	}
}

func TestSettingsThatAreChangedAtOnceAllTakeEffect(t *testing.T) {
	d := deskWithOrder(t, "")
	patch := d.object(`{"retry": "15m", "logs": "on-error", "live_view": true, "restart": 2, "max_wait": "1d", "retention": "7d"}`)
	var group sync.WaitGroup
	for key, v := range patch {
		group.Go(func() {
			if _, err := d.Settings.Change(t.Context(), "order", map[string]any{key: v}, apitypes.ApplyOptions{}); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	got, _ := d.Settings.Get(t.Context(), "order")
	for key, want := range patch {
		if got.Values[key] != want {
			t.Errorf("%s is %v, want %v", key, got.Values[key], want)
		}
	}
}

func TestAPatchThatChangesOnlyTheKeyOfAFlowControlTakesEffect(t *testing.T) {
	for _, control := range []string{"concurrency: {limit: 1", "throttle: {limit: 1, per: 1m", "debounce: {for: 1m"} {
		name, _, _ := strings.Cut(control, ":")
		d := deskWithOrder(t, "settings: {"+control+", key: trigger.body.shop}}\n")
		if err := d.patch(`{"`+name+`": {"key": "trigger.body.customer"}}`, ""); err != nil {
			t.Fatal(err)
		}
		d.hasSettings(2, "settings: {"+control+", key: trigger.body.customer}}\n")
	}
}
