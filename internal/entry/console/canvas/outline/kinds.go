package outline

import "bide/internal/base/document"

// Kind is a kind of step or trigger, as the canvas shows it.
type Kind struct {
	// Key is the kind's key in the document, and empty for a step that has none.
	Key         string
	Name, About string
	// Family gives kinds that are alike one colour.
	Family string
	// Icon is a path in a box of 24 by 24.
	Icon string
	// Lanes leads from a step to its list of cases or branches, if it can have several.
	Lanes document.Path

	summary func(body document.Node) string
}

// The families.
const (
	Task    = "task"
	AWS     = "aws"
	Data    = "data"
	Flow    = "flow"
	Time    = "time"
	Trigger = "trigger"
)

const (
	circle     = "M3 12a9 9 0 1 0 18 0 9 9 0 0 0-18 0"
	clockIcon  = circle + "M12 7v5l3 2"
	recordIcon = "M5 6c0-4 14-4 14 0s-14 4-14 0v12c0 4 14 4 14 0V6M5 12c0 4 14 4 14 0"
	boltIcon   = "M13 3 5 14h6l-1 7 8-11h-6z"
)

// Kinds lists the kinds of step.
var Kinds = []Kind{
	{"http", "HTTP request", "Call any API", Task, circle + "M3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18", nil, request},
	{"email", "Email", "Send a mail", Task, "M3 5h18v14H3zM3 7l9 7 9-7", nil, naming("Email", "to")},
	{"slack", "Slack", "Post a message", Task, "M10 4 8 20M16 4l-2 16M5 9h15M4 15h15", nil, naming("Slack:", "text")},
	{"branch", "Branch", "Take the first case that holds", Flow, "M12 3v7M12 10l-7 6v5M12 10l7 6v5", document.Path{"branch"}, cases},
	{"loop", "Loop", "Repeat for each item, or until done", Flow, "M17 3l3 3-3 3M4 12V9a3 3 0 0 1 3-3h13M7 21l-3-3 3-3M20 12v3a3 3 0 0 1-3 3H4", nil, repetition},
	{"parallel", "Parallel", "Run branches side by side", Flow, "M3 5h18M6 5v15M12 5v15M18 5v15", document.Path{"parallel", "branches"}, branches},
	{"wait", "Wait", "For a time, record or event", Time, "M6 3h12M6 21h12M7 3c0 9 10 9 10 18M17 3c0 9-10 9-10 18", nil, waiting},
	{"call", "Call", "Run another workflow", Flow, "M11 5H4v15h15v-7M15 3h6v6M21 3l-10 10", nil, naming("Call", "workflow")},
	{"end", "End", "End the run here", Flow, "M5 21V4h14l-3 4.5 3 4.5H5", nil, ending},
	{"set", "Set", "Compute values", Data, "M9 4C4 4 9 12 4 12c5 0 0 8 5 8M15 4c5 0 0 8 5 8-5 0 0 8-5 8", nil, computed},
	{"record", "Record", "Read or change a record", Data, recordIcon, nil, recorded},
	{"signal", "Signal", "Wake runs that wait", Data, "M5 17h14l-2-3v-4a5 5 0 0 0-10 0v4zM10 20h4", nil, naming("Signal", "name")},
	{"respond", "Respond", "Answer a sync webhook", Data, "M9 5 4 10l5 5M4 10h10a6 6 0 0 1 6 6v3", nil, response},
	{"lambda", "Lambda", "Invoke a function", AWS, "M6 4h4l8 16h2M12 10l-7 10", nil, naming("Invoke", "function")},
	{"sqs", "SQS", "Send to a queue", AWS, "M3 7v10M8 7v10M12 12h9M17 8l4 4-4 4", nil, naming("Send to", "queue")},
	{"sns", "SNS", "Publish to a topic", AWS, "M4 10v4h3l9 5V5l-9 5zM20 9v6", nil, naming("Publish to", "topic")},
	{"emit", "EventBridge", "Put an event on a bus", AWS, boltIcon, nil, naming("Emit", "detail_type")},
}

// Triggers lists the kinds of trigger, with the default first.
var Triggers = []Kind{
	{"manual", "By hand", "", Trigger, "M8 5v14l11-7z", nil, saying("Or when a workflow calls it")},
	{"webhook", "Webhook", "", Trigger, "M3 12h11M10 8l4 4-4 4M13 4h7v16h-7", nil, webhook},
	{"schedule", "Schedule", "", Trigger, clockIcon, nil, schedule},
	{"event", "Event", "", Trigger, boltIcon, nil, event},
	{"record", "Record change", "", Trigger, recordIcon, nil, naming("On a change to a", "type")},
}

var unknown = Kind{Name: "Step", Icon: "M9 9a3 3 0 1 1 4 3c-1 .5-1 1-1 2M12 18v.1", summary: saying("Of no known kind")}
