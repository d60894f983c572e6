// Package signaturetest signs requests as the providers do, and shares no code with what verifies them.
package signaturetest

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// Sign returns the headers with which the provider would send that body. Schemes that have the id in the body ignore it.
func Sign(scheme, secret string, sent []byte, id string, now time.Time) (header http.Header, err error) {
	key, at := []byte(secret), strconv.FormatInt(now.Unix(), 10)
	sum := func(preamble string) []byte {
		mac := hmac.New(sha256.New, key)
		mac.Write(append([]byte(preamble), sent...))
		return mac.Sum(nil)
	}
	header = http.Header{}
	switch scheme {
	case "standard":
		key, err = base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
		header.Set("Webhook-Id", id)
		header.Set("Webhook-Timestamp", at)
		header.Set("Webhook-Signature", "v1,"+base64.StdEncoding.EncodeToString(sum(id+"."+at+".")))
	case "github":
		header.Set("X-GitHub-Delivery", id)
		header.Set("X-Hub-Signature-256", "sha256="+hex.EncodeToString(sum("")))
	case "stripe":
		header.Set("Stripe-Signature", "t="+at+",v1="+hex.EncodeToString(sum(at+".")))
	case "slack":
		header.Set("X-Slack-Request-Timestamp", at)
		header.Set("X-Slack-Signature", "v0="+hex.EncodeToString(sum("v0:"+at+":")))
	case "shopify":
		header.Set("X-Shopify-Webhook-Id", id)
		header.Set("X-Shopify-Hmac-Sha256", base64.StdEncoding.EncodeToString(sum("")))
	default:
		err = fmt.Errorf("unknown signature scheme %q", scheme)
	}
	return header, err
}
