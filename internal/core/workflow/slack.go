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
)

// maxSlackText is where Slack cuts a message short.
const maxSlackText = 40_000

// slackTask posts one message to an incoming webhook.
type slackTask struct {
	url, text  *expression.Template
	idempotent bool
}

func (*slackTask) action() {}

func compileSlack(s *scope, n document.Node) Action {
	f := n.Fields("url", "text", "idempotent")
	return &slackTask{url: s.url(f.Require("url")), text: s.template(f.Require("text")), idempotent: f.Get("idempotent").Bool(false)}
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
	call.Trusted, call.Idempotent = trusted, t.idempotent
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
