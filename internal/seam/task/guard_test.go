package task

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"bide/internal/core/workflow"
	"bide/internal/seam/task/outbound"
)

// fakeNames is all that the fake network can resolve. Nothing here opens a socket.
var fakeNames = map[string][]string{
	"public.test":          {"93.184.215.14"},
	"crm.internal":         {"10.0.0.5"},
	"a.b.corp.test":        {"10.0.0.6"},
	"corp.test":            {"10.0.0.6"},
	"notcorp.test":         {"10.0.0.6"},
	"xn--bro-hoa.internal": {"10.0.0.7"},
	"link-local.test":      {"169.254.1.1"},
	"both.test":            {"10.0.0.5", "93.184.215.14"},
	"down.test":            {"10.0.0.5", fakeDown},
}

const fakeDown = "93.184.215.99"

// fakeConnect tries addresses in turn and reports the first error, as net.Dialer does.
func fakeConnect(_ context.Context, hostPort string, check func(netip.AddrPort) error) (net.Conn, error) {
	host, portText, _ := net.SplitHostPort(hostPort)
	port, _ := strconv.ParseUint(portText, 10, 16)
	addresses, ok := fakeNames[outbound.CanonicalName(host)]
	if !ok {
		addresses = []string{host}
	}
	var first error
	for _, address := range addresses {
		err := check(netip.AddrPortFrom(netip.MustParseAddr(address), uint16(port)))
		if err == nil && address != fakeDown {
			client, server := net.Pipe()
			go fakeServe(server)
			return client, nil
		}
		first = cmp.Or(first, err, error(syscall.ECONNREFUSED))
	}
	return nil, &net.OpError{Op: "dial", Err: first}
}

// fakeServe answers 200, or redirects to the query's "to".
func fakeServe(conn net.Conn) {
	defer conn.Close()
	for reader := bufio.NewReader(conn); ; {
		req, err := http.ReadRequest(reader)
		if err != nil {
			return
		}
		status := "200 OK"
		if to := req.URL.Query().Get("to"); to != "" {
			status = "302 Found\r\nLocation: " + to
		}
		_, _ = fmt.Fprintf(conn, "HTTP/1.1 %s\r\nContent-Length: 0\r\n\r\n", status)
	}
}

// onFakeNetwork returns a function that makes a GET and gives "ok" or the failure's code.
func onFakeNetwork(t *testing.T, allowHosts ...string) func(url string, trusted bool) string {
	t.Helper()
	allowed, err := outbound.ParseAllowList(allowHosts)
	if err != nil {
		t.Fatal(err)
	}
	e := &Executor{
		trusted:   outbound.NewTransport(outbound.Guard{Trusted: true, Connect: fakeConnect}, outbound.DefaultMaxIdle),
		untrusted: outbound.NewTransport(outbound.Guard{Allowed: allowed, Connect: fakeConnect}, outbound.DefaultMaxIdle),
		now:       time.Now,
	}
	return func(url string, trusted bool) string {
		if f := e.Perform(t.Context(), &workflow.HTTPCall{Method: "GET", URL: "http://" + url, Trusted: trusted}).Failure; f != nil {
			return f.Code
		}
		return "ok"
	}
}

const refused = "address_refused"

func TestOnlyAWrittenHostMayBePrivateEvenWhileAConnectionToItIsOpen(t *testing.T) {
	get := onFakeNetwork(t)
	for _, host := range []string{"crm.internal", "127.0.0.1:8080", "[::1]", "0.0.0.0", "[::ffff:10.0.0.5]", "[fd12::1]", "100.64.0.1"} {
		if written, piped := get(host, true), get(host, false); written != "ok" || piped != refused {
			t.Errorf("%s: written %s, from data %s", host, written, piped)
		}
	}
}

func TestDataMayNameAPublicHostOnAnyPort(t *testing.T) {
	get := onFakeNetwork(t)
	for host, want := range map[string]string{"public.test:8443": "ok", "[2606:2800::1]": "ok", "both.test": "ok", "down.test": "no_connection"} {
		if got := get(host, false); got != want {
			t.Errorf("%s: got %s, want %s", host, got, want)
		}
	}
}

func TestLinkLocalIsRefusedEvenIfWrittenOrAllowed(t *testing.T) {
	get := onFakeNetwork(t, "0.0.0.0/0", "::/0", "link-local.test")
	for _, host := range []string{"link-local.test", "169.254.1.1", "[fe80::1%25fake0]", "[::ffff:169.254.1.1]", "[64:ff9b::a9fe:101]", "[fd00:ec2::254]"} {
		if written, piped := get(host, true), get(host, false); written != refused || piped != refused {
			t.Errorf("%s: written %s, from data %s", host, written, piped)
		}
	}
}

