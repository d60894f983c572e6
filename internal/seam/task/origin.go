package task

import (
	"cmp"
	"net/url"
	"strings"
)

// defaultPorts has the port of each scheme that a step can use.
var defaultPorts = map[string]string{"http": "80", "https": "443"}

// origin is the scheme, host and port of a URL.
type origin struct{ scheme, host, port string }

func originOf(u *url.URL) origin {
	return origin{u.Scheme, strings.ToLower(u.Hostname()), cmp.Or(u.Port(), defaultPorts[u.Scheme])}
}
