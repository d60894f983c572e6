package workflow

import (
	"fmt"

	"bide/internal/base/document"
	"bide/internal/base/expression"
	"bide/internal/core/workflow/summary"
	"bide/internal/core/workflow/syntax"
)

// MaxSNSSubject is the most characters that SNS takes in a subject.
const MaxSNSSubject = 99

var snsKeys = syntax.Keys{
	{Name: "topic", Type: syntax.Text{}, Required: true, Help: "A name or ARN.", Example: "A name or an ARN"},
	messageJSONKey,
	messageTextKey("message"),
	{Name: "subject", Type: syntax.Text{}, Help: fmt.Sprintf("One line of at most %d characters.", MaxSNSSubject)},
	messageGroupKey,
	messageDedupeKey,
	idempotentKey,
}

var snsStep = &StepKind{
	Key: syntax.Key{Name: "sns", Type: syntax.Mapping{Keys: snsKeys}, Help: "Publishes to an SNS topic. The output has message_id."},
	Card: Card{
		Title: "SNS", Purpose: "Publish to a topic", Family: AWSFamily,
		Icon: "M4 10v4h3l9 5V5l-9 5zM20 9v6", Summary: summary.Naming("Publish to", "topic"),
	},
	compileTask: compileSNS,
	output:      fixedOutput(messageShape),
}

// SNSCall is an attempt of an sns step.
type SNSCall struct {
	Message
	// Subject is one line, and may be empty.
	Subject string
}

// snsTask publishes one message to a topic.
type snsTask struct {
	messageFields
	subject *Field[string]
}

func (*snsTask) action() {}

func compileSNS(s *scope, n document.Node) Task {
	f := snsKeys.Read(n)
	return &snsTask{
		messageFields: s.message(f, "sns", "topic", "message"),
		subject:       field(s, f.Get("subject"), line(MaxSNSSubject)),
	}
}

// Call implements Task.
func (t *snsTask) Call(s expression.Scope, origin Origin) (Call, error) {
	message, err := t.get(s, origin)
	if err != nil {
		return nil, err
	}
	subject, err := t.subject.Get(s, "")
	show(message.shown, map[string]string{"subject": subject})
	return &SNSCall{Message: message, Subject: subject}, err
}
