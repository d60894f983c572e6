package workflow

import (
	"errors"
	"net/http"
	"strings"
	"unicode/utf8"

	"bide/internal/base/document"
	"bide/internal/base/expression"
	"bide/internal/base/mask"
	"bide/internal/base/value"
	"bide/internal/core/workflow/summary"
	"bide/internal/core/workflow/syntax"
)

// maxSlackText is where Slack cuts a message short.
const maxSlackText = 40_000

var slackKeys = syntax.Keys{
	{
		Name: "url", Type: syntax.String{}, Required: true,
		Help:  "An incoming webhook. It is a credential, so keep it in a secret.",
		Label: "Webhook URL", Example: "${{ secrets.SLACK_URL }}",
	},
	{Name: "text", Type: syntax.Text{}, Required: true, Help: "The message. Piped data is escaped.", Control: syntax.Prose},
	idempotentKey,
}

var slackStep = &StepKind{
	Key: syntax.Key{
		Name: "slack", Type: syntax.Mapping{Keys: slackKeys},
		Help:    "Posts a message to Slack.",
		Starter: "url: ${{ secrets.SLACK_URL }}\ntext:",
	},
	Card: Card{
		Title: "Slack", Purpose: "Post a message", Family: TaskFamily,
		Icon: "M10 4 8 20M16 4l-2 16M5 9h15M4 15h15", Summary: summary.Naming("Slack:", "text"),
	},
	compileTask: compileSlack,
	output:      fixedOutput(replyShape),
}

// slackTask posts one message to an incoming webhook.
type slackTask struct {
	url, text  *expression.Template
	idempotent bool
}

func (*slackTask) action() {}

func compileSlack(s *scope, n document.Node) Task {
	f := slackKeys.Read(n)
	return &slackTask{
		url:        s.url(f.Get("url")),
		text:       s.template(f.Get("text")),
		idempotent: f.Flag("idempotent"),
	}
}

// Call implements Task.
func (t *slackTask) Call(s expression.Scope, origin Origin) (Call, error) {
	target, trusted, err := t.url.URL(s)
	if err != nil {
		return nil, err
	}
	text, err := t.text.Escaped(s, mask.EscapeSlack)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("text is empty, and Slack takes no empty message")
	}
	if err := within("text", utf8.RuneCountInString(text), maxSlackText, "characters"); err != nil {
		return nil, err
	}
	call, err := Delivery(target.String(), origin.Key, map[string]any{"text": text})
	if err != nil {
		return nil, err
	}
	call.Trusted = trusted
	call.Idempotent = t.idempotent
	call.shown = map[string]any{"url": call.URL, "text": text}
	return call, value.Check(call.shown)
}

// Delivery returns a POST of a JSON message. It follows no redirect: most would drop
// the message on the way, and the page at their end would pass for a receipt.
func Delivery(url, idempotencyKey string, message map[string]any) (*HTTPCall, error) {
	body, err := value.Encode(message)
	return &HTTPCall{
		Method: http.MethodPost, URL: url, Body: body, NoRedirects: true,
		Header: http.Header{"Content-Type": {contentTypes["json"]}, "Idempotency-Key": {idempotencyKey}},
	}, err
}
