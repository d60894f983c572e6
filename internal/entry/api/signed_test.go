package api_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"bide/internal/base/signature"
	"bide/internal/base/signature/signaturetest"
)

// signingSecret has a form that every scheme takes.
const signingSecret = "whsec_c2lnbmluZy1zZWNyZXQtb2YtdGhlLXRlc3Rz"

const asForm = "Content-Type: application/x-www-form-urlencoded"

// signedRig has a workflow named after each scheme.
func signedRig(t *testing.T) *rig {
	r := newRig(t)
	r.admin("PUT /api/secrets/SIGNING", `{"value": "`+signingSecret+`"}`).is(http.StatusNoContent)
	for _, scheme := range signature.Schemes {
		r.apply(scheme, strings.Replace(keeper, "{}", "{auth: {signature: "+scheme+", secret: SIGNING}}", 1))
	}
	return r
}

// sign returns the provider's headers.
func (r *rig) sign(scheme, secret, body, id string, at time.Time) (headers []string) {
	r.t.Helper()
	header, err := signaturetest.Sign(scheme, secret, []byte(body), id, at)
	if err != nil {
		r.t.Fatal(err)
	}
	for name := range header {
		headers = append(headers, name+": "+header.Get(name))
	}
	return headers
}

func (r *rig) deliver(scheme, body, id string, headers ...string) reply {
	r.t.Helper()
	return r.public("POST /hooks/"+scheme, body, append(headers, r.sign(scheme, signingSecret, body, id, time.Now())...)...)
}

func TestASignatureIsCheckedOverTheBytesAsSent(t *testing.T) {
	const body = `{"n":  1}`
	r := signedRig(t)
	for _, scheme := range signature.Schemes {
		hook, now := "POST /hooks/"+scheme, time.Now()
		for want, got := range map[string]reply{
			`{"n":1}`:                   r.deliver(scheme, body, "plain"),
			`{"n":2}`:                   r.deliver(scheme, gzipped(`{"n": 2}`), "packed", "Content-Encoding: gzip"),
			`{"a":["1","2"],"b":"x y"}`: r.deliver(scheme, "b=x+y&a=1&a=2", "form", asForm),
		} {
			r.await("runs/"+got.is(http.StatusAccepted).text("run"), "succeeded").has(`"got":` + want).lacks(signingSecret)
		}
		right := r.sign(scheme, signingSecret, body, "refused", now)
		r.storesNothing(func() {
			r.public(hook, body).isProblem(http.StatusUnauthorized, "")
			r.admin(hook, body).isProblem(http.StatusUnauthorized, "")
			r.public(hook, `{"n": 1}`, right...).isProblem(http.StatusUnauthorized, "does not match")
			r.public(hook, gzipped(body), append(right, "Content-Encoding: gzip")...).isProblem(http.StatusUnauthorized, "does not match")
			r.public(hook, "{", right...).isProblem(http.StatusUnauthorized, "does not match")
			r.public(hook, body, r.sign(scheme, "whsec_b3RoZXI=", body, "refused", now)...).isProblem(http.StatusUnauthorized, "does not match")
		})
	}
}

func TestASignedTimeMoreThanFiveMinutesOffIsRefused(t *testing.T) {
	r := signedRig(t)
	for _, scheme := range []string{"standard", "stripe", "slack"} {
		for _, off := range []time.Duration{-10 * time.Minute, 10 * time.Minute} {
			r.public("POST /hooks/"+scheme, "{}", r.sign(scheme, signingSecret, "{}", "a", time.Now().Add(off))...).isProblem(http.StatusUnauthorized, "5 minutes")
		}
	}
}

func TestTheProvidersDeliveryIDAloneMakesADuplicate(t *testing.T) {
	r := signedRig(t)
	for _, scheme := range signature.Schemes {
		deliver := func(id, key string) string {
			return r.deliver(scheme, `{"id": "`+id+`", "event_id": "`+id+`"}`, id, "Idempotency-Key: "+key).is(http.StatusAccepted).text("run")
		}
		first, again, other := deliver("one", "a"), deliver("one", "b"), deliver("two", "a")
		if again != first {
			t.Errorf("%s: a second delivery got run %s, want %s", scheme, again, first)
		}
		r.admin("GET /api/runs?workflow="+scheme, "").lists("id", other, first)
	}
}

func TestSlacksHandshakeIsAnsweredOnlyIfSignedAndStartsNoRun(t *testing.T) {
	const handshake = `{"type": "url_verification", "challenge": "<b>3eZbrw1a</b>"}`
	r := signedRig(t)
	r.storesNothing(func() {
		got := r.deliver("slack", handshake, "").is(http.StatusOK).hasHeader("Content-Type", "text/plain; charset=utf-8")
		if got.body != "<b>3eZbrw1a</b>" {
			t.Errorf("the answer is %q", got.body)
		}
		r.public("POST /hooks/slack", handshake).is(http.StatusUnauthorized).lacks("3eZbrw1a")
	})
	r.deliver("github", handshake, "a").is(http.StatusAccepted)
}

func TestEveryDeliveryIsRefusedWhileTheSecretIsUnsetOrEmpty(t *testing.T) {
	r := signedRig(t)
	for _, change := range []string{"PUT", "DELETE"} {
		r.admin(change+" /api/secrets/SIGNING", `{"value": ""}`).is(http.StatusNoContent)
		r.storesNothing(func() {
			for _, scheme := range signature.Schemes {
				r.deliver(scheme, "{}", "a").isProblem(http.StatusUnauthorized, "not set, or empty")
			}
		})
	}
}

func TestProvidersBodiesStartARunWithTheirValuesIntact(t *testing.T) {
	bodies := map[string]string{
		"shopify-own.json": `{"id": 820982911946154508, "total": "49.90", "rate": 0.19, "note": "Grüße <&> \u2028", "tags": [], "gift": null}`,
		"slack-own.form":   "command=%2Fdeploy&text=a+%26+b&empty=&payload=%7B%22n%22%3A1%7D",
	}
	published, _ := filepath.Glob("../../../../shared/vectors/webhooks/*")
	for _, path := range published {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		bodies[filepath.Base(path)] = string(data)
	}
	for name, body := range bodies {
		t.Run(name, func(t *testing.T) {
			r, contentType, want := signedRig(t), asForm, any(formFields(body))
			if filepath.Ext(name) == ".json" {
				contentType, want = "Content-Type: application/json", withDigits(t, body)
			}
			// Bide has no scheme for Twilio's signatures.
			scheme, _, _ := strings.Cut(strings.Replace(name, "twilio", "standard", 1), "-")
			run := "runs/" + r.deliver(scheme, body, "a", contentType).is(http.StatusAccepted).text("run")
			r.await(run, "succeeded")
			for path, key := range map[string]string{"/trigger": "body", "/steps/keep/output": "got"} {
				got := withDigits(t, r.admin("GET /api/"+run+path, "").is(http.StatusOK).body).(map[string]any)[key]
				if diff := cmp.Diff(want, got); diff != "" {
					t.Errorf("%s differs from what was sent:\n%s", path, diff)
				}
			}
		})
	}
}

func formFields(body string) map[string]any {
	fields := map[string]any{}
	values, _ := url.ParseQuery(body)
	for name := range values {
		fields[name] = values.Get(name)
	}
	return fields
}

// withDigits decodes JSON with none of Bide's code, and keeps each number as it is written.
func withDigits(t *testing.T, text string) (decoded any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&decoded); err != nil {
		t.Fatal(err)
	}
	return decoded
}
