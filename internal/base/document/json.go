package document

import (
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"
)

// oddBreaks end a line for YAML, which folds them even inside quotes, but are ordinary characters in JSON.
//
// New JSON has them escaped as it comes in. So JSON that still holds one was stored
// when all documents were read as YAML, and is read that way to keep its meaning.
const oddBreaks = "\u0085\u2028\u2029"

var escapeOddBreaks = strings.NewReplacer("\u0085", `\u0085`, "\u2028", `\u2028`, "\u2029", `\u2029`)

// startsAsJSON matches what is meant as JSON, though it may be YAML in flow style.
var startsAsJSON = regexp.MustCompile(`^\s*\{\s*"`)

// These match the numbers whose type YAML does not make depend on their size.
var (
	smallInteger = regexp.MustCompile(`^(0|-?[1-9]\d{0,17})$`)
	smallDecimal = regexp.MustCompile(`^-?\d{1,18}(\.\d+|(\.\d+)?[eE][-+]?\d{1,2})$`)
)

// withBreaksEscaped returns JSON with the same meaning and none of oddBreaks, and other text as it is.
func withBreaksEscaped(text string) string {
	if strings.ContainsAny(text, oddBreaks) && json.Valid([]byte(text)) {
		return escapeOddBreaks.Replace(text)
	}
	return text
}

// load reads JSON as JSON, and all else as YAML. Its error is a *jsonError or one of package yaml.
func load(text string) (*yaml.Node, error) {
	var notJSON *jsonError
	if !strings.ContainsAny(text, oddBreaks) {
		var root *yaml.Node
		root, notJSON = loadJSON(text)
		if notJSON == nil {
			return root, nil
		}
	}
	tree := new(yaml.Node)
	err := yaml.Load([]byte(text), tree)
	if notYAML, ok := errors.AsType[*yaml.LoadError](err); ok && notJSON != nil && startsAsJSON.MatchString(text) {
		// The reader that came further knows better what is wrong.
		if notJSON.line > notYAML.Mark.Line || notJSON.line == notYAML.Mark.Line && notJSON.column >= notYAML.Mark.Column {
			return nil, notJSON
		}
	}
	return tree, err
}

// jsonError says where text stops being JSON.
type jsonError struct {
	line, column int
	message      string
}

func (e *jsonError) Error() string { return "invalid JSON: " + e.message }

// jsonReader builds the tree that the YAML parser would, with a place for each value.
type jsonReader struct {
	text    string
	decoder *jsontext.Decoder
	// offset is how far lines and columns have been counted.
	offset, line, column int
}

func loadJSON(text string) (*yaml.Node, *jsonError) {
	// A repeated key is left to Pairs, which names both places.
	decoder := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true))
	r := &jsonReader{text: text, decoder: decoder, line: 1, column: 1}
	root, err := r.value()
	if err != nil {
		return nil, r.explain(err)
	}
	r.moveTo(r.nextToken())
	if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, &jsonError{r.line, r.column, "there is more after the end of the document"}
	}
	return root, nil
}

func (r *jsonReader) value() (*yaml.Node, error) {
	r.moveTo(r.nextToken())
	token, err := r.decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	n := &yaml.Node{Kind: yaml.ScalarNode, Line: r.line, Column: r.column}
	switch token.Kind() {
	case '{':
		n.Kind = yaml.MappingNode
		return n, r.content(n, '}')
	case '[':
		n.Kind = yaml.SequenceNode
		return n, r.content(n, ']')
	case '"':
		n.Style = yaml.DoubleQuotedStyle
	}
	n.Value, n.Tag = token.String(), tagOf(token)
	return n, nil
}

func tagOf(scalar jsontext.Token) string {
	switch scalar.Kind() {
	case '"':
		return "!!str"
	case 'n':
		return "!!null"
	case 't', 'f':
		return "!!bool"
	}
	// A draft checks an edit by comparing tags, so a number has the one that YAML gives it. To ask YAML is slow.
	switch digits := scalar.String(); {
	case smallInteger.MatchString(digits):
		return "!!int"
	case smallDecimal.MatchString(digits):
		return "!!float"
	default:
		return TextValue(digits).node.Tag
	}
}

func (r *jsonReader) content(n *yaml.Node, closer jsontext.Kind) error {
	n.Style = yaml.FlowStyle
	for r.decoder.PeekKind() != closer {
		child, err := r.value()
		if err != nil {
			return err
		}
		n.Content = append(n.Content, child)
	}
	_, err := r.decoder.ReadToken()
	return err
}

// nextToken returns the offset at which the next token starts.
func (r *jsonReader) nextToken() int {
	return len(r.text) - len(strings.TrimLeft(r.text[r.decoder.InputOffset():], " \t\r\n,:"))
}

// moveTo counts lines and columns up to an offset. It never goes back.
func (r *jsonReader) moveTo(offset int) {
	if offset <= r.offset {
		return
	}
	passed := r.text[r.offset:offset]
	if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
		r.line += strings.Count(passed, "\n")
		r.column = 1
		passed = passed[last+1:]
	}
	r.column += utf8.RuneCountInString(passed)
	r.offset = offset
}

func (r *jsonReader) explain(err error) *jsonError {
	syntax, placed := errors.AsType[*jsontext.SyntacticError](err)
	if !placed {
		return &jsonError{r.line, r.column, err.Error()}
	}
	place := jsonReader{text: r.text, line: 1, column: 1}
	place.moveTo(int(syntax.ByteOffset))
	message := syntax.Err.Error()
	if !utf8.ValidString(r.text) {
		message += "; save the file as UTF-8"
	}
	return &jsonError{place.line, place.column, message}
}
