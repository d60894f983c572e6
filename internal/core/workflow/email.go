package workflow

import (
	"errors"
	"fmt"
	"html"
	"net/mail"

	"bide/internal/base/document"
	"bide/internal/base/expression"
	"bide/internal/base/value"
	"bide/internal/core/workflow/summary"
	"bide/internal/core/workflow/syntax"
)

// maxSubject keeps a subject without spaces within the 998 characters of a header's line.
const maxSubject = 900

var emailKeys = syntax.Keys{
	{
		Name: "to", Type: syntax.Texts, Required: true,
		Help:    fmt.Sprintf("An address or a list. At most %d recipients in all.", maxRecipients),
		Example: "${{ trigger.body.email }}", Hint: "An address, or a list: [a@example.com, b@example.com].",
	},
	{Name: "subject", Type: syntax.Text{}, Required: true, Help: fmt.Sprintf("One line of at most %d characters.", maxSubject)},
	{Name: "text", Type: syntax.Text{}, Help: "The mail as plain text.", Control: syntax.Prose},
	{Name: "html", Type: syntax.Text{}, Help: "The mail as HTML. Piped data is escaped.", Label: "HTML", Control: syntax.Prose},
	{Name: "cc", Type: syntax.Texts, Help: "An address or a list that gets a copy."},
	{Name: "bcc", Type: syntax.Texts, Help: "An address or a list that gets a copy which the others do not see."},
	{Name: "reply_to", Type: syntax.Texts, Help: "Where replies go."},
	idempotentKey,
}

var emailStep = &StepKind{
	Key: syntax.Key{
		Name: "email", Type: syntax.Mapping{Keys: emailKeys},
		Help:    "Sends a mail, to all its recipients or to none. The output has message_id.",
		Starter: "to:\nsubject:\ntext:",
	},
	Card: Card{
		Title: "Email", Purpose: "Send a mail", Family: TaskFamily,
		Icon: "M3 5h18v14H3zM3 7l9 7 9-7", Summary: summary.Naming("Email", "to"),
	},
	compileTask: compileEmail,
	output:      fixedOutput(expression.ObjectShape(shapeKeys{"message_id": expression.TextShape})),
}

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

func compileEmail(s *scope, n document.Node) Task {
	s.sendsMail = true
	f := emailKeys.Read(n)
	t := &emailTask{
		to:         s.addresses(f.Get("to")),
		cc:         s.addresses(f.Get("cc")),
		bcc:        s.addresses(f.Get("bcc")),
		replyTo:    s.addresses(f.Get("reply_to")),
		subject:    field(s, f.Get("subject"), line(maxSubject)),
		text:       field(s, f.Get("text"), anyText),
		html:       s.template(f.Get("html")),
		idempotent: f.Flag("idempotent"),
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
	var err error
	if call.To, err = t.to.get(s, call.shown); err != nil {
		return err
	}
	if call.Cc, err = t.cc.get(s, call.shown); err != nil {
		return err
	}
	if call.Bcc, err = t.bcc.get(s, call.shown); err != nil {
		return err
	}
	if call.ReplyTo, err = t.replyTo.get(s, call.shown); err != nil {
		return err
	}
	if len(call.To) == 0 {
		return errors.New("to holds no address")
	}
	return within("the mail", len(call.To)+len(call.Cc)+len(call.Bcc), maxRecipients, "recipients")
}

// show adds to a call's input the fields that are not empty.
func show(shown map[string]any, fields map[string]string) {
	for name, text := range fields {
		if text != "" {
			shown[name] = text
		}
	}
}
