package local

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"bide/internal/seam/store"
)

// pipes is a listener without a network, so that the clock can be simulated.
type pipes struct {
	accepted chan net.Conn
	closed   chan struct{}
}

func (p pipes) Accept() (net.Conn, error) {
	select {
	case conn := <-p.accepted:
		return conn, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p pipes) Close() error   { close(p.closed); return nil }
func (p pipes) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv6unspecified, Port: 8080} }

func (p pipes) dial(context.Context, string, string) (net.Conn, error) {
	ours, theirs := net.Pipe()
	p.accepted <- theirs
	return ours, nil
}

func serveInMemory(t *testing.T, handler http.HandlerFunc) (*Runtime, pipes) {
	r, err := Open(Config{Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	listener, served := pipes{make(chan net.Conn), make(chan struct{})}, make(chan error)
	go func() { served <- r.Serve(t.Context(), listener, handler) }()
	t.Cleanup(func() {
		if err := errors.Join(<-served, r.Close()); err != nil {
			t.Error(err)
		}
	})
	return r, listener
}

func TestAnAnswerMayTakeSixMinutes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, listener := serveInMemory(t, func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			select {
			case <-time.After(6*time.Minute + 2*time.Second):
				w.WriteHeader(http.StatusCreated)
			case <-r.Context().Done():
			}
		})
		client := http.Client{Transport: &http.Transport{DialContext: listener.dial}}
		response, err := client.Post("http://bide.test/", "application/json", strings.NewReader("{}"))
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusCreated {
			t.Errorf("the request was cut off: %s", response.Status)
		}
	})
}

func TestACallerThatSendsNothingIsHungUpOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, listener := serveInMemory(t, nil)
		conn, _ := listener.dial(t.Context(), "", "")
		start := time.Now()
		if _, err := io.Copy(io.Discard, conn); err != nil || time.Since(start) > time.Minute {
			t.Errorf("hung up after %v, with %v", time.Since(start), err)
		}
	})
}

func TestExpiredItemsAreDeleted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, _ := serveInMemory(t, nil)
		item := store.Item{Key: store.Key{Partition: "a", Sort: "b"}, Expires: time.Now().Add(time.Hour)}
		if _, err := r.store.Commit(t.Context(), store.Put(item)); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Hour + 2*purgeInterval)
		if _, err := r.store.Get(t.Context(), item.Key); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("reading it gave %v", err)
		}
	})
}

func TestAListenerOnEveryAddressIsReachedOnLoopback(t *testing.T) {
	if url := URL(pipes{}); url != "http://127.0.0.1:8080" {
		t.Error(url)
	}
}

func TestSettingsComeFromTheEnvironment(t *testing.T) {
	got, err := ReadSettings([]string{
		"BIDE_SECRET_PAY_KEY=a=b", "BIDE_VAR_Shop=x", "BIDE_TOKEN=t", "SECRET_OTHER=no", "BIDE_PUBLIC_URL=https://bide.test/base",
		"BIDE_ALLOW_HOSTS=a.test, 10.0.0.0/8", "BIDE_ALLOWED_TARGETS=arn:aws:sqs:*", "BIDE_SMTP_URL=smtp://mail.test", "BIDE_MAIL_FROM=a@b.test",
	})
	want := Settings{
		Secrets: map[string]string{"PAY_KEY": "a=b"}, Vars: map[string]string{"Shop": "x"}, PublicURL: "https://bide.test/base",
		AllowHosts: []string{"a.test", "10.0.0.0/8"}, AllowedTargets: []string{"arn:aws:sqs:*"}, SMTPURL: "smtp://mail.test", MailFrom: "a@b.test",
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
	for _, wrong := range []string{"bide.test", "localhost:8080", "https://me:hunter2@bide.test", "https://bide.test?a"} {
		if _, err := ReadSettings([]string{"BIDE_PUBLIC_URL=" + wrong}); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gave %v", wrong, err)
		}
	}
}
