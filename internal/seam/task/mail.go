package task

import (
	"bytes"
	"context"
	"errors"
	"mime"
	netmail "net/mail"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sesv2"
	"github.com/aws/aws-sdk-go-v2/service/sesv2/types"
	"github.com/wneessen/go-mail"

	"bide/internal/core/engine"
	"bide/internal/core/workflow"
)

// mailer is the installation's set-up for mail. What is not set is nil.
type mailer struct {
	from   *netmail.Address
	server *smtpServer
}

func newMailer(smtpURL, from string) (m mailer, err error) {
	if strings.TrimSpace(from) != "" {
		senders, _ := workflow.ParseAddresses(from)
		if len(senders) != 1 {
			return m, errors.New("BIDE_MAIL_FROM must be one mail address, such as bide@example.com or Shop <shop@example.com>")
		}
		m.from = senders[0]
	}
	smtpURL = strings.TrimSpace(smtpURL)
	if smtpURL != "" {
		m.server, err = parseSMTPURL(smtpURL)
	}
	return m, err
}

// letter is a mail that is ready to send.
type letter struct {
	*workflow.EmailCall
	from    *netmail.Address
	id      string
	content []byte
}

func (e *Executor) performEmail(ctx context.Context, call *workflow.EmailCall) engine.Outcome {
	switch {
	case e.mail.server == nil && e.account.stack == nil:
		return engine.Outcome{Failure: notSetUp("cannot send mail until BIDE_SMTP_URL and BIDE_MAIL_FROM are set")}
	case e.mail.from == nil:
		return engine.Outcome{Failure: notSetUp("cannot send mail until BIDE_MAIL_FROM (on AWS, the stack's MailFrom) is set")}
	}
	l, err := compose(call, e.mail.from, e.now())
	switch {
	case err != nil:
		return engine.Outcome{Failure: &engine.Failure{Code: "invalid_request", Message: "could not write the mail"}}
	case e.mail.server == nil:
		return e.sendBySES(ctx, l)
	}
	if failure := e.mail.server.send(ctx, l); failure != nil {
		return engine.Outcome{Failure: failure}
	}
	return sent(l.id, nil)
}

func compose(call *workflow.EmailCall, from *netmail.Address, now time.Time) (letter, error) {
	l := letter{EmailCall: call, from: from, id: call.Key + "@" + domainOf(from)}
	m := mail.NewMsg(mail.WithNoDefaultUserAgent())
	m.FromMailAddress(from)
	m.ToMailAddress(call.To...)
	if len(call.Cc) > 0 {
		m.CcMailAddress(call.Cc...)
	}
	m.ReplyToMailAddress(call.ReplyTo...)
	m.Subject(subjectHeader(call.Subject))
	m.SetMessageIDWithValue(l.id)
	m.SetDateWithValue(now)
	if call.Text != "" || call.HTML == "" {
		m.AddAlternativeString(mail.TypeTextPlain, call.Text)
	}
	if call.HTML != "" {
		m.AddAlternativeString(mail.TypeTextHTML, call.HTML)
	}
	var content bytes.Buffer
	_, err := m.WriteTo(&content)
	l.content = content.Bytes()
	return l, err
}

func subjectHeader(subject string) string {
	// go-mail would fold a run of spaces into a blank line, where some readers end the header.
	subject = strings.Join(strings.Fields(subject), " ")
	if !strings.Contains(subject, "=?") {
		return subject
	}
	// Readers would decode text that looks encoded. mime leaves ASCII alone, so a NUL is put in front to make it encode, and then removed.
	return strings.Replace(mime.QEncoding.Encode("utf-8", "\x00"+subject), "=00", "", 1)
}

func (e *Executor) sendBySES(ctx context.Context, l letter) engine.Outcome {
	bare := func(addresses []*netmail.Address) (texts []string) {
		for _, a := range addresses {
			texts = append(texts, strings.Trim(envelopeAddress(a), "<>"))
		}
		return texts
	}
	var answer *sesv2.SendEmailOutput
	failure := e.callAWS(ctx, e.account.bus.Region, repetitionOf(l.Idempotent), func(sdk aws.Config) (err error) {
		answer, err = sesv2.NewFromConfig(sdk).SendEmail(ctx, &sesv2.SendEmailInput{
			FromEmailAddress: aws.String(l.from.String()),
			Destination:      &types.Destination{ToAddresses: bare(l.To), CcAddresses: bare(l.Cc), BccAddresses: bare(l.Bcc)},
			Content:          &types.EmailContent{Raw: &types.RawMessage{Data: l.content}},
		})
		return err
	})
	if failure != nil {
		return engine.Outcome{Failure: failure}
	}
	return sent(aws.ToString(answer.MessageId), nil)
}

func domainOf(a *netmail.Address) string { return a.Address[strings.LastIndexByte(a.Address, '@')+1:] }

// envelopeAddress is the address without its name, in angle brackets and quoted where it must be.
func envelopeAddress(a *netmail.Address) string {
	return (&netmail.Address{Address: a.Address}).String()
}
