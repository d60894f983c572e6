package service_test

import (
	"errors"
	"testing"
	"time"

	"bide/internal/apitypes"
	"bide/internal/apitypes/refuse"
	"bide/internal/base/value"
	"bide/internal/ledger"
)

func TestAMaskInANewInputStandsForTheRealValueOrIsRefused(t *testing.T) {
	const body = `{"auth": "key s3cret-key", "id": 1, "list": [{"key": "s3cret-key", "n": 1}, {"n": 2}]}`
	for input, want := range map[string]string{
		`{"auth": "key ***", "id": 2, "list": [{"key": "***", "n": 3}, {}]}`: `{"body":{"auth":"key s3cret-key","id":2,"list":[{"key":"s3cret-key","n":3},{}]},"headers":{},"query":{}}`,
		`{"auth": "another"}`:            `{"body":{"auth":"another"},"headers":{},"query":{}}`,
		`{"auth": "Bearer ***"}`:         "",
		`{"moved": "key ***"}`:           "",
		`{"list": [{}, {"key": "***"}]}`: "",
	} {
		withRig(t, func(r *rig) {
			decode := func(text string) any {
				v, err := value.Decode([]byte(text))
				r.must(err)
				return v
			}
			r.apply(hooked + "steps: [{id: a, set: 1}]")
			id := r.post("w", decode(body))
			r.pass(time.Minute)
			admitted, err := r.Runs.Rerun(r.ctx, id, apitypes.RerunOptions{Input: decode(input), NewInput: true})
			if want == "" {
				if !errors.Is(err, refuse.ErrInvalid) {
					r.Errorf("%s gave %v, want a refusal", input, err)
				}
				return
			}
			r.must(err)
			trigger, _, err := ledger.Get[ledger.Trigger](r.ctx, r.disk, ledger.InRun(admitted.Run, ledger.TriggerSort))
			r.must(err)
			if string(trigger.Data) != want {
				r.Errorf("%s gave %s", input, trigger.Data)
			}
		})
	}
}
