package task

import (
	"net/url"
	"strings"

	"bide/internal/seam/task/outbound"
)

// origin is the scheme, host and port of a URL.
type origin struct{ scheme, host, port string }

func originOf(u *url.URL) origin {
	return origin{u.Scheme, strings.ToLower(u.Hostname()), outbound.Port(u)}
}
