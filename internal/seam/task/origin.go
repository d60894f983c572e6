package task

import (
	"cmp"
	"net/url"
	"strings"
)

// origin is the scheme, host and port of a URL.
type origin struct{ scheme, host, port string }

func originOf(u *url.URL) origin {
	usualPort := "80"
	if u.Scheme == "https" {
		usualPort = "443"
	}
	return origin{u.Scheme, strings.ToLower(u.Hostname()), cmp.Or(u.Port(), usualPort)}
}
