// Package workflow turns a workflow document into its validated, compiled form.
//
// It is also where the document's language is declared. Each kind of step (StepKind), kind of trigger
// (TriggerKind) and setting (Setting) is declared once, beside the code that compiles it, in the vocabulary
// of package syntax. The JSON Schema, the canvas and the settings page are derived from those declarations.
//
// Stored documents are compiled again when they are read, so Compile may become more lenient but never stricter.
package workflow

import (
	"maps"
	"regexp"
	"slices"
	"time"

	"bide/internal/base/document"
	"bide/internal/base/expression"
	"bide/internal/core/workflow/syntax"
)

// The limits of a document.
const (
	MaxDocumentSize = 256 << 10
	MaxSteps        = 500
	MaxNesting      = 10
	MaxCalendars    = 8
)

// NameRule describes the names of workflows.
const NameRule = "1 to 48 of a-z, 0-9 and -"

var namePattern = regexp.MustCompile(`^[a-z0-9-]{1,48}$`)

// NameType is the type of a key that names a workflow or a calendar.
var NameType = syntax.Name{Pattern: namePattern}

// DescriptionKey declares the description of anything that has one.
var DescriptionKey = syntax.Key{Name: "description", Type: syntax.Remark, Help: "For whoever reads it."}

func documentKeys(triggers syntax.Keys) syntax.Keys {
	return syntax.Keys{
		{
			Name: "name", Type: NameType, Required: true,
			Help: "The workflow's name: a-z, 0-9 and -, up to 48 characters.",
			Hint: "Letters a-z, digits and hyphens. It cannot change once it is saved.",
		},
		DescriptionKey,
		{Name: "timezone", Type: syntax.Zone, Default: "UTC", Help: "Every time without an offset is read in it.", Label: "Time zone"},
		{Name: "trigger", Type: syntax.Mapping{Keys: triggers, Single: true}, Default: "manual", Help: "What starts a run.", Label: "Starts"},
		{
			Name: "if", Type: syntax.Condition{},
			Help:  "An expression on trigger. Unless it holds, there is no run.",
			Label: "Run only if", Example: `trigger.body.country == "DE"`,
		},
		{
			Name: "dedupe", Type: syntax.Text{},
			Help:  "An expression. For 7 days, a trigger with the same result makes no second run.",
			Label: "Duplicates have the same", Example: "trigger.body.id", Control: syntax.Code,
		},
		{Name: "steps", Type: syntax.Steps{}, Required: true, Help: "What a run does, in order."},
		{Name: "settings", Type: syntax.Mapping{Keys: settingKeys}, Help: "Retries, limits, logs, notifications, the delayed start and flow control."},
	}
}

// ValidName says whether a workflow could have that name.
func ValidName(name string) bool { return namePattern.MatchString(name) }

// Workflow is a compiled document. It is never changed, so runs share it.
type Workflow struct {
	Name, Description string
	Zone              *time.Location
	Trigger           Trigger
	// If and Dedupe are nil where the document has none.
	If, Dedupe *expression.Expression
	Steps      []*Step
	Settings   Settings
	// Source is the document's text.
	Source string
	// Flaw is empty but in a StandIn, where it says why the document does not compile.
	Flaw string

	// ByID holds every step, however deeply nested.
	ByID map[string]*Step
	// Callbacks holds the callback waits by their names.
	Callbacks map[string]*Step
	// Uses names what the workflow needs from its installation.
	Uses Uses
	// Calls says that it has a call step, and DrawsUUIDs that it uses uuid().
	Calls, DrawsUUIDs bool
	// WritesBackReads says that the set of some record step reads the output of another.
	WritesBackReads bool
}

// Uses lists names, sorted. One that is read only with a default is not needed.
type Uses struct {
	Secrets, Vars, Workflows, Calendars []string
	// Mail says that a step or a notification sends mail.
	Mail bool
}

// Parse is Compile for text that holds one document. Its error is a document.Problems.
func Parse(file string, data []byte) (*Workflow, document.Problems, error) {
	doc, err := document.One(file, data)
	if err != nil {
		return nil, nil, err
	}
	w, problems := Compile(doc)
	return w, problems, problems.Err()
}

// Compile returns every problem of a stored document, and the workflow unless one of them is an error.
// New text goes through CompileNew.
func Compile(doc *document.Document) (*Workflow, document.Problems) {
	root, ok := doc.Parse(MaxDocumentSize)
	if !ok {
		return nil, doc.Problems()
	}
	c := newCompiler(doc.Source)
	c.compile(root)
	problems := doc.Problems()
	if problems.Err() != nil {
		return nil, problems
	}
	return c.workflow, problems
}

func newCompiler(source string) *compiler {
	return &compiler{
		workflow: &Workflow{Source: source, ByID: map[string]*Step{}, Callbacks: map[string]*Step{}},
		secrets:  names{}, vars: names{}, children: names{}, calendars: names{}, declared: map[string]document.Node{},
	}
}

func (c *compiler) compile(root document.Node) {
	w := c.workflow
	f := DocumentKeys.Read(root)
	w.Name = f.Get("name").Matching(namePattern, NameRule)
	w.Description = optionalText(f.Get("description"))
	w.Zone = f.Get("timezone").Zone(time.UTC)
	w.Trigger = c.trigger(f.Get("trigger"))
	w.Settings = c.settings(f.Get("settings"))
	w.If = c.beforeRun().expression(f.Get("if"))
	w.Dedupe = c.beforeRun().expression(f.Get("dedupe"))
	w.Steps = c.steps(f.Get("steps"), &scope{compiler: c, visible: names{}})
	noteOutputFeeds(w.Steps)
	for _, check := range c.later {
		check()
	}
	w.Uses = Uses{
		Secrets:   c.secrets.sorted(),
		Vars:      c.vars.sorted(),
		Workflows: c.children.sorted(),
		Calendars: c.calendars.sorted(),
		Mail:      c.sendsMail,
	}
}

// compiler holds what one document's parts must know of each other.
type compiler struct {
	workflow                           *Workflow
	secrets, vars, children, calendars names
	declared                           map[string]document.Node // each step's id
	stepCount                          int
	sendsMail                          bool
	expressions                        expression.Compiler
	// later holds the checks that need every step to be known.
	later []func()
	// review is nil unless the text is new.
	review *review
}

// calendar returns the name of a calendar that the workflow uses, or "" if there is none.
func (c *compiler) calendar(n document.Node) string {
	name := n.Matching(namePattern, "a calendar's name, which is "+NameRule)
	if name != "" && !c.calendars[name] {
		c.calendars[name] = true
		if len(c.calendars) > MaxCalendars {
			n.Errorf("the workflow uses more calendars than the limit of %d", MaxCalendars)
		}
	}
	return name
}

type names map[string]bool

func (n names) sorted() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(n)), func(name string) bool { return !n[name] })
}

func optionalText(n document.Node) string {
	if n.IsNull() {
		return ""
	}
	text, _ := n.Text()
	return text
}
