package mask_test

import (
	"strings"
	"testing"

	"bide/internal/base/mask"
	"bide/internal/base/value"
)

func TestAMaskIsPutBackOrRefused(t *testing.T) {
	stored := decode(t, `{
		"password": "pw", "note": "use s3cret now", "s3cret": 1, "stars": "***a***", "api_key": {"a": "b"},
		"keys": ["s3cret", "other-secret", "plain"],
		"users": [{"name": "a", "password": "pa"}, {"name": "b", "password": "pb"}]}`).(map[string]any)
	shown, _ := mask.Following(mask.NewSet("s3cret", "other-secret")).Value(stored)
	edit := mask.Edit{Real: stored, Shown: shown.(map[string]any), SawMasks: true}
	const a, b = `{"name": "a", "password": "***"}`, `{"name": "b", "password": "***"}`
	const realA, realB = `{"name": "a", "password": "pa"}`, `{"name": "b", "password": "pb"}`

	for patch, want := range map[string]string{
		`{"password": "***", "api_key": "***", "***": 1}`:          `{"password": "pw", "api_key": {"a": "b"}}`,
		`{"password": "new", "note": null}`:                        `{"password": "new", "note": null}`,
		`{"note": "do use *** now please"}`:                        `{"note": "do use s3cret now please"}`,
		`{"stars": "***b***", "card": "**** 1234"}`:                `{"stars": "***b***", "card": "**** 1234"}`,
		`{"keys": ["new", "***", "***"]}`:                          `{"keys": ["new", "s3cret", "other-secret"]}`,
		`{"users": [` + b + `, {"name": "c"}, ` + a + `]}`:         `{"users": [` + realB + `, {"name": "c"}, ` + realA + `]}`,
		`{"users": [` + b + `]}`:                                   `{"users": [` + realB + `]}`,
		`{"users": [` + a + `, {"name": "B", "password": "***"}]}`: `{"users": [` + realA + `, {"name": "B", "password": "pb"}]}`,
		`{"users": [` + a + `, ` + b + `, {"card": "**** 1234"}]}`: `{"users": [` + realA + `, ` + realB + `, {"card": "**** 1234"}]}`,
	} {
		got, err := edit.Restore(decode(t, patch).(map[string]any))
		if err != nil || !value.Equal(got, decode(t, want)) {
			t.Errorf("%s: got %v, %v", patch, got, err)
		}
	}
	for patch, place := range map[string]string{
		`{"copy": {"of": "***"}}`:                       "copy.of",
		`{"note": "use *** later"}`:                     "note",
		`{"note": "use *** now ***"}`:                   "note",
		`{"password": "***1"}`:                          "password",
		`{"api_key": {"a": "***"}}`:                     "api_key.a",
		`{"***": 2}`:                                    "the name ***",
		`{"keys": ["***", "plain"]}`:                    "keys",
		`{"users": [{"name": "B", "password": "***"}]}`: "users",
	} {
		if got, err := edit.Restore(decode(t, patch).(map[string]any)); err == nil || !strings.HasPrefix(err.Error(), place) {
			t.Errorf("%s: got %v, %v", patch, got, err)
		}
	}
}

func TestAsterisksAreDataWhereNothingWasMaskedUnlessACredentialBelongsThere(t *testing.T) {
	for patch, refused := range map[string]bool{
		`{"rating": "***", "notes": ["***bold***"]}`:         false,
		`{"password": "***"}`:                                true,
		`{"users": [{"url": "https://x.test?api_key=***"}]}`: true,
		`{"link": "https://bide.test/callbacks/1/ok/***"}`:   true,
	} {
		if _, err := (mask.Edit{}).Restore(decode(t, patch).(map[string]any)); (err != nil) != refused {
			t.Errorf("%s: got %v", patch, err)
		}
	}
}
