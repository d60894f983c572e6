package task

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/netip"
	"net/textproto"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wneessen/go-mail/smtp"

	"bide/internal/core/engine"
	"bide/internal/seam/task/outbound"
)

// quitTimeout keeps a slow goodbye from holding up a mail that has been accepted.
const quitTimeout = time.Second

var (
	smtpPorts = map[string]string{"smtp": "587", "smtps": "465"}

	errNoSTARTTLS = &refusalError{codeNotSetUp, "would send the mail server's password unencrypted, since it offers no STARTTLS; use smtps:// or another port in BIDE_SMTP_URL"}
	errNoLogin    = &refusalError{codeNotSetUp, "cannot log in to the mail server, which offers neither AUTH PLAIN nor LOGIN; check BIDE_SMTP_URL"}
)

// smtpServer is the server that BIDE_SMTP_URL names.
type smtpServer struct {
	address string
	// login is nil if there are no credentials.
	login *url.Userinfo
	tls   *tls.Config
	// startsEncrypted is for smtps, and needsSTARTTLS for a password that would cross a network.
	startsEncrypted, needsSTARTTLS bool
}

func parseSMTPURL(text string) (*smtpServer, error) {
	u, err := url.Parse(text)
	if err != nil || !namesOnlyServer(u) {
		return nil, errors.New("BIDE_SMTP_URL must be like smtp://user:password@mail.example.com:587 or smtps://…, with nothing after the port; " +
			"in the user and password write / as %2F, ? as %3F, # as %23, % as %25 and a space as %20")
	}
	host := u.Hostname()
	ip, _ := netip.ParseAddr(host)
	// A relay on this machine may be spoken to in plain text, so its certificate, often self-signed, need not be checked.
	mayBePlain := u.Scheme == "smtp" && (ip.IsLoopback() || outbound.CanonicalName(host) == "localhost")
	return &smtpServer{
		address:         net.JoinHostPort(host, cmp.Or(u.Port(), smtpPorts[u.Scheme])),
		login:           u.User,
		tls:             &tls.Config{ServerName: host, InsecureSkipVerify: mayBePlain},
		startsEncrypted: u.Scheme == "smtps",
		needsSTARTTLS:   u.Scheme == "smtp" && u.User != nil && !mayBePlain,
	}, nil
}

// namesOnlyServer refuses a path, a query or a fragment, which is most likely the rest of a password that was not escaped.
func namesOnlyServer(u *url.URL) bool {
	hasMore := len(u.Path) > 1 || u.RawQuery != "" || u.Fragment != ""
	return smtpPorts[u.Scheme] != "" && u.Hostname() != "" && !hasMore
}

// send delivers l to all its recipients or to none. It speaks through go-mail's smtp package,
// since its Client neither ends with ctx nor tells a refusal from a lost connection.
func (s *smtpServer) send(ctx context.Context, l letter) *engine.Failure {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", s.address)
	if err != nil {
		return failureOf(ctx, err, mayRepeat)
	}
	defer func() { _ = conn.Close() }()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()

	client, err := s.open(conn, l)
	if err != nil {
		return setUpFailure(ctx, err)
	}
	defer func() {
		_ = conn.SetDeadline(time.Now().Add(quitTimeout))
		_ = client.Quit()
	}()
	for _, to := range slices.Concat(l.To, l.Cc, l.Bcc) {
		if err := client.Rcpt(envelopeAddress(to)); err != nil {
			return smtpFailure(ctx, outbound.Unsent(err), "for a recipient, so the mail went to nobody", mayRepeat)
		}
	}
	data, err := client.Data()
	if err == nil {
		_, err = data.Write(l.content)
	}
	if err != nil {
		return smtpFailure(ctx, outbound.Unsent(err), "for the mail", mayRepeat)
	}
	// A server takes a mail only at the final dot, which Close sends.
	if err := data.Close(); err != nil {
		return smtpFailure(ctx, err, "for the mail", repetitionOf(l.Idempotent))
	}
	return nil
}

// open does all that is the same for every mail: it greets, encrypts, logs in and names the sender.
func (s *smtpServer) open(conn net.Conn, l letter) (*smtp.Client, error) {
	if s.startsEncrypted {
		conn = tls.Client(conn, s.tls)
	}
	client, err := smtp.NewClient(conn, s.tls.ServerName)
	if err != nil {
		return nil, err
	}
	if err := client.Hello(domainOf(l.from)); err != nil {
		return nil, err
	}
	if offered, _ := client.Extension("STARTTLS"); offered && !s.startsEncrypted {
		err = client.StartTLS(s.tls)
	} else if s.needsSTARTTLS {
		err = errNoSTARTTLS
	}
	if err == nil && s.login != nil {
		err = s.logIn(client)
	}
	if err != nil {
		return nil, err
	}
	return client, client.Mail(envelopeAddress(l.from))
}

func (s *smtpServer) logIn(client *smtp.Client) error {
	password, _ := s.login.Password()
	_, offer := client.Extension("AUTH")
	switch mechanisms := strings.Fields(strings.ToUpper(offer)); {
	case slices.Contains(mechanisms, "PLAIN"):
		return client.Auth(smtp.PlainAuth("", s.login.Username(), password, s.tls.ServerName, !s.needsSTARTTLS))
	case slices.Contains(mechanisms, "LOGIN"):
		return client.Auth(smtp.LoginAuth(s.login.Username(), password, s.tls.ServerName, !s.needsSTARTTLS))
	}
	return errNoLogin
}

// setUpFailure describes an error of open. It keeps no reply, which may repeat the credentials.
func setUpFailure(ctx context.Context, err error) *engine.Failure {
	failure := smtpFailure(ctx, outbound.Unsent(err), "before it could name a recipient", mayRepeat)
	failure.Body = nil
	if failure.Status != 0 && !failure.Transient {
		failure.Code = codeNotSetUp
		failure.Message += "; check the credentials in BIDE_SMTP_URL, and that they may send as BIDE_MAIL_FROM"
	}
	return failure
}

// smtpFailure keeps a reply's text in the body, since it names addresses.
func smtpFailure(ctx context.Context, err error, when string, repeat repetition) *engine.Failure {
	reply, ok := errors.AsType[*textproto.Error](err)
	if !ok {
		return failureOf(ctx, err, repeat)
	}
	return &engine.Failure{
		Code: "smtp_status", Message: "got " + strconv.Itoa(reply.Code) + " from the mail server " + when,
		Transient: reply.Code/100 == 4, Status: reply.Code, Body: validText(reply.Msg),
	}
}
