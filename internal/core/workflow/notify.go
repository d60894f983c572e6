package workflow

import (
	"regexp"
	"time"

	"bide/internal/base/document"
	"bide/internal/base/expression"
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

// Notify lists whom to tell on each occasion.
type Notify map[Occasion][]Recipient

// Channels are the ways of telling someone.
var Channels = []string{"email", "slack", "webhook", "sns"}

// Recipient is one entry of a notify list.
type Recipient struct {
	Channel string
	// Written is the address as the document has it. Address may read secrets and vars.
	Written string
	Address *expression.Template
}

var topicPattern = regexp.MustCompile(`^arn:[a-z-]+:sns:[a-z0-9-]+:[0-9]{12}:[A-Za-z0-9_.-]+$`)

func (c *compiler) notify(n document.Node) Notify {
	f := n.Fields("on_failure", "on_success", "on_retrying")
	notify := Notify{}
	for _, occasion := range Occasions {
		for _, item := range f.Get("on_" + string(occasion)).OneOrMany() {
			notify[occasion] = append(notify[occasion], c.recipient(item))
		}
	}
	if len(notify[OnSuccess]) > 0 && c.workflow.Trigger.Kind() != "schedule" {
		f.Get("on_success").Errorf("settings.notify.on_success works only with a schedule trigger; for other runs, end the workflow with a step that sends the message")
	}
	return notify
}

func (c *compiler) recipient(n document.Node) Recipient {
	f := n.Fields(Channels...)
	r := Recipient{Channel: f.ExactlyOne(Channels...)}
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
	if _, plain := r.Address.Literal(); plain && r.Channel == "email" {
		document.Parsed(address, ParseAddresses)
	} else if plain && r.Channel == "sns" {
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
