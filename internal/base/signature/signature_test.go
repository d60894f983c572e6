package signature_test

import (
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"bide/internal/base/payload"
	"bide/internal/base/signature"
	"bide/internal/base/signature/signaturetest"
)

const secret = "whsec_YmlkZSB0ZXN0IHNpZ25pbmcga2V5IQ=="

var (
	form = []byte("b=x+y&a=1&a=2")
	now  = time.Unix(1803891600, 0)
)

// The signatures of form. The first two come from the providers' Go libraries, the others from openssl.
const (
	standard = "v1,/QixZYvwtRp2VI1cFL6FKUMds5mY1dcRWleNHrb/CYo="
	stripe   = "v1=d570796ac8c2a10b3d21b66f42b15f63e30fff51a7055787f2f72961777d8f64"
	github   = "sha256=2e94fe7bab4833adf4731cea2a7a357c44dc073c04cd6416a868ad419cb7414e"
	slack    = "v0=feb22cdbb60ad61146d73743705c9a31ac7c131b3bf597d350487ae79d05f6db"
	shopify  = "LpT+e6tIM630cxzqKno1fETcBzwEzWQWqGitQZy3QU4="
)

var signed = map[string]http.Header{
	"standard": headers("webhook-id", "d1", "webhook-timestamp", "1803891600", "webhook-signature", standard),
	"stripe":   headers("Stripe-Signature", "t=1803891600,"+stripe),
	"github":   headers("X-GitHub-Delivery", "d1", "X-Hub-Signature-256", github),
	"slack":    headers("X-Slack-Request-Timestamp", "1803891600", "X-Slack-Signature", slack),
	"shopify":  headers("X-Shopify-Webhook-Id", "d1", "X-Shopify-Hmac-SHA256", shopify),
}

func headers(pairs ...string) http.Header {
	header := http.Header{}
	for i := 0; i < len(pairs); i += 2 {
		header.Add(pairs[i], pairs[i+1])
	}
	return header
}

// changed returns the scheme's signed headers with other values for one of them.
func changed(scheme, name string, values ...string) http.Header {
	header := signed[scheme].Clone()
	header[http.CanonicalHeaderKey(name)] = values
	return header
}

func TestSignWritesWhatTheProviderSends(t *testing.T) {
	for _, scheme := range signature.Schemes {
		got, err := signaturetest.Sign(scheme, secret, form, "d1", now)
		if diff := cmp.Diff(signed[scheme], got); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", scheme, err, diff)
		}
	}
}

