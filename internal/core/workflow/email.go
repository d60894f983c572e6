package workflow

import (
	"cmp"
	"errors"
	"html"
	"net/mail"
	"slices"

	"bide/internal/base/document"
	"bide/internal/base/expression"
	"bide/internal/base/value"
)

// maxSubject keeps a subject without spaces within the 998 characters of a header's line.
const maxSubject = 900

// EmailCall is an attempt of an email step.
type EmailCall struct {
	To, Cc, Bcc, ReplyTo []*mail.Address
	// Subject is one line. Text or HTML may be empty.
	Subject, Text, HTML string
	// Key makes the Message-ID.
	Key string
	// Idempotent says that it may be sent again when no answer came.
	Idempotent bool

	shown map[string]any
}

// Input implements Call.
func (c *EmailCall) Input() any { return c.shown }

// emailTask sends one mail.
type emailTask struct {
	to, cc, bcc, replyTo addressField
	subject, text        *Field[string]
	html                 *expression.Template
	idempotent           bool
}

func (*emailTask) action() {}

func compileEmail(s *scope, n document.Node) Action {
	f := n.Fields("to", "cc", "bcc", "reply_to", "subject", "text", "html", "idempotent")
	t := &emailTask{
		to:         s.addresses(f.Require("to")),
		cc:         s.addresses(f.Get("cc")),
		bcc:        s.addresses(f.Get("bcc")),
		replyTo:    s.addresses(f.Get("reply_to")),
		subject:    field(s, f.Require("subject"), line(maxSubject)),
		text:       field(s, f.Get("text"), anyText),
		html:       s.template(f.Get("html")),
		idempotent: f.Get("idempotent").Bool(false),
	}
	if to := f.Get("to"); to.Present() && len(to.OneOrMany()) == 0 {
		to.Errorf("%s is empty; add an address", to.Name)
	}
	return t
}

// Call implements Task.
func (t *emailTask) Call(s expression.Scope, origin Origin) (Call, error) {
	call := &EmailCall{Key: origin.Key, Idempotent: t.idempotent, shown: map[string]any{}}
	if err := t.address(s, call); err != nil {
		return nil, err
	}
	var err error
	if call.Subject, err = t.subject.Get(s, ""); err != nil {
		return nil, err
	}
	if call.Text, err = t.text.Get(s, ""); err != nil {
		return nil, err
	}
	if t.html != nil {
		if call.HTML, err = t.html.Escaped(s, html.EscapeString); err != nil {
			return nil, err
		}
	}
	show(call.shown, map[string]string{"subject": call.Subject, "text": call.Text, "html": call.HTML})
	return call, value.Check(call.shown)
}

func (t *emailTask) address(s expression.Scope, call *EmailCall) error {
	var errs [4]error
	call.To, errs[0] = t.to.get(s, call.shown)
	call.Cc, errs[1] = t.cc.get(s, call.shown)
	call.Bcc, errs[2] = t.bcc.get(s, call.shown)
	call.ReplyTo, errs[3] = t.replyTo.get(s, call.shown)
	if err := cmp.Or(errs[:]...); err != nil {
		return err
	}
	if len(call.To) == 0 {
		return errors.New("to holds no address")
	}
	return within("the mail", len(call.To)+len(call.Cc)+len(call.Bcc), maxRecipients, "recipients")
}

func (w *Workflow) sendsMail() bool {
	for _, step := range w.ByID {
		if step.Kind == "email" {
			return true
		}
	}
	return slices.ContainsFunc(Occasions, func(on Occasion) bool {
		return slices.ContainsFunc(w.Settings.Notify[on], func(r Recipient) bool { return r.Channel == "email" })
	})
}

// show adds to a call's input the fields that are not empty.
func show(shown map[string]any, fields map[string]string) {
	for name, text := range fields {
		if text != "" {
			shown[name] = text
		}
	}
}
