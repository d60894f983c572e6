package outbound

import (
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
)

// hostPattern wants a letter in a name's last label, so that a mistyped address is not taken for a name.
var hostPattern = regexp.MustCompile(`^(\*\.)?([a-z0-9_-]+\.)*[a-z0-9_-]*[a-z_][a-z0-9_-]*$`)

// AllowList is the private hosts that the operator lets data name.
type AllowList []allowance

// allowance has either a name, which may begin with "*.", or addresses.
type allowance struct {
	name      string
	addresses netip.Prefix
	// port is 0 for any.
	port uint16
}

// ParseAllowList reads the entries of BIDE_ALLOW_HOSTS, and skips blank ones.
func ParseAllowList(entries []string) (AllowList, error) {
	var list AllowList
	for _, entry := range entries {
		entry = strings.TrimSpace(entry)
		if entry == "" {
			continue
		}
		a, ok := parseAllowance(entry)
		if !ok {
			return nil, fmt.Errorf("BIDE_ALLOW_HOSTS has %q, but an entry is a name, *.suffix, address or range with an optional port, "+
				"such as crm.internal, *.corp.example:8443, 10.0.0.0/8 or [fd00::1]:80", entry)
		}
		list = append(list, a)
	}
	return list, nil
}

func parseAllowance(entry string) (a allowance, ok bool) {
	host := strings.Trim(entry, "[]")
	if before, after, err := net.SplitHostPort(entry); err == nil {
		port, err := strconv.ParseUint(after, 10, 16)
		if err != nil || port == 0 {
			return a, false
		}
		host, a.port = before, uint16(port)
	}
	if ip, err := netip.ParseAddr(host); err == nil {
		a.addresses = netip.PrefixFrom(ip.Unmap(), ip.Unmap().BitLen())
		return a, true
	}
	if addresses, err := netip.ParsePrefix(host); err == nil {
		a.addresses = addresses
		return a, true
	}
	// net/http dials an international name in its ASCII form.
	name, err := idna.ToASCII(CanonicalName(host))
	a.name = name
	return a, err == nil && hostPattern.MatchString(name)
}

func (list AllowList) has(host string, ip netip.Addr, port uint16) bool {
	host = CanonicalName(host)
	return slices.ContainsFunc(list, func(a allowance) bool {
		if a.port != 0 && a.port != port {
			return false
		}
		if suffix, wild := strings.CutPrefix(a.name, "*"); wild {
			return strings.HasSuffix(host, suffix)
		}
		return a.addresses.Contains(ip) || a.name != "" && a.name == host
	})
}

// CanonicalName is a host's name in lower case, without a closing dot.
func CanonicalName(host string) string {
	return strings.ToLower(strings.TrimSuffix(host, "."))
}