func TestAFormIsVerifiedOverItsBytesAndKeepsItsValues(t *testing.T) {
	for _, scheme := range signature.Schemes {
		if err := signature.Verify(scheme, secret, signed[scheme], form, now); err != nil {
			t.Errorf("%s: %v", scheme, err)
		}
		for _, rewritten := range []string{"a=1&a=2&b=x+y", "b=x%20y&a=1&a=2", string(form) + "\n", ""} {
			if signature.Verify(scheme, secret, signed[scheme], []byte(rewritten), now) == nil {
				t.Errorf("%s accepts %q", scheme, rewritten)
			}
		}
	}
	body, err := payload.Parse(form, "application/x-www-form-urlencoded")
	if diff := cmp.Diff(map[string]any{"b": "x y", "a": []any{"1", "2"}}, body); diff != "" || err != nil {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestThePublishedExamplesVerify(t *testing.T) {
	examples := map[string]struct{ Secret, Timestamp, Body, Header, Signature string }{
		"shopify": {Secret: secret, Body: string(form), Header: "X-Shopify-Hmac-Sha256", Signature: shopify},
	}
	published, err := os.ReadFile("../../../../shared/vectors/signatures/published.json")
	if err == nil {
		err = json.Unmarshal(published, &examples)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	for scheme, e := range examples {
		seconds, _ := json.Number(e.Timestamp).Int64()
		header := headers(e.Header, e.Signature, "X-Slack-Request-Timestamp", e.Timestamp)
		if err := signature.Verify(scheme, e.Secret, header, []byte(e.Body), time.Unix(seconds, 0)); err != nil {
			t.Errorf("%s: %v", scheme, err)
		}
	}
	t.Log(len(examples), "examples")
}

func TestASignedTimeMayBeFiveMinutesOffEitherWay(t *testing.T) {
	for _, scheme := range []string{"standard", "stripe", "slack"} {
		for seconds, want := range map[int]string{300: "", -300: "", 301: "5 minutes ago", -301: "5 minutes ahead"} {
			err := signature.Verify(scheme, secret, signed[scheme], form, now.Add(time.Duration(seconds)*time.Second))
			if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
				t.Errorf("%s, %d s later: got %v", scheme, seconds, err)
			}
		}
	}
}

func TestOneRightSignatureIsEnoughUnderAnyOfTheHeadersNames(t *testing.T) {
	for _, c := range []struct {
		scheme string
		header http.Header
	}{
		{"standard", changed("standard", "webhook-signature", "v1,b2xk v1a,b3RoZXI= "+standard+" v1,!")},
		{"standard", changed("standard", "webhook-signature", "v1,b2xk", standard)},
		{"standard", headers("svix-id", "d1", "svix-timestamp", "1803891600", "svix-signature", standard)},
		{"stripe", changed("stripe", "Stripe-Signature", "v1=00ff,t=1803891600, "+stripe+",v0=00ff")},
		{"github", changed("github", "X-Hub-Signature-256", "sha256=00ff, sha256="+strings.ToUpper(github[7:]))},
		{"shopify", headers("Shopify-Hmac-Sha256", shopify)},
	} {
		if err := signature.Verify(c.scheme, secret, c.header, form, now); err != nil {
			t.Errorf("%v: %v", c.header, err)
		}
	}
}

func TestARefusalSaysWhatIsWrongAndGivesNothingAway(t *testing.T) {
	for _, c := range []struct{ scheme, name, value, want string }{
		{"standard", "webhook-signature", "", "Webhook-Signature (or Svix-Signature) is missing"},
		{"standard", "webhook-timestamp", "", "Webhook-Timestamp (or Svix-Timestamp) is missing"},
		{"standard", "webhook-id", "", "Webhook-Id (or Svix-Id) is missing"},
		{"standard", "webhook-id", "d2", "does not match"},
		{"standard", "webhook-timestamp", "1803891601", "does not match"},
		{"standard", "webhook-timestamp", "1803891600000", "check that it is in seconds"},
		{"standard", "webhook-timestamp", "9223372036854775807", "ahead"},
		{"standard", "webhook-timestamp", "-9223372036854775808", "ago"},
		{"standard", "webhook-signature", "v2" + standard[2:], `begins with "v1,"`},
		{"stripe", "Stripe-Signature", stripe, `begins with "t="`},
		{"stripe", "Stripe-Signature", "t=1803891600,v0" + stripe[2:], `begins with "v1="`},
		{"stripe", "Stripe-Signature", "t=1803891601,t=1803891600," + stripe, "does not match"},
		{"slack", "X-Slack-Request-Timestamp", "2027-03-01", "whole number of seconds"},
		{"slack", "X-Slack-Request-Timestamp", "1803891601", "does not match"},
		{"github", "X-Hub-Signature-256", "", "X-Hub-Signature-256 is missing"},
		{"github", "X-Hub-Signature-256", "sha256=", "does not match"},
		{"github", "X-Hub-Signature-256", github[:len(github)-2], "does not match"},
		{"github", "X-Hub-Signature-256", github + "zz", "does not match"},
		{"shopify", "X-Shopify-Hmac-Sha256", " , ", "is missing"},
	} {
		err := signature.Verify(c.scheme, secret, changed(c.scheme, c.name, c.value), form, now)
		if err == nil || !strings.Contains(err.Error(), c.want) || errors.Is(err, signature.ErrSecret) {
			t.Fatalf("%s: %q: got %v, want %s", c.name, c.value, err, c.want)
		}
		for _, hidden := range []string{secret, standard, stripe, github, slack, shopify} {
			if strings.Contains(err.Error(), hidden[8:20]) {
				t.Errorf("%v shows %s", err, hidden)
			}
		}
	}
}

func TestAnUnusableSecretRefusesEveryRequest(t *testing.T) {
	refuses := func(scheme, secret string) {
		err := signature.Verify(scheme, secret, signed[scheme], form, now)
		if !errors.Is(err, signature.ErrSecret) || strings.Contains(err.Error(), "hunter") {
			t.Errorf("%s with %q: got %v", scheme, secret, err)
		}
	}
	for _, scheme := range signature.Schemes {
		for _, empty := range []string{"", " ", "\ufeff\r\n"} {
			refuses(scheme, empty)
		}
	}
	refuses("standard", "whsec_")
	refuses("standard", "hunter-2")
}

func TestASecretWorksAsItWasSavedOrPasted(t *testing.T) {
	for _, c := range [][2]string{
		{"github", "\ufeff" + secret + "\r\n"},
		{"stripe", " " + secret + " \n"},
		{"standard", strings.TrimPrefix(secret, "whsec_")},
		{"standard", strings.TrimRight(secret, "=") + " "},
	} {
		if err := signature.Verify(c[0], c[1], signed[c[0]], form, now); err != nil {
			t.Errorf("%q: %v", c, err)
		}
	}
	if signature.Verify("github", secret+" ", signed["github"], form, now) == nil {
		t.Error("a space in a GitHub secret does not count")
	}
}

func TestAnUnknownSchemeIsRefusedWithTheKnownOnes(t *testing.T) {
	if err := signature.Verify("twilio", secret, nil, form, now); err == nil || !strings.Contains(err.Error(), "standard, github") {
		t.Errorf("got %v", err)
	}
}
