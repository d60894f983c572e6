package task_test

import (
	"context"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"strings"
	"testing"

	"github.com/emersion/go-smtp"

	"bide/internal/seam/task"
)

const (
	plainMail = `email: {to: ada@example.com, subject: Hi, text: Hello}`
	login     = "shop%40example.com:s3cret%2F+@"
)

func TestAMailIsSentAsWrittenWithDataEscapedInHTML(t *testing.T) {
	server := new(mailServer).start(t)
	e := newExecutor(t, task.Config{SMTPURL: "smtp://" + server.address, MailFrom: "Shop <shop@example.com>"})
	call := callOf(t, `email:
      to: ["$X <ada@example.com>", "${{ vars.team }}"]
      cc: ${{ trigger.body.copies }}
      bcc: hidden@example.com
      reply_to: help@example.com
      subject: >
        Grüße, $X
      text: "Dear $X\n.\nBye"
      html: <p>Dear $X</p>`,
		data{"x": `Lovelace, "Ada" <b>`, "team": "a@example.com,\n b@example.com", "copies": []any{"c@bücher.example", ""}})
	expectEqual(t, output(t, e.Perform(t.Context(), call)), object{"message_id": "key-1@example.com"})

	got := server.received()[0]
	expectEqual(t, got.from, "shop@example.com")
	expectEqual(t, got.to, []string{"ada@example.com", "a@example.com", "b@example.com", "c@xn--bcher-kva.example", "hidden@example.com"})
	if strings.Contains(string(got.content), "hidden") {
		t.Error("the mail names its blind copy")
	}
	message := got.parse(t)
	to, _ := message.Header.AddressList("To")
	subject, _ := new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
	expectEqual(t, to[0], &mail.Address{Name: `Lovelace, "Ada" <b>`, Address: "ada@example.com"})
	expectEqual(t, []string{subject, message.Header.Get("Message-ID"), message.Header.Get("Reply-To")},
		[]string{`Grüße, Lovelace, "Ada" <b>`, "<key-1@example.com>", "<help@example.com>"})

	_, params, _ := mime.ParseMediaType(message.Header.Get("Content-Type"))
	parts := multipart.NewReader(message.Body, params["boundary"])
	for _, want := range []string{"Dear Lovelace, \"Ada\" <b>\r\n.\r\nBye", "<p>Dear Lovelace, &#34;Ada&#34; &lt;b&gt;</p>"} {
		part, err := parts.NextPart()
		if err != nil {
			t.Fatal(err)
		}
		text, _ := io.ReadAll(part)
		expectEqual(t, string(text), want)
	}
}

func TestNoSubjectOrNameCanAddAHeaderOrBreakALine(t *testing.T) {
	server := new(mailServer).start(t)
	e := server.executor(t, "smtp://localhost")
	for i, x := range []string{
		"=?utf-8?q?a=0D=0ABcc=3A_b?=",
		"a" + strings.Repeat(" ", 160) + strings.Repeat("b", 80),
		strings.Repeat("😀", 60),
		"a\u2028Bcc: b",
	} {
		output(t, e.Perform(t.Context(), callOf(t, `email: {to: "$X <ada@example.com>", subject: "$X", html: hi}`, data{"x": x})))
		got := server.received()[i]
		header := got.parse(t).Header
		subject, _ := new(mime.WordDecoder).DecodeHeader(header.Get("Subject"))
		expectEqual(t, []any{subject, header.Get("Bcc"), header.Get("Content-Type"), got.to},
			[]any{strings.Join(strings.Fields(x), " "), "", "text/html; charset=UTF-8", []string{"ada@example.com"}})
	}
}

func TestMailIsEncryptedAndLogsIn(t *testing.T) {
	for _, c := range []struct{ url, encryption, mechanism string }{
		{"smtp://" + login + "example.com", "starttls", "PLAIN"},
		{"SMTP://shop@example.com:s3cret%2F+@example.com:587/\n", "starttls", "LOGIN"},
		{"smtps://" + login + "example.com", "tls", "PLAIN"},
		{"smtp://example.com", "starttls", ""},
		{"smtp://example.com", "", ""},
		{"smtp://" + login + "127.0.0.1", "", "PLAIN"},
		{"smtp://" + login + "localhost", "starttls", "PLAIN"}, // whose certificate is for another host
	} {
		server := (&mailServer{encryption: c.encryption, mechanism: c.mechanism}).start(t)
		output(t, server.executor(t, c.url).Perform(t.Context(), callOf(t, plainMail, nil)))
		expectEqual(t, server.received()[0].encrypted, c.encryption != "")
	}
}

