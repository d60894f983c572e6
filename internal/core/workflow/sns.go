package workflow

import (
	"bide/internal/base/document"
	"bide/internal/base/expression"
)

// MaxSNSSubject is the most characters that SNS takes in a subject.
const MaxSNSSubject = 99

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

func compileSNS(s *scope, n document.Node) Action {
	f := n.Fields("topic", "message", "json", "subject", "group", "dedupe", "idempotent")
	return &snsTask{s.message(f, "sns", "topic", "message"), field(s, f.Get("subject"), line(MaxSNSSubject))}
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
