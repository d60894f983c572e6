package workflow

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"bide/internal/base/document"
	"bide/internal/base/pattern"
	"bide/internal/base/signature"
)

// Trigger says what starts a run. At most one field is set; with none, runs start only by hand or by a call.
type Trigger struct {
	Webhook  *Webhook
	Event    *pattern.Pattern
	Schedule *Schedule
	Record   *RecordTrigger
}

// Kind is the trigger's key in the document.
func (t Trigger) Kind() string {
	switch {
	case t.Webhook != nil:
		return "webhook"
	case t.Event != nil:
		return "event"
	case t.Schedule != nil:
		return "schedule"
	case t.Record != nil:
		return "record"
	}
	return "manual"
}

// triggerFields names what `trigger` can hold. Any workflow can be run by hand, which gives it a body.
var triggerFields = map[string][]string{
	"webhook":  {"body", "headers", "query"},
	"event":    {"event", "body"},
	"schedule": {"scheduled_at", "body"},
	"record":   {"key", "record", "old", "body"},
	"manual":   {"body"},
}

// Sync says whether a webhook's caller waits for the run's answer.
func (t Trigger) Sync() bool { return t.Webhook != nil && t.Webhook.Sync }

// Auth is how a webhook knows its caller.
type Auth string

// The kinds of Auth.
const (
	AuthToken     Auth = "token"
	AuthNone      Auth = "none"
	AuthSignature Auth = "signature"
)

// Webhook starts a run on a request to the workflow's URL.
type Webhook struct {
	Auth Auth
	// Scheme is the provider's way of signing, and Secret the name of the secret, for AuthSignature.
	Scheme, Secret string
	// Sync keeps the caller waiting for the run's answer.
	Sync bool
}

// RecordTrigger starts a run when a record of Type is created, or one of Fields changes.
type RecordTrigger struct {
	Type string
	// Fields is empty for any field.
	Fields []string
}

// SecretName is what the name of a secret or a variable looks like.
var SecretName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]{0,127}$`)

func (c *compiler) trigger(n document.Node) Trigger {
	kinds := []string{"webhook", "event", "schedule", "record", "manual"}
	if n.IsScalar() && !n.IsNull() {
		text, _ := n.Text()
		n.Errorf(`trigger is %q, but it must be a mapping such as "trigger: {webhook: {}}"`, text)
		return Trigger{}
	}
	f := n.Fields(kinds...)
	switch kind := f.AtMostOne(kinds...); kind {
	case "webhook":
		return Trigger{Webhook: c.webhook(f.Get(kind))}
	case "event":
		return Trigger{Event: eventPattern(f.Get(kind).Fields("pattern").Require("pattern"))}
	case "schedule":
		return Trigger{Schedule: c.schedule(f.Get(kind))}
	case "record":
		return Trigger{Record: recordTrigger(f.Get(kind))}
	case "manual":
		f.Get(kind).Fields()
	}
	return Trigger{}
}

func (c *compiler) webhook(n document.Node) *Webhook {
	f := n.Fields("auth", "sync")
	hook := &Webhook{Auth: AuthSignature, Sync: f.Get("sync").Bool(false)}
	if !f.Get("auth").IsMapping() {
		hook.Auth = document.Choice(f.Get("auth"), AuthToken, AuthNone)
		return hook
	}
	auth := f.Get("auth").Fields("signature", "secret")
	hook.Scheme = document.Choice(auth.Require("signature"), signature.Schemes...)
	// The value is not repeated in the message, since it may well be the secret itself.
	if name, ok := auth.Require("secret").Text(); ok && !SecretName.MatchString(name) {
		auth.Get("secret").Errorf("%s must be just the name of a secret, such as STRIPE_KEY; store its value with: bide secrets set", auth.Get("secret").Name)
	} else if ok {
		hook.Secret, c.secrets[name] = name, true
	}
	return hook
}

// eventPattern never returns nil, so that a faulty pattern still makes an event trigger.
func eventPattern(n document.Node) *pattern.Pattern {
	if !n.Present() {
		return &pattern.Pattern{}
	}
	compiled, err := pattern.Compile(n.JSON())
	if err == nil {
		return compiled
	}
	message := err.Error()
	if placed, ok := errors.AsType[*pattern.Error](err); ok {
		for _, key := range placed.Path {
			inner := n.Field(key)
			if index, err := strconv.Atoi(key); err == nil && n.IsList() && index < len(n.List()) {
				inner = n.List()[index]
			}
			if !inner.Present() {
				break
			}
			n = inner
		}
		message = placed.Message
	}
	n.Errorf("%s: %s", n.Name, message)
	return &pattern.Pattern{}
}

// ParseRecordType checks a type of record, and gives it the Unicode form that it has in a record's key.
func ParseRecordType(text string) (string, error) {
	key, err := ParseRecordKey(text + "/id")
	if err != nil || key.ID != "id" {
		return "", fmt.Errorf("%.80q is not a type of record, which is the part of a key before its first slash: %s", text, labelRule)
	}
	return key.Type, nil
}

func recordTrigger(n document.Node) *RecordTrigger {
	f := n.Fields("type", "fields")
	trigger := &RecordTrigger{}
	trigger.Type, _ = document.Parsed(f.Require("type"), ParseRecordType)
	for _, item := range f.Get("fields").OneOrMany() {
		if field, ok := item.Text(); ok {
			trigger.Fields = append(trigger.Fields, field)
		}
	}
	return trigger
}
