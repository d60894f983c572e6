package workflow

import (
	"errors"
	"regexp"

	"bide/internal/base/expression"
	"bide/internal/base/value"
	"bide/internal/core/workflow/syntax"
)

var messageIDPattern = regexp.MustCompile(`^[!-~]{1,128}$`)

// The keys that sqs and sns steps share.
var (
	messageJSONKey = syntax.Key{
		Name: "json", Type: syntax.JSON{},
		Help:  "The message as any JSON.",
		Label: "JSON message", Example: "id: ${{ trigger.body.id }}",
	}
	messageGroupKey  = syntax.Key{Name: "group", Type: syntax.Text{}, Help: "The message group, which FIFO requires.", Hint: "Required for FIFO."}
	messageDedupeKey = syntax.Key{
		Name: "dedupe", Type: syntax.Text{},
		Help:  "On FIFO, the id for duplicates. The default is the step's idempotency key.",
		Label: "Deduplication id", Hint: "Only for FIFO.",
	}
)

func messageTextKey(name string) syntax.Key {
	return syntax.Key{Name: name, Type: syntax.Text{}, Help: "The message as text.", Label: "Or a text message", Control: syntax.Prose}
}

var messageShape = expression.ObjectShape(shapeKeys{"message_id": expression.TextShape, "sequence_number": expression.TextShape})

// Message is what an sqs or sns step sends.
type Message struct {
	Target Target
	Body   string
	// Group may be empty unless the target is FIFO. Dedupe is empty unless it is.
	Group, Dedupe string
	// Idempotent says that it may be sent again when no answer came.
	Idempotent bool

	shown map[string]any
}

// Input implements Call.
func (m *Message) Input() any { return m.shown }

// messageFields are the compiled keys that sqs and sns steps share.
type messageFields struct {
	target *Field[Target]
	// One of text and json is nil.
	text          *Field[string]
	json          *Piped
	group, dedupe *Field[string]
	idempotent    bool
}

func (s *scope) message(f syntax.Fields, service, targetKey, textKey string) messageFields {
	f.ExactlyOne(textKey, "json")
	m := messageFields{
		target:     s.target(f.Get(targetKey), service),
		text:       field(s, f.Get(textKey), anyText),
		json:       s.piped(f.Get("json")),
		group:      field(s, f.Get("group"), parseMessageID),
		dedupe:     field(s, f.Get("dedupe"), parseMessageID),
		idempotent: f.Flag("idempotent"),
	}
	if target, written := m.target.Written(); written {
		if err := m.suits(target); err != nil {
			f.Get(targetKey).Errorf("%s: %v", f.Name, err)
		}
	}
	return m
}

func parseMessageID(text string) (string, error) {
	if !messageIDPattern.MatchString(text) {
		return "", errors.New("it must be 1 to 128 ASCII letters, digits and punctuation marks, with no space")
	}
	return text, nil
}

func (m messageFields) suits(target Target) error {
	switch {
	case target.IsFIFO() && m.group == nil:
		return errors.New("a FIFO " + m.target.name + " needs a group, within which it keeps messages in order")
	case !target.IsFIFO() && m.dedupe != nil:
		return errors.New("dedupe works only with a FIFO " + m.target.name + ", whose name ends in .fifo")
	}
	return nil
}

func (m messageFields) get(s expression.Scope, origin Origin) (Message, error) {
	target, err := m.target.Get(s, Target{})
	if err != nil {
		return Message{}, err
	}
	if err := m.suits(target); err != nil {
		return Message{}, err
	}
	message := Message{Target: target, Idempotent: m.idempotent, shown: map[string]any{m.target.name: target.shown}}
	if message.Body, err = m.body(s, message.shown); err != nil {
		return Message{}, err
	}
	if message.Group, err = m.group.Get(s, ""); err != nil {
		return Message{}, err
	}
	if target.IsFIFO() {
		if message.Dedupe, err = m.dedupe.Get(s, origin.Key); err != nil {
			return Message{}, err
		}
	}
	if message.Body == "" {
		return Message{}, errors.New("the message is empty, which AWS refuses")
	}
	show(message.shown, map[string]string{"group": message.Group, "dedupe": message.Dedupe})
	return message, within("the message", len(message.Body), maxAWSMessage, "bytes")
}

func (m messageFields) body(s expression.Scope, shown map[string]any) (string, error) {
	if m.text != nil {
		text, err := m.text.Get(s, "")
		shown[m.text.name] = text
		return text, err
	}
	v, err := m.json.Value(s)
	if err != nil {
		return "", err
	}
	shown["json"] = v
	encoded, err := value.Encode(v)
	return string(encoded), err
}
