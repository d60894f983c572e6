package signature_test

import (
	"net/http"
	"testing"

	"bide/internal/base/signature"
)

func TestTheDeliveryIDIsTheOneThatARetryKeeps(t *testing.T) {
	body := map[string]any{"id": "evt_1", "event_id": "Ev1"}
	for _, c := range []struct {
		scheme string
		header http.Header
		body   any
		want   string
	}{
		{"standard", signed["standard"], body, "d1"},
		{"standard", headers("svix-id", "d2"), body, "d2"},
		{"standard", headers("svix-id", "not signed", "webhook-id", "d1"), body, "d1"},
		{"github", signed["github"], body, "d1"},
		{"github", headers("Idempotency-Key", "k"), body, ""},
		{"stripe", signed["stripe"], body, "evt_1"},
		{"stripe", signed["stripe"], "text", ""},
		{"slack", headers("X-Slack-Retry-Num", "2"), body, "Ev1"},
		{"slack", signed["slack"], map[string]any{"command": "/order"}, ""},
		{"shopify", headers("X-Shopify-Event-Id", "shared", "X-Shopify-Webhook-Id", "d1"), body, "d1"},
		{"shopify", headers("X-Shopify-Event-Id", "shared"), body, ""},
	} {
		if got := signature.DeliveryID(c.scheme, c.header, c.body); got != c.want {
			t.Errorf("%s with %v: got %q, want %q", c.scheme, c.header, got, c.want)
		}
	}
}

func TestOnlySlacksURLVerificationIsAHandshake(t *testing.T) {
	handshake := map[string]any{"type": "url_verification", "challenge": "c1"}
	for _, scheme := range signature.Schemes {
		if challenge, ok := signature.Handshake(scheme, handshake); ok != (scheme == "slack") || ok && challenge != "c1" {
			t.Errorf("%s: got %q, %t", scheme, challenge, ok)
		}
	}
	for _, body := range []any{nil, "url_verification", map[string]any{"type": "event_callback", "challenge": "c1"}} {
		if _, ok := signature.Handshake("slack", body); ok {
			t.Errorf("%v is taken for one", body)
		}
	}
}