func TestAPasswordGoesOnlyToAVerifiedServer(t *testing.T) {
	for _, c := range []struct {
		url, encryption, code, message string
		transient                      bool
	}{
		{"smtp://" + login + "example.com", "", "not_set_up", "no STARTTLS", false},
		{"smtp://" + login + "other.test", "starttls", "bad_certificate", "another host", true},
		{"smtps://" + login + "other.test", "tls", "bad_certificate", "another host", true},
		{"smtps://" + login + "example.com", "", "no_connection", "does not speak TLS", true},
	} {
		server := (&mailServer{encryption: c.encryption, mechanism: "PLAIN"}).start(t)
		expectFailure(t, server.executor(t, c.url).Perform(t.Context(), callOf(t, plainMail, nil)), c.code, c.transient, c.message)
		expectEqual(t, server.logins, 0)
	}
}

func TestARefusedLoginNamesTheSettingAndNotThePassword(t *testing.T) {
	server := (&mailServer{mechanism: "PLAIN"}).start(t)
	for url, status := range map[string]string{"smtp://shop:s3cret@localhost": "535", "smtp://localhost": "530"} {
		outcome := server.executor(t, url).Perform(t.Context(), callOf(t, plainMail, nil))
		expectFailure(t, outcome, "not_set_up", false, status+" from the mail server")
		expectEqual(t, outcome.Failure.Body, nil)
	}
}

func TestAMailGoesToAllItsRecipientsOrToNone(t *testing.T) {
	server := new(mailServer).start(t)
	for refused, transient := range map[string]bool{"450@example.com": true, "550@example.com": false} {
		call := callOf(t, `email: {to: ada@example.com, cc: "$X", subject: Hi}`, data{"x": refused})
		outcome := server.executor(t, "smtp://localhost").Perform(t.Context(), call)
		expectFailure(t, outcome, "smtp_status", transient, "went to nobody")
		if body := fmt.Sprint(outcome.Failure.Body); !strings.Contains(body, refused) || strings.Contains(outcome.Failure.Message, "@") {
			t.Errorf("only the body should name the address: %+v", outcome.Failure)
		}
	}
	expectEqual(t, len(server.received()), 0)
}

func TestOnlyA4xxAnswerToAMailIsTransient(t *testing.T) {
	for code, transient := range map[int]bool{451: true, 554: false} {
		server := (&mailServer{onData: func(*smtp.Conn) error { return &smtp.SMTPError{Code: code} }}).start(t)
		outcome := server.executor(t, "smtp://localhost").Perform(t.Context(), callOf(t, plainMail, nil))
		expectFailure(t, outcome, "smtp_status", transient, fmt.Sprint("got ", code))
	}
}

func TestAnUnansweredMailIsRetriedOnlyIfIdempotent(t *testing.T) {
	e := (&mailServer{onData: func(c *smtp.Conn) error { return c.Conn().Close() }}).start(t).executor(t, "smtp://localhost")
	expectFailure(t, e.Perform(t.Context(), callOf(t, plainMail, nil)), "no_answer", false, "may have arrived")
	expectFailure(t, e.Perform(t.Context(), callOf(t, `email: {to: a@example.com, subject: Hi, idempotent: true}`, nil)), "no_answer", true, "")
}

func TestSendingMailEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	server := (&mailServer{onData: func(*smtp.Conn) error { cancel(); <-t.Context().Done(); return nil }}).start(t)
	e := server.executor(t, "smtp://localhost")
	expectFailure(t, e.Perform(ctx, callOf(t, plainMail, nil)), "no_answer", false, "may have arrived")
	expectFailure(t, e.Perform(ctx, callOf(t, plainMail, nil)), "no_connection", true, "")
}

func TestMailThatIsNotSetUpNamesTheSetting(t *testing.T) {
	call := callOf(t, plainMail, nil)
	expectFailure(t, newExecutor(t, task.Config{}).Perform(t.Context(), call), "not_set_up", false, "BIDE_SMTP_URL")
	expectFailure(t, newExecutor(t, task.Config{SMTPURL: "smtp://localhost"}).Perform(t.Context(), call), "not_set_up", false, "BIDE_MAIL_FROM")
}

func TestAMalformedSettingIsNamedButAnSMTPURLIsNeverPrinted(t *testing.T) {
	for _, c := range []struct {
		config task.Config
		want   string
	}{
		{task.Config{SMTPURL: "smtp://u:s3cret/x@mail.test"}, "%2F"},
		{task.Config{SMTPURL: "smtp://u:1/s3cret@mail.test"}, "%2F"},
		{task.Config{SMTPURL: "smtp://u:1#s3cret@mail.test"}, "%23"},
		{task.Config{SMTPURL: "u:s3cret@mail.test:587"}, "BIDE_SMTP_URL"},
		{task.Config{MailFrom: "shop"}, "BIDE_MAIL_FROM"},
		{task.Config{AllowedTargets: []string{"orders"}}, "BIDE_ALLOWED_TARGETS"},
		{task.Config{AllowedTargets: []string{"arn:aws:sqs:*:123456789012:orders"}}, "* at its end"},
		{task.Config{Stack: &task.Stack{BusARN: busARN}}, "prefix"},
	} {
		if _, err := task.New(c.config); err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%+v: got %v, want %q", c.config, err, c.want)
		}
	}
}
