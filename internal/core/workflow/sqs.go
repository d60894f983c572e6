package workflow

import (
	"errors"
	"strings"
	"time"

	"bide/internal/base/document"
	"bide/internal/base/expression"
	"bide/internal/base/times"
	"bide/internal/core/workflow/summary"
	"bide/internal/core/workflow/syntax"
)

var queueDelaySpan = document.Span{Shortest: "0s", Longest: "15m"}

var sqsKeys = syntax.Keys{
	{Name: "queue", Type: syntax.Text{}, Required: true, Help: "A name, ARN or URL.", Example: "A name, a URL or an ARN"},
	messageJSONKey,
	messageTextKey("body"),
	{Name: "delay", Type: syntax.Duration{Span: queueDelaySpan}, Help: "Not on a FIFO queue."},
	messageGroupKey,
	messageDedupeKey,
	idempotentKey,
}

var sqsStep = &StepKind{
	Key: syntax.Key{Name: "sqs", Type: syntax.Mapping{Keys: sqsKeys}, Help: "Sends a message to an SQS queue. The output has message_id."},
	Card: Card{
		Title: "SQS", Purpose: "Send to a queue", Family: AWSFamily,
		Icon: "M3 7v10M8 7v10M12 12h9M17 8l4 4-4 4", Summary: summary.Naming("Send to", "queue"),
	},
	compileTask: compileSQS,
	output:      fixedOutput(messageShape),
}

// SQSCall is an attempt of an sqs step.
type SQSCall struct {
	Message
	// DelaySeconds is 0 where the queue's own delay holds.
	DelaySeconds int
}

// sqsTask sends one message to a queue.
type sqsTask struct {
	messageFields
	delay *Field[time.Duration]
}

func (*sqsTask) action() {}

func compileSQS(s *scope, n document.Node) Task {
	f := sqsKeys.Read(n)
	t := &sqsTask{
		messageFields: s.message(f, "sqs", "queue", "body"),
		delay:         field(s, f.Get("delay"), parseQueueDelay),
	}
	if queue, written := t.target.Written(); written && queue.IsFIFO() {
		f.Forbid("to a FIFO queue, which has one delay for all its messages", "delay")
	}
	return t
}

func parseQueueDelay(text string) (time.Duration, error) {
	delay, err := times.ParseDuration(text)
	if err != nil {
		return 0, err
	}
	return delay, queueDelaySpan.Check(delay)
}

// Call implements Task.
func (t *sqsTask) Call(s expression.Scope, origin Origin) (Call, error) {
	message, err := t.get(s, origin)
	if err != nil {
		return nil, err
	}
	if strings.ContainsFunc(message.Body, refusedBySQS) {
		return nil, errors.New("the message holds a character that SQS refuses: a control character other than a tab or line break, U+FFFE or U+FFFF")
	}
	delay, err := t.delay.Get(s, 0)
	if err != nil {
		return nil, err
	}
	call := &SQSCall{Message: message, DelaySeconds: int((delay + time.Second - 1) / time.Second)}
	if delay > 0 {
		if message.Target.IsFIFO() {
			return nil, errors.New("delay does not apply to a FIFO queue, which has one delay for all its messages")
		}
		call.shown["delay_seconds"] = call.DelaySeconds
	}
	return call, nil
}

func refusedBySQS(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF
}
