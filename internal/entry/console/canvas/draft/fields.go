package draft

import "bide/internal/base/signature"

// Control is how a field is filled in.
type Control int

// The controls. Line, Code, Prose and Choice hold text, which is quoted as YAML needs. Data and List hold YAML.
const (
	Line Control = iota
	// Code is a Line that holds an expression.
	Code
	Prose
	Choice
	Data
	// List is Data that is mostly short.
	List
)

// Spec describes a field.
type Spec struct {
	// Key is the field's path from its step, or for the trigger from the document's root, with dots.
	Key     string
	Label   string
	Control Control
	// Example stands in a field while it is empty. For a Choice it names what holds then.
	Example string
	Hint    string
	Options []string
	// Kept leaves the key in the document when the field is emptied, since it says what the step is.
	Kept bool
}

// Variant is one of the shapes that a kind can have. It is in force if its first key is written.
type Variant struct {
	Label string
	Keys  []string
	// starter is the YAML that the first key begins with.
	starter string
}

type formSpec struct {
	// starter follows the kind's key in a new step.
	starter string
	fields  []Spec
	// question is the label of the choice between variants.
	question string
	variants []Variant
	isTask   bool
}

func text(key, label, example string) Spec { return Spec{Key: key, Label: label, Example: example} }

func with(control Control, key, label, example string) Spec {
	return Spec{Key: key, Label: label, Control: control, Example: example}
}

func choice(key, label, fallback string, options ...string) Spec {
	return Spec{Key: key, Label: label, Control: Choice, Example: fallback, Options: options}
}

func flag(key, label, fallback string) Spec { return choice(key, label, fallback, "true", "false") }

func (s Spec) hint(hint string) Spec {
	s.Hint = hint
	return s
}

func (s Spec) kept() Spec {
	s.Kept = true
	return s
}

func task(kind, starter string, fields ...Spec) formSpec {
	repeatable := flag(kind+".idempotent", "Safe to send twice", "false").hint("If so, a request that was sent but not answered is retried.")
	return formSpec{starter: starter, fields: append(fields, repeatable), isTask: true}
}

func fifo(kind string) []Spec {
	return []Spec{text(kind+".group", "Group", "").hint("Required for FIFO."), text(kind+".dedupe", "Deduplication id", "").hint("Only for FIFO.")}
}

var (
	idField      = text("id", "Id", "").hint("Later steps read its result as steps.ID.output.").kept()
	commonFields = []Spec{
		with(Code, "if", "Run only if", "trigger.body.total > 100"),
		with(List, "needs", "Needs", "[charge, reserve]").hint("It is skipped if one of these steps failed."),
		flag("optional", "Optional", "false").hint("If so, its failure does not fail the run."),
	}
	taskFields = []Spec{
		text("timeout", "Timeout of an attempt", "30s"),
		text("retry", "Retry for", "As in the settings").hint("A period up to 24h, or never. Or give a count and an interval."),
		text("retry.count", "Retry count", ""),
		text("retry.interval", "Retry interval", ""),
	}

	// The orders in which new keys are written.
	workflowKeys = []string{"name", "description", "timezone", "trigger", "if", "dedupe", "steps", "settings"}
	caseKeys     = []string{"if", "steps"}
)

var triggerForm = formSpec{
	question: "Starts",
	variants: []Variant{
		{"By hand, or when called", []string{"trigger.manual"}, "{}"},
		{"On a webhook", []string{"trigger.webhook", "trigger.webhook.auth", "trigger.webhook.auth.signature", "trigger.webhook.auth.secret", "trigger.webhook.sync"}, "{}"},
		{"On a schedule", []string{"trigger.schedule", "trigger.schedule.cron", "trigger.schedule.every", "trigger.schedule.calendar", "trigger.schedule.days"}, "cron: 0 9 * * 1-5"},
		{"On an event", []string{"trigger.event", "trigger.event.pattern"}, "pattern:\n  source: [shop.orders]"},
		{"When a record changes", []string{"trigger.record", "trigger.record.type", "trigger.record.fields"}, "type:"},
	},
	fields: []Spec{
		choice("trigger.webhook.auth", "Callers need", "the token, or the signature below", "token", "none"),
		choice("trigger.webhook.auth.signature", "Signature", "none", signature.Schemes...),
		text("trigger.webhook.auth.secret", "Name of the signing secret", "STRIPE_KEY"),
		flag("trigger.webhook.sync", "The caller waits for the answer", "false"),
		with(Code, "trigger.schedule.cron", "Cron", "0 9 * * 1-5").hint("Minute, hour, day, month, weekday."),
		text("trigger.schedule.every", "Or every", "15m"),
		text("trigger.schedule.calendar", "Calendar", ""),
		choice("trigger.schedule.days", "On the calendar's days", "open", "open", "first_open", "last_open"),
		with(Data, "trigger.event.pattern", "EventBridge pattern", "source: [shop.orders]"),
		text("trigger.record.type", "Type of record", "contact"),
		with(List, "trigger.record.fields", "Fields", "Any field"),
		with(Code, "if", "Run only if", `trigger.body.country == "DE"`),
		with(Code, "dedupe", "Duplicates have the same", "trigger.body.id"),
	},
}

var workflowFields = []Spec{
	text("name", "Name", "").hint("Letters a-z, digits and hyphens. It cannot change once it is saved.").kept(),
	text("description", "Description", ""),
	text("timezone", "Time zone", "UTC"),
}