func TestARedirectKeepsTrustOnlyWithinItsOrigin(t *testing.T) {
	get := onFakeNetwork(t)
	for url, want := range map[string]string{
		"crm.internal?to=/next":                                      "ok",
		"crm.internal?to=http://public.test":                         "ok",
		"crm.internal?to=http://crm.internal:81":                     refused,
		"public.test?to=http://crm.internal":                         refused,
		"crm.internal?to=http://public.test/?to=http://crm.internal": refused,
	} {
		if got := get(url, true); got != want {
			t.Errorf("%s: got %s, want %s", url, got, want)
		}
	}
}

func TestTheAllowListOpensOnlyWhatItNames(t *testing.T) {
	for _, c := range []struct{ entry, opens, leavesShut string }{
		{" CRM.internal. ", "crm.INTERNAL.:81", "10.0.0.5"},
		{"crm.internal:80", "crm.internal", "crm.internal:81"},
		{"*.corp.test", "a.b.corp.test", "notcorp.test"},
		{"*.corp.test:81", "a.b.corp.test:81", "corp.test:81"},
		{"büro.internal", "büro.internal", "crm.internal"},
		{"10.0.0.5", "crm.internal", "10.0.0.6"},
		{"10.0.0.0/24:81", "corp.test:81", "10.0.1.1:81"},
		{"::1", "[::1]:81", "127.0.0.1"},
		{"[fd12::/16]:81", "[fd12::1]:81", "[fd12::1]"},
	} {
		get := onFakeNetwork(t, c.entry, "")
		if open, shut := get(c.opens, false), get(c.leavesShut, false); open != "ok" || shut != refused {
			t.Errorf("%s: %s is %s, %s is %s", c.entry, c.opens, open, c.leavesShut, shut)
		}
	}
}

func TestAMalformedAllowListEntryIsNamed(t *testing.T) {
	for _, entry := range []string{"http://crm.internal", "crm.internal/entry/api", "*", "10.*", "10.0.0.300", "10.0.0.0/33", "crm:0", "crm:http", "a b"} {
		if _, err := New(Config{AllowHosts: []string{entry}}); err == nil || !strings.Contains(err.Error(), strconv.Quote(entry)) {
			t.Errorf("%s: got %v", entry, err)
		}
	}
}

// countedConn counts itself out when it is closed.
type countedConn struct {
	net.Conn
	open *atomic.Int32
}

func (c countedConn) Close() error {
	c.open.Add(-1)
	return c.Conn.Close()
}

func TestAConnectionIsTakenOnlyWhileIdleForUnder500ms(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var dials, open atomic.Int32
		connect := func(ctx context.Context, hostPort string, check func(netip.AddrPort) error) (net.Conn, error) {
			dials.Add(1)
			open.Add(1)
			conn, err := fakeConnect(ctx, hostPort, check)
			return countedConn{conn, &open}, err
		}
		e := &Executor{trusted: outbound.NewTransport(outbound.Guard{Trusted: true, Connect: connect}, outbound.DefaultMaxIdle), now: time.Now}
		for _, c := range []struct {
			idle        time.Duration
			dials, open int32
		}{{400 * time.Millisecond, 1, 1}, {499 * time.Millisecond, 1, 0}, {time.Second, 2, 0}} {
			if f := e.Perform(t.Context(), &workflow.HTTPCall{Method: "POST", URL: "http://public.test", Trusted: true}).Failure; f != nil {
				t.Fatal(f.Message)
			}
			time.Sleep(c.idle)
			if dials.Load() != c.dials || open.Load() != c.open {
				t.Errorf("after %s, %d connections were opened and %d are kept, want %d and %d", c.idle, dials.Load(), open.Load(), c.dials, c.open)
			}
		}
	})
}

func TestADialEndsWithItsAttempt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var dialling atomic.Int32
		hang := func(ctx context.Context, _ string, _ func(netip.AddrPort) error) (net.Conn, error) {
			dialling.Add(1)
			defer dialling.Add(-1)
			<-ctx.Done()
			return nil, ctx.Err()
		}
		e := &Executor{trusted: outbound.NewTransport(outbound.Guard{Trusted: true, Connect: hang}, outbound.DefaultMaxIdle), now: time.Now}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		failure := e.Perform(ctx, &workflow.HTTPCall{Method: "POST", URL: "http://public.test", Trusted: true}).Failure
		synctest.Wait()
		if !failure.Transient || dialling.Load() != 0 {
			t.Errorf("got %+v, with %d dials under way", failure, dialling.Load())
		}
	})
}
