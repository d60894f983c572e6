package task_test

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"net"
	"net/http/httptest"
	"net/mail"
	"strings"
	"sync"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"bide/internal/seam/task"
)

// mailServer is a real SMTP server. It refuses recipients by their names, such as 550@example.com.
type mailServer struct {
	// encryption is "", "starttls" or "tls". mechanism, if set, makes a login necessary.
	encryption, mechanism string
	// onData, if set, answers a mail in place of accepting it.
	onData func(*smtp.Conn) error

	address string
	roots   *x509.CertPool
	mutex   sync.Mutex
	inbox   []delivery
	logins  int
}

type delivery struct {
	from      string
	to        []string
	encrypted bool
	content   []byte
}

func (d delivery) parse(t *testing.T) *mail.Message {
	t.Helper()
	message, err := mail.ReadMessage(bytes.NewReader(d.content))
	if err != nil {
		t.Fatal(err)
	}
	return message
}

func (m *mailServer) start(t *testing.T) *mailServer {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	server := smtp.NewServer(smtp.BackendFunc(func(conn *smtp.Conn) (smtp.Session, error) {
		return &mailSession{server: m, conn: conn}, nil
	}))
	server.AllowInsecureAuth = true
	server.ErrorLog = log.New(io.Discard, "", 0)
	server.MaxLineLength = 1000
	if m.encryption != "" {
		// Its certificate is for example.com.
		lender := httptest.NewTLSServer(nil)
		lender.Close()
		m.roots = x509.NewCertPool()
		m.roots.AddCert(lender.Certificate())
		server.TLSConfig = &tls.Config{Certificates: lender.TLS.Certificates}
	}
	m.address = listener.Addr().String()
	if m.encryption == "tls" {
		listener = tls.NewListener(listener, server.TLSConfig)
	}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _, _ = server.Close(), listener.Close() })
	return m
}

// executor sends to m, whatever host the URL names.
func (m *mailServer) executor(t *testing.T, url string) *task.Executor {
	e := newExecutor(t, task.Config{SMTPURL: url, MailFrom: "Shop <shop@example.com>"})
	e.ReachMailServerAt(m.address, m.roots)
	return e
}

func (m *mailServer) received() []delivery {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.inbox
}

type mailSession struct {
	server   *mailServer
	conn     *smtp.Conn
	loggedIn bool
	delivery delivery
}

func (s *mailSession) AuthMechanisms() []string { return strings.Fields(s.server.mechanism) }

func (s *mailSession) Auth(mechanism string) (sasl.Server, error) {
	s.server.mutex.Lock()
	defer s.server.mutex.Unlock()
	s.server.logins++
	if mechanism == sasl.Login {
		return &loginDialogue{session: s}, nil
	}
	return sasl.NewPlainServer(func(_, user, password string) error { return s.logIn(user, password) }), nil
}

func (s *mailSession) logIn(user, password string) error {
	s.loggedIn = user == "shop@example.com" && password == "s3cret/+"
	if !s.loggedIn {
		return &smtp.SMTPError{Code: 535, Message: "wrong: " + password}
	}
	return nil
}

// loginDialogue is AUTH LOGIN, which go-sasl has only as a client.
type loginDialogue struct {
	session *mailSession
	user    string
}

func (l *loginDialogue) Next(response []byte) (challenge []byte, done bool, err error) {
	switch {
	case response == nil:
		return []byte("Username:"), false, nil
	case l.user == "":
		l.user = string(response)
		return []byte("Password:"), false, nil
	}
	return nil, true, l.session.logIn(l.user, string(response))
}

func (s *mailSession) Mail(from string, _ *smtp.MailOptions) error {
	if s.server.mechanism != "" && !s.loggedIn {
		return &smtp.SMTPError{Code: 530, Message: "log in first"}
	}
	s.delivery.from = from
	return nil
}

func (s *mailSession) Rcpt(to string, _ *smtp.RcptOptions) error {
	if code := map[string]int{"450@example.com": 450, "550@example.com": 550}[to]; code != 0 {
		return &smtp.SMTPError{Code: code, Message: to + " is refused"}
	}
	s.delivery.to = append(s.delivery.to, to)
	return nil
}

func (s *mailSession) Data(r io.Reader) (err error) {
	if s.delivery.content, err = io.ReadAll(r); err != nil {
		return err
	}
	if s.server.onData != nil {
		return s.server.onData(s.conn)
	}
	_, s.delivery.encrypted = s.conn.TLSConnectionState()
	s.server.mutex.Lock()
	defer s.server.mutex.Unlock()
	s.server.inbox = append(s.server.inbox, s.delivery)
	return nil
}

func (*mailSession) Reset()        {}
func (*mailSession) Logout() error { return nil }
