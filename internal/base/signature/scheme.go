package signature

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"strings"
)

// Schemes are the names that a workflow's `signature` can have.
var Schemes = []string{"standard", "github", "stripe", "slack", "shopify"}

// provider is how one scheme applies HMAC-SHA256.
type provider struct {
	key func(secret string) ([]byte, error)
	// preamble is signed before the body. {id} and {time} stand for the headers' values.
	preamble string
	decode   func(signature string) ([]byte, error)
	// The zero part is one that the scheme does not send.
	signature, time, id part
	// idField is where the body has the delivery's id, if no header has.
	idField string
}

var providers = map[string]provider{
	"standard": {
		key: base64Key, preamble: "{id}.{time}.", decode: base64.StdEncoding.DecodeString,
		signature: part{header: "Webhook-Signature", alias: "Svix-Signature", label: "v1,"},
		time:      part{header: "Webhook-Timestamp", alias: "Svix-Timestamp"},
		id:        part{header: "Webhook-Id", alias: "Svix-Id"},
	},
	"github": {
		key: chosenKey, decode: hex.DecodeString,
		signature: part{header: "X-Hub-Signature-256", label: "sha256="},
		id:        part{header: "X-GitHub-Delivery"},
	},
	"stripe": {
		key: issuedKey, preamble: "{time}.", decode: hex.DecodeString,
		signature: part{header: "Stripe-Signature", label: "v1="},
		time:      part{header: "Stripe-Signature", label: "t="},
		idField:   "id",
	},
	"slack": {
		key: issuedKey, preamble: "v0:{time}:", decode: hex.DecodeString,
		signature: part{header: "X-Slack-Signature", label: "v0="},
		time:      part{header: "X-Slack-Request-Timestamp"},
		idField:   "event_id",
	},
	"shopify": {
		key: issuedKey, decode: base64.StdEncoding.DecodeString,
		signature: part{header: "X-Shopify-Hmac-Sha256", alias: "Shopify-Hmac-Sha256"},
		// Not X-Shopify-Event-Id, which all deliveries of one action in the shop share.
		id: part{header: "X-Shopify-Webhook-Id", alias: "Shopify-Webhook-Id"},
	},
}

func lookUp(scheme, secret string) (provider, []byte, error) {
	p, ok := providers[scheme]
	if !ok {
		return p, nil, fmt.Errorf("unknown signature scheme %.40q; use one of %s", scheme, strings.Join(Schemes, ", "))
	}
	// A secret that was saved in a file may have a byte-order mark and a line break.
	key, err := p.key(strings.Trim(secret, "\ufeff\r\n"))
	if err == nil && (len(key) == 0 || strings.TrimSpace(secret) == "") {
		err = fmt.Errorf("%w: it is not set, or empty; store the provider's signing secret with `bide secrets set`", ErrSecret)
	}
	return p, key, err
}

// chosenKey keeps spaces, since a user may have typed them at the provider too.
func chosenKey(secret string) ([]byte, error) { return []byte(secret), nil }

// issuedKey decodes nothing, though Stripe's secrets begin with whsec_ too.
func issuedKey(secret string) ([]byte, error) { return []byte(strings.TrimSpace(secret)), nil }

func base64Key(secret string) ([]byte, error) {
	encoded := strings.TrimPrefix(strings.TrimSpace(secret), "whsec_")
	key, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
	if err != nil {
		return nil, fmt.Errorf("%w: a Standard Webhooks secret is whsec_ followed by base64; store it in that form", ErrSecret)
	}
	return key, nil
}
