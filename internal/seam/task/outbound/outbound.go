// Package outbound carries steps' HTTP requests over the network. It keeps three promises:
//
//   - A connection goes only to an address that its Guard allows. The address is checked as it is dialled.
//   - A POST or PATCH that may have arrived is never sent again.
//   - An error wraps ErrNotSent only if the request cannot have arrived.
package outbound

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
)

// The reasons for which a request is refused. To try it again would change nothing.
var (
	ErrMalformed = errors.New("HTTP does not allow the method or a header")
	ErrLinkLocal = errors.New("the address is link-local")
	ErrPrivate   = errors.New("the address is private")
)

// ErrNotSent marks a failure of a request that cannot have reached the server.
var ErrNotSent = errors.New("nothing was sent")

// Unsent adds ErrNotSent to an error.
func Unsent(err error) error { return fmt.Errorf("%w: %w", ErrNotSent, err) }

// IsIdempotent says whether HTTP lets a request with that method be sent twice.
func IsIdempotent(method string) bool {
	return method != http.MethodPost && method != http.MethodPatch
}

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// Port returns the port of an http or https URL, written or not.
func Port(u *url.URL) string { return cmp.Or(u.Port(), defaultPorts[u.Scheme]) }
