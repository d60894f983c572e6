package outbound

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"code.dny.dev/ssrf"
)

// connectTimeout bounds the making of a connection, however long an attempt may take.
const connectTimeout = 30 * time.Second

var (
	public = ssrf.New(ssrf.WithAnyPort())
	// linkLocal is where clouds hand out a machine's credentials.
	linkLocal = []netip.Prefix{
		netip.MustParsePrefix("169.254.0.0/16"),
		netip.MustParsePrefix("fe80::/10"),
		netip.MustParsePrefix("64:ff9b::169.254.0.0/112"), // through NAT64
		netip.MustParsePrefix("fd00:ec2::/64"),            // AWS's metadata services
	}
	errUnreachable = errors.New("no permitted address could be reached")
)

// Guard opens connections only to the addresses that a step may reach.
type Guard struct {
	// Trusted says that authors wrote the hosts, which may then be private.
	Trusted bool
	Allowed AllowList
	// Connect resolves hostPort, and dials only addresses that check lets through.
	Connect func(ctx context.Context, hostPort string, check func(netip.AddrPort) error) (net.Conn, error)
}

func (g Guard) dial(ctx context.Context, hostPort string) (net.Conn, error) {
	host, _, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	var permitted atomic.Bool
	conn, err := g.Connect(ctx, hostPort, func(to netip.AddrPort) error {
		err := g.check(host, to)
		if err == nil {
			permitted.Store(true)
		}
		return err
	})
	// A dialer reports only its first address's error. A refusal is final, so it
	// must not stand for a permitted address that was merely down.
	refused := errors.Is(err, ErrLinkLocal) || errors.Is(err, ErrPrivate)
	if refused && permitted.Load() {
		return nil, errUnreachable
	}
	return conn, err
}

func (g Guard) check(host string, to netip.AddrPort) error {
	// No prefix contains an address with a zone, or IPv4 written as IPv6.
	ip := to.Addr().WithZone("").Unmap()
	switch {
	case slices.ContainsFunc(linkLocal, func(p netip.Prefix) bool { return p.Contains(ip) }):
		return ErrLinkLocal
	case g.Trusted || public.SafeAddr(ip) == nil || g.Allowed.has(host, ip, to.Port()):
		return nil
	}
	return ErrPrivate
}

// ConnectTCP checks each address as it is dialled, so a name cannot resolve one
// way for the check and another way for the connection.
func ConnectTCP(ctx context.Context, hostPort string, check func(netip.AddrPort) error) (net.Conn, error) {
	dialer := net.Dialer{
		Timeout: connectTimeout,
		Control: func(_, address string, _ syscall.RawConn) error {
			to, err := netip.ParseAddrPort(address)
			if err != nil {
				return err
			}
			return check(to)
		},
	}
	return dialer.DialContext(ctx, "tcp", hostPort)
}
