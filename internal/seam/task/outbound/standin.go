package outbound

import (
	"net/http"
	"net/netip"
	"strconv"
	"strings"
)

// InFrontOf returns a stand-in for the network behind those rules of the guard that need no name lookup.
func (g Guard) InFrontOf(network http.RoundTripper) http.RoundTripper {
	return guardedStandIn{g, network}
}

// guardedStandIn refuses what the guard would, where the URL itself tells the address.
type guardedStandIn struct {
	guard   Guard
	network http.RoundTripper
}

// RoundTrip implements http.RoundTripper.
func (g guardedStandIn) RoundTrip(r *http.Request) (*http.Response, error) {
	host := r.URL.Hostname()
	if ip, known := addressOf(host); known {
		port, _ := strconv.ParseUint(Port(r.URL), 10, 16) // one too large is on no allow list
		if err := g.guard.check(host, netip.AddrPortFrom(ip, uint16(port))); err != nil {
			return nil, err
		}
	}
	return g.network.RoundTrip(r)
}

// addressOf returns the address that a host is, or stands for wherever it is looked up (RFC 6761).
func addressOf(host string) (netip.Addr, bool) {
	if name := CanonicalName(host); name == "localhost" || strings.HasSuffix(name, ".localhost") {
		return netip.AddrFrom4([4]byte{127, 0, 0, 1}), true
	}
	ip, err := netip.ParseAddr(host)
	return ip, err == nil
}
