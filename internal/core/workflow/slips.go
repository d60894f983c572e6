package workflow

import (
	"regexp"
	"strings"

	"bide/internal/base/document"
	"bide/internal/base/expression"
	"bide/internal/core/workflow/syntax"
)

// Slips are what compiles, but cannot be meant. They are looked for only in new text,
// so these checks may become stricter while what is stored goes on running.

var (
	// hugsData matches a comment whose first word is piped, or is a number: "#${{ id }}", "#INV-${{ id }}", "#1 for ${{ name }}".
	hugsData = regexp.MustCompile(`^#(\S*|\d.*)\$\{\{`)
	// hugsWord matches a comment that could be a tag or a colour: "#general".
	hugsWord = regexp.MustCompile(`^#[^\s#]`)
)

// CompileNew is Compile for text that is to be stored, whose slips are errors too. The workflow is
// returned if they are the only ones, for a caller that finds the same text stored already.
func CompileNew(doc *document.Document) (*Workflow, document.Problems) {
	root, ok := doc.Parse(MaxDocumentSize)
	if !ok {
		return nil, doc.Problems()
	}
	w := CompileNode(root, doc.Source)
	problems := doc.Problems()
	if problems.Excused().Err() != nil {
		return nil, problems
	}
	return w, problems
}

// CompileNode is CompileNew for a workflow that may lie inside another document, and whose own text is source.
// Its problems go to that document, and if one of them is an error the result must not be used.
func CompileNode(root document.Node, source string) *Workflow {
	c := newCompiler(source)
	c.review = &review{
		templates: map[place]site{}, actions: map[*Step]document.Node{},
		outputs: map[*Step]*expression.Shape{}, loopItems: map[*Step]*expression.Shape{},
	}
	c.compile(root)
	c.review.trigger = c.workflow.Trigger.kind().shape()
	c.review.report()
	reportComments(root.Field("settings").Field("notify"))
	return c.workflow
}

// review collects, while a document is compiled, what is then searched for slips. The nil review collects nothing.
type review struct {
	sites []site
	// templates finds the site of a string.
	templates map[place]site
	// steps is in the order of the document, and actions has the value under each one's kind.
	steps   []*Step
	actions map[*Step]document.Node
	// trigger is the shape of `trigger`, which is known once the document is compiled.
	trigger *expression.Shape
	// These have the shapes that have been worked out.
	outputs, loopItems map[*Step]*expression.Shape
}

// place tells one string of one step, since an alias can put the same string into several.
type place struct {
	step *Step
	node document.Node
}

// site is a string that has compiled, to either an expression or a template.
type site struct {
	node       document.Node
	shapes     shapes
	expression *expression.Expression
	template   *expression.Template
}

func (r *review) add(s *scope, found site) {
	if r == nil {
		return
	}
	found.shapes = shapes{review: r, workflow: s.workflow, step: s.step, loop: s.loop}
	r.sites = append(r.sites, found)
	if found.template != nil {
		r.templates[place{s.step, found.node.Named("")}] = found
	}
}

func (r *review) addStep(step *Step, action document.Node) {
	if r != nil {
		r.steps = append(r.steps, step)
		r.actions[step] = action
	}
}

func (r *review) report() {
	for _, s := range r.sites {
		s.report()
	}
	for _, step := range r.steps {
		action := r.actions[step]
		for _, key := range StepKindNamed(step.Kind).Key.Keys() {
			if syntax.TakesJSON(key.Type) {
				r.reportJSONText(step, action.Field(key.Name))
			}
		}
		if _, holdsSteps := step.Action.(Container); holdsSteps {
			action = action.Field("over") // its only data, and its steps have their own turn
		}
		reportComments(action)
	}
}

func (s site) report() {
	var slips []*expression.Error
	if s.template != nil {
		_, slips = s.template.Review(s.shapes)
	} else {
		_, slips = s.expression.Review(s.node.Written(), s.shapes)
	}
	if s.template != nil && s.node.SwallowsComment() {
		s.node.SlipAt(-1, "%s: JSON has no comments, so this one would be sent as a part of the value; remove it", s.node.Name)
	}
	for _, slip := range slips {
		s.node.SlipAt(slip.Offset, "%s: %s", s.node.Name, slip.Message)
	}
}

// reportJSONText finds JSON that is written as text, where the key takes a value.
func (r *review) reportJSONText(step *Step, n document.Node) {
	s, isText := r.templates[place{step, n.Named("")}]
	if !isText {
		return
	}
	if why := s.template.JSONText(); why != "" {
		n.SlipAt(-1, "%s: %s", n.Name, why)
	}
}

// reportComments finds the rest of a value that YAML took for a comment. One with a space after its # is meant as a comment.
func reportComments(n document.Node) {
	for _, comment := range n.Comments() {
		value := comment.After
		_, isText := value.Scalar().(string)
		piped := strings.Contains(comment.Text, "${{")
		const message = `%s: YAML takes %.60q for a comment; put quotes around the whole value, or if it is a comment, %s`
		switch {
		case hugsData.MatchString(comment.Text), hugsWord.MatchString(comment.Text) && (value.IsNull() || isText && piped):
			value.SlipAt(-1, message, value.Name, comment.Text, "a space after the #")
		case isText && strings.HasPrefix(comment.Text, "# ${{") && !strings.Contains(value.Written(), "${{"):
			value.Warnf(message, value.Name, comment.Text, "around what stands before it")
		}
	}
}
