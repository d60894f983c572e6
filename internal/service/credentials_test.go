package service_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"bide/internal/apitypes"
	"bide/internal/core/engine"
	"bide/internal/ledger"
	"bide/internal/seam/store"
)

// showsNone fails if a run, as the API shows it, holds one of the texts.
func (r *rig) showsNone(run apitypes.Run, texts ...string) {
	r.Helper()
	shown, err := json.Marshal(run)
	r.must(err)
	for _, text := range texts {
		if bytes.Contains(shown, []byte(text)) {
			r.Errorf("%s is shown in %s", text, shown)
		}
	}
}

func TestASecretThatIsReplacedWhileARunHoldsItStaysMasked(t *testing.T) {
	withRig(t, func(r *rig) {
		r.must(r.Secrets.Set(r.ctx, "ONE", "first-old-value"))
		r.must(r.Secrets.Set(r.ctx, "TWO", "second-old-value"))
		r.apply(hooked + `steps:
  - {id: copy, set: "${{ secrets.ONE }}"}
  - {id: pause, wait: {for: 1h}}
  - {id: use, http: {url: "https://x.test/a", json: ["${{ steps.copy.output }}", "${{ trigger.body }}"]}}
  - {id: save, record: {key: a/1, set: {sent: "${{ steps.use.output.body }}"}}}`)
		id := r.post("w", "second-old-value")
		r.pass(time.Minute)
		r.must(r.Secrets.Set(r.ctx, "ONE", "a-new-value"))
		r.must(r.Secrets.Delete(r.ctx, "TWO"))
		r.pass(2 * time.Hour)

		r.showsNone(r.expect(id, engine.Succeeded), "old-value")
		for role, want := range map[apitypes.Role]string{apitypes.Admin: "[first-old-value second-old-value]", apitypes.Operator: "[*** ***]"} {
			fields, err := r.Records.GetFor(r.ctx, apitypes.Token{Role: role}, recordKey("a/1"))
			if got := fmt.Sprint(fields["sent"]); err != nil || got != want {
				t.Errorf("the record for an %s: got %s, %v", role, got, err)
			}
		}
	})
}

func TestASecretThatIsReplacedWhileItsRequestIsInFlightStaysMasked(t *testing.T) {
	withRig(t, func(r *rig) {
		r.must(r.Secrets.Set(r.ctx, "ONE", "the-old-value"))
		r.apply(hooked + `steps:
  - {id: use, http: {url: "https://x.test/a?takes=20s", json: "${{ secrets.ONE }}"}}
  - {id: ok, wait: {callback: ok}}`)
		id := r.post("w", nil)
		r.pass(time.Second)
		r.must(r.Secrets.Set(r.ctx, "ONE", "a-new-value"))
		// The early answer makes the worker load the run anew.
		address, err := r.Callbacks.AddressOf(r.ctx, id, "ok")
		r.must(err)
		r.must(r.Callbacks.Answer(r.ctx, address, apitypes.Request{}))
		r.pass(time.Minute)
		r.showsNone(r.expect(id, engine.Succeeded), "old-value")
	})
}

// tokenLoop makes each item get a new token, and use it after a wait, so in another process.
const tokenLoop = hooked + `steps:
  - id: each
    loop:
      over: ${{ 1..trigger.body }}
      steps:
        - {id: login, http: {url: "https://x.test/a", json: {access_token: "a-token-${{ 100000 + item }}"}}}
        - {id: pause, wait: {for: 1s}}
        - {id: use, set: "${{ steps.login.output.body.access_token }}"}
`

func TestEachNewCredentialCostsALoopTheSame(t *testing.T) {
	written := func(items int) (total int) {
		withRig(t, func(r *rig) {
			r.apply(tokenLoop)
			count := func(writes []store.Write) error {
				r.mu.Lock()
				defer r.mu.Unlock()
				for _, write := range writes {
					total += len(write.Value)
				}
				return nil
			}
			r.beforeCommit.Store(&count)
			id := r.post("w", items)
			r.pass(time.Hour)
			r.expect(id, engine.Succeeded)
			last, err := r.History.Step(r.ctx, id, "each", items-1)
			r.must(err)
			r.showsNone(apitypes.Run{Steps: last.Steps}, "a-token-")
		})
		return total
	}
	small, medium, large := written(150), written(300), written(450)
	if first, second := medium-small, large-medium; second > first*51/50 {
		t.Errorf("150 more items wrote %d bytes, and the next 150 wrote %d", first, second)
	}
}

func TestWhatARunKeepsForMaskingIsDeletedWithItsData(t *testing.T) {
	for _, logs := range []string{"never", "on_error", "top_level"} {
		withRig(t, func(r *rig) {
			r.apply(hooked + `steps:
  - {id: login, http: {url: "https://x.test/a", json: {password: "a-token-${{ 1 + 1 }}"}}}
  - {id: each, loop: {over: ["${{ steps.login.output.body.password }}"], steps: [{id: pause, wait: {for: 1m}}, {id: use, set: "${{ item }}"}]}}
settings: {logs: ` + logs + `}`)
			holders := func() (keys []string) {
				for _, item := range r.items() {
					if bytes.Contains(item.Value, []byte("a-token-2")) {
						keys = append(keys, item.Sort)
					}
				}
				return keys
			}
			id := r.post("w", nil)
			r.pass(time.Second)
			live := holders()
			r.pass(time.Hour)
			r.expect(id, engine.Succeeded)
			if left := holders(); len(live) == 0 || len(left) > 0 {
				t.Errorf("logs: %s: the token was in %q, and is still in %q", logs, live, left)
			}
		})
	}
}

func TestARunThatAnEarlierReleaseStoredIsMaskedByName(t *testing.T) {
	withRig(t, func(r *rig) {
		r.apply(hooked + `steps:
  - {id: login, http: {url: "https://x.test/a", json: {access_tokeX: "${{ 'reply-' + 'token' }}"}}}
  - {id: early, set: "${{ trigger.body.passworX }}"}
  - {id: pause, wait: {for: 1h}}
  - {id: late, set: ["${{ values(steps.login.output.body) }}", "${{ values(trigger.body) }}"]}`)
		id := r.post("w", map[string]any{"passworX": "trigger-token"})
		r.pass(time.Minute)
		// The names are mended only now, so that all is stored as it was when they meant nothing.
		for _, item := range r.items() {
			if item.Key == ledger.InRun(id, ledger.TriggerSort) {
				trigger, err := ledger.Decode[ledger.Trigger](item)
				r.must(err)
				item.Value = ledger.Encode(&ledger.Trigger{Data: trigger.Data})
			}
			if item.Partition == ledger.RunKey(id).Partition && item.Sort != ledger.Head {
				item.Value = []byte(strings.NewReplacer("tokeX", "token", "passworX", "password").Replace(string(item.Value)))
				_, err := r.disk.Commit(r.ctx, store.Put(item))
				r.must(err)
			}
		}
		r.pass(2 * time.Hour)

		r.showsNone(r.expect(id, engine.Succeeded), "reply-token", "trigger-token")
		for _, step := range []string{"login", "late"} {
			output, err := r.History.Value(r.ctx, id, step, "output")
			if err != nil || bytes.Contains(output, []byte("-token")) {
				t.Errorf("the output of %s is %s, %v", step, output, err)
			}
		}
	})
}
