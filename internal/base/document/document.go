// Package document reads the YAML or JSON that people write, and collects
// every problem in it with its line and column.
package document

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxNesting bounds the YAML tree, which also stops an alias that contains itself.
const maxNesting = 200

// Document is one YAML document of a file.
type Document struct {
	// Source is the document's own text, comments included, with Unix line ends.
	Source string

	file      string
	firstLine int // lines of the file before Source
	problems  Problems
}

var (
	startMarker = regexp.MustCompile(`^---(\s|$)`)
	// filler is a line that holds nothing of a document's content.
	filler = regexp.MustCompile(`^(%.*|(---|\.\.\.)?\s*(#.*)?)\n?$`)
)

// Split cuts a file into its documents, so that a syntax error in one hides
// nothing of the others. YAML allows "---" at a line's start nowhere but between them.
func Split(file string, data []byte) ([]*Document, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), data)
	if err != nil {
		return nil, Problems{{File: file, Line: 1, Column: 1, Message: "the file is not text: " + err.Error()}}
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded))

	var documents []*Document
	for _, s := range sectionsOf(text) {
		if s.hasContent {
			documents = append(documents, s.document(file, text))
		}
	}
	if len(documents) == 0 {
		return nil, Problems{{File: file, Line: 1, Column: 1, Message: "the file holds no document"}}
	}
	return documents, nil
}

// section is the part of a file from one "---" to the next.
type section struct {
	start, end int
	// firstLine is how many lines of the file come before it.
	firstLine  int
	hasContent bool
}

// sectionsOf cuts text before each "---". Comments and directives above the first one stay with what follows it.
func sectionsOf(text string) []section {
	var sections []section
	var current section
	seenMarker := false
	lines := 0
	for line := range strings.Lines(text) {
		if startMarker.MatchString(line) {
			if current.hasContent || seenMarker {
				sections = append(sections, current)
				current = section{start: current.end, end: current.end, firstLine: lines}
			}
			seenMarker = true
		}
		current.hasContent = current.hasContent || !filler.MatchString(line)
		current.end += len(line)
		lines++
	}
	return append(sections, current)
}

func (s section) document(file, text string) *Document {
	d := &Document{file: file, firstLine: s.firstLine}
	source, marked := strings.CutPrefix(text[s.start:s.end], "---\n")
	if marked {
		d.firstLine++
	}
	d.Source = withBreaksEscaped(source)
	return d
}

// One is Split for text that must hold exactly one document.
func One(file string, data []byte) (*Document, error) {
	documents, err := Split(file, data)
	if err != nil {
		return nil, err
	}
	if len(documents) > 1 {
		documents[1].report(1, 1, "a second document starts here; send one at a time")
		return nil, documents[1].problems
	}
	return documents[0], nil
}

// Stored returns the document whose Source was stored, to be read as it was then.
func Stored(name, source string) *Document { return &Document{Source: source, file: name} }

// File is the name under which the document's problems are reported.
func (d *Document) File() string { return d.file }

// Problems returns what has been reported since Parse, in the order of the file.
func (d *Document) Problems() Problems { return d.problems.sorted() }

// Parse returns the document's root. If the document is malformed, or larger
// than maxSize once its aliases expand, it reports that and returns false.
func (d *Document) Parse(maxSize int) (Node, bool) {
	d.problems = nil
	if len(d.Source) > maxSize {
		d.refuseSize(maxSize, "")
		return Node{}, false
	}
	tree, err := load(d.Source)
	if err != nil {
		d.reportSyntax(err)
		return Node{}, false
	}
	root := tree
	if tree.Kind == yaml.DocumentNode {
		root = tree.Content[0]
		// The comments around the document stay with its root, for Node.YAML.
		root.HeadComment = tree.HeadComment + root.HeadComment
		root.FootComment += tree.FootComment
	}
	room := maxSize
	switch {
	case fits(root, &room, maxNesting):
		return d.node(root, ""), true
	case room < 0:
		d.refuseSize(maxSize, " once its aliases expand")
	default:
		d.report(1, 1, fmt.Sprintf("the document is nested more than %d deep, or an alias contains itself", maxNesting))
	}
	return Node{}, false
}

func (d *Document) refuseSize(maxSize int, when string) {
	message := fmt.Sprintf("the document is larger than the limit of %d KB%s", maxSize>>10, when)
	d.add(Problem{Line: 1, Column: 1, Message: message, TooLarge: true})
}

// fits walks the tree as its aliases expand, and stops as soon as room or depth runs out.
func fits(n *yaml.Node, room *int, depth int) bool {
	n = resolved(n)
	*room -= max(1, len(n.Value))
	if *room < 0 || depth == 0 {
		return false
	}
	for _, child := range n.Content {
		if !fits(child, room, depth-1) {
			return false
		}
	}
	return true
}

func (d *Document) reportSyntax(err error) {
	if notJSON, ok := errors.AsType[*jsonError](err); ok {
		d.report(notJSON.line, notJSON.column, notJSON.Error())
		return
	}
	var syntax *yaml.LoadError
	if !errors.As(err, &syntax) {
		d.report(1, 1, "invalid YAML: "+err.Error())
		return
	}
	line, column := syntax.Mark.Line, syntax.Mark.Column
	if line == 0 { // the reader knows only the offset of a bad byte
		before := d.Source[:min(syntax.Mark.Index, len(d.Source))]
		line = 1 + strings.Count(before, "\n")
		column = len(before) - strings.LastIndexByte(before, '\n')
	}
	message := "invalid YAML: " + syntax.Message
	switch text := d.line(line); {
	case syntax.Stage == yaml.ReaderStage:
		message += "; save the file as UTF-8"
	case strings.HasPrefix(strings.TrimLeft(text, " "), "\t"):
		message += "; indent with spaces, not tabs"
	case strings.HasPrefix(text, "```"):
		message += "; remove the lines of ``` around the document"
	case jsonComment.MatchString(d.line(1) + d.line(line-1) + text):
		message += "; remove any comment with // or /*, since JSON has none, and YAML's begin with #"
	case strings.Contains(d.line(line-1)+text, "\u00a0"): // it is often noticed only on the next line
		message += "; replace the no-break spaces on this line or the one before, as copying from a web page leaves them, with plain ones"
	case strings.Contains(text, "${{"):
		message += `; put quotes around a value that holds ${{ }} inside { } or [ ], or that holds ": "`
	}
	d.report(line, column, message)
}

// line returns a line of the source, counted from 1.
func (d *Document) line(number int) string {
	for text := range strings.Lines(d.Source) {
		number--
		if number == 0 {
			return text
		}
	}
	return ""
}

// report adds an error at a place in Source.
func (d *Document) report(line, column int, message string) {
	d.add(Problem{Line: line, Column: column, Message: message})
}

// add takes a problem whose line counts from the start of Source, and places it in the file.
func (d *Document) add(p Problem) {
	p.File = d.file
	p.Line += d.firstLine
	d.problems = append(d.problems, p)
}
