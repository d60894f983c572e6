package task

import (
	"cmp"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
)

// CheckAddresses puts the address rules that need no name lookup in front of Config.Transport.
// allowHosts is as in Config. It must be called before the first Perform.
func (e *Executor) CheckAddresses(allowHosts []string) error {
	allowed, err := parseAllowList(allowHosts)
	if err != nil {
		return err
	}
	e.trusted = guardedStandIn{guard{trusted: true}, e.trusted}
	e.untrusted = guardedStandIn{guard{allowed: allowed}, e.untrusted}
	return nil
}

// CheckAllowedHost returns an error unless the text could be an entry of Config.AllowHosts.
func CheckAllowedHost(entry string) error {
	_, err := parseAllowList([]string{entry})
	return err
}

// guardedStandIn refuses what the guard would, where the URL itself tells the address.
type guardedStandIn struct {
	guard   guard
	network http.RoundTripper
}

// RoundTrip implements http.RoundTripper.
func (g guardedStandIn) RoundTrip(r *http.Request) (*http.Response, error) {
	host := r.URL.Hostname()
	if ip, known := addressOf(host); known {
		port, _ := strconv.ParseUint(cmp.Or(r.URL.Port(), defaultPorts[r.URL.Scheme]), 10, 16) // one too large is on no allow list
		if err := g.guard.check(host, netip.AddrPortFrom(ip, uint16(port))); err != nil {
			return nil, err
		}
	}
	return g.network.RoundTrip(r)
}

// addressOf returns the address that a host is, or stands for wherever it is looked up (RFC 6761).
func addressOf(host string) (netip.Addr, bool) {
	if name := canonicalName(host); name == "localhost" || strings.HasSuffix(name, ".localhost") {
		return netip.AddrFrom4([4]byte{127, 0, 0, 1}), true
	}
	ip, err := netip.ParseAddr(host)
	return ip, err == nil
}
