// Package signature checks that a webhook was signed by its provider.
package signature

import (
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// tolerance is how many seconds a signed time may be off, either way.
const tolerance = 5 * 60

// ErrSecret marks a refusal that the installation's secret causes, not the request.
var ErrSecret = errors.New("the webhook's signing secret cannot be used")

// Verify checks a request's signature over its body as it was sent, before any
// gzip or charset is undone. One right signature among several is enough. The
// error holds nothing of the secret or the request, so the caller may be shown it.
func Verify(scheme, secret string, header http.Header, sent []byte, now time.Time) error {
	p, key, err := lookUp(scheme, secret)
	if err != nil {
		return err
	}
	offered, err := p.signature.entries(header)
	if err != nil {
		return err
	}
	signedAt, err := p.signedTime(header, now)
	if err != nil {
		return err
	}
	expected, err := p.sum(key, p.id.text(header), signedAt, sent)
	if err != nil {
		return err
	}
	isExpected := func(encoded string) bool {
		sum, err := p.decode(encoded)
		return err == nil && hmac.Equal(sum, expected)
	}
	if !slices.ContainsFunc(offered, isExpected) {
		return fmt.Errorf("the signature in %s does not match; check that the secret is this endpoint's, and that nothing changes the body on its way", p.signature.name())
	}
	return nil
}

// signedTime returns the time as it is written, or "" if the scheme signs none.
func (p provider) signedTime(header http.Header, now time.Time) (string, error) {
	if p.time == (part{}) {
		return "", nil
	}
	written, err := p.time.entries(header)
	if err != nil {
		return "", err
	}
	seconds, err := strconv.ParseInt(written[0], 10, 64)
	switch {
	case err != nil:
		return "", fmt.Errorf("the time in %s is not a whole number of seconds since 1970", p.time.name())
	case seconds < now.Unix()-tolerance:
		return "", fmt.Errorf("the time in %s is more than 5 minutes ago; send the request with a fresh signature, or check both clocks", p.time.name())
	case seconds > now.Unix()+tolerance:
		return "", fmt.Errorf("the time in %s is more than 5 minutes ahead; check that it is in seconds, and both clocks", p.time.name())
	}
	return written[0], nil
}

func (p provider) sum(key []byte, id, signedAt string, sent []byte) ([]byte, error) {
	if id == "" && strings.Contains(p.preamble, "{id}") {
		return nil, p.id.missing()
	}
	preamble := strings.Replace(strings.Replace(p.preamble, "{time}", signedAt, 1), "{id}", id, 1)
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(preamble))
	mac.Write(sent)
	return mac.Sum(nil), nil
}
