package workflow

import (
	"regexp"
	"time"

	"bide/internal/base/document"
	"bide/internal/base/expression"
	"bide/internal/core/workflow/syntax"
)

// Occasion is what a notification is about.
type Occasion string

// The occasions.
const (
	OnFailure  Occasion = "failure"
	OnSuccess  Occasion = "success"
	OnRetrying Occasion = "retrying"
)

// Occasions lists every Occasion.
var Occasions = []Occasion{OnFailure, OnSuccess, OnRetrying}

// Key is the key of the occasion's recipients under notify.
func (o Occasion) Key() string { return "on_" + string(o) }

// Notify lists whom to tell on each occasion.
type Notify map[Occasion][]Recipient

// Channels are the ways of telling someone.
var Channels = ChannelKeys.Names()

// ChannelKeys declares a recipient, which has one of them.
var ChannelKeys = syntax.Keys{
	{Name: "email", Type: syntax.String{}, Help: "A mail address."},
	{Name: "slack", Type: syntax.String{}, Help: "The URL of a Slack incoming webhook.", Label: "Slack URL"},
	{Name: "webhook", Type: syntax.String{}, Help: "A URL that gets a POST.", Label: "Webhook URL"},
	{Name: "sns", Type: syntax.String{}, Help: "A topic's ARN.", Label: "SNS topic"},
}

var recipientsType = syntax.OneOrMany(syntax.Mapping{Keys: ChannelKeys, Single: true})

var notifyKeys = syntax.Keys{
	{Name: OnFailure.Key(), Type: recipientsType, Help: "When a run ends failed or timed_out.", Label: "When a run fails or times out"},
	{Name: OnRetrying.Key(), Type: recipientsType, Help: "When a step has been failing for 15 minutes.", Label: "When a step has been failing for 15 minutes"},
	{Name: OnSuccess.Key(), Type: recipientsType, Help: "When a run succeeds. Only with a schedule trigger.", Label: "When a run succeeds"},
}

var notifySetting = &Setting{
	Key:     syntax.Key{Name: "notify", Type: syntax.OrNone{Of: syntax.Mapping{Keys: notifyKeys}}, Help: "Whom to tell."},
	Section: notifySection,
	binding: binding{read: readNotify, show: showNotify},
}

// Recipient is one entry of a notify list.
type Recipient struct {
	Channel string
	// Written is the address as the document has it. Address may read secrets and vars.
	Written string
	Address *expression.Template
}

var topicPattern = regexp.MustCompile(`^arn:[a-z-]+:sns:[a-z0-9-]+:[0-9]{12}:[A-Za-z0-9_.-]+$`)

func readNotify(in reading, s *Settings) {
	f := notifyKeys.Read(in.node)
	s.Notify = Notify{}
	for _, occasion := range Occasions {
		for _, item := range f.Get(occasion.Key()).OneOrMany() {
			s.Notify[occasion] = append(s.Notify[occasion], in.recipient(item))
		}
	}
	if len(s.Notify[OnSuccess]) > 0 && in.workflow.Trigger.Schedule == nil {
		f.Get(OnSuccess.Key()).Errorf("settings.notify.on_success works only with a schedule trigger; for other runs, end the workflow with a step that sends the message")
	}
}

func showNotify(s *Settings, _ spelling) any {
	lists := map[string]any{}
	for _, occasion := range Occasions {
		recipients := []any{}
		for _, r := range s.Notify[occasion] {
			recipients = append(recipients, map[string]any{r.Channel: r.Written})
		}
		lists[occasion.Key()] = recipients
	}
	return lists
}

func (c *compiler) recipient(n document.Node) Recipient {
	f := ChannelKeys.Read(n)
	r := Recipient{Channel: f.ExactlyOne(Channels...)}
	if r.Channel == "" {
		return r
	}
	if r.Channel == "email" {
		c.sendsMail = true
	}
	address := f.Get(r.Channel)
	if r.Channel == "slack" || r.Channel == "webhook" {
		r.Address = c.beforeRun().url(address)
	} else {
		r.Address = c.beforeRun().template(address)
	}
	if r.Address == nil {
		return r
	}
	r.Written, _ = address.Text()
	for _, read := range r.Address.Reads() {
		if read.Root != "secrets" && read.Root != "vars" {
			address.ErrorAt(read.Offset, "%s may read only secrets and vars, since one message can stand for many runs", address.Name)
		}
	}
	if _, plain := r.Address.Literal(); !plain {
		return r
	}
	switch r.Channel {
	case "email":
		document.Parsed(address, ParseAddresses)
	case "sns":
		address.Matching(topicPattern, "a topic's ARN, such as arn:aws:sns:eu-west-1:123456789012:alerts")
	}
	return r
}

// Notification is one message to one recipient. All its text is masked already.
type Notification struct {
	// ID is the same for every recipient and attempt of one message.
	ID               string
	Channel, Address string
	Workflow         string
	On               Occasion
	At               time.Time
	// Count is how many runs it stands for. Run, Step, Reason and Link are those of the latest.
	Count                   int
	Run, Step, Reason, Link string
}
