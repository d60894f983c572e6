package workflow

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"bide/internal/base/document"
	"bide/internal/base/mask"
)

// maxKeyLength bounds a record's id and an event's key, in bytes.
const maxKeyLength = 400

// A label names a type of record, an event or a callback.
const labelRule = "1 to 128 letters, digits and _ . : -"

// The group keeps Go from building a one-pass matcher, whose 128 copies of these classes would slow every start.
var labelPattern = regexp.MustCompile(`(^[\pL\pN_.:-]{1,128}$)`)

// RecordKey names a record.
type RecordKey struct{ Type, ID string }

func (k RecordKey) String() string { return k.Type + "/" + k.ID }

// ParseRecordKey reads "type/id". The id may hold further slashes.
func ParseRecordKey(text string) (RecordKey, error) {
	kind, id, _ := strings.Cut(norm.NFC.String(text), "/")
	if !labelPattern.MatchString(kind) || id == "" {
		return RecordKey{}, fmt.Errorf("%s is not a record's key; write type/id, with a type of %s", mask.Quote(text), labelRule)
	}
	if _, err := ParseEventKey(id); err != nil {
		return RecordKey{}, err
	}
	return RecordKey{Type: kind, ID: id}, nil
}

// ParseEventName checks the name of an event.
func ParseEventName(text string) (string, error) {
	text = norm.NFC.String(text)
	if !labelPattern.MatchString(text) {
		return "", fmt.Errorf("%s is not an event's name, which is %s", mask.Quote(text), labelRule)
	}
	return text, nil
}

// ParseEventKey checks the key of an event, which may be empty. Like names and records' keys it is
// put in one Unicode form, since some systems save ö as o and a mark.
func ParseEventKey(text string) (string, error) {
	text = norm.NFC.String(text)
	if len(text) > maxKeyLength {
		return "", fmt.Errorf("the key is longer than the limit of %d bytes", maxKeyLength)
	}
	if !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
		return "", errors.New("the key holds a control character, or is not UTF-8")
	}
	return text, nil
}

// Record reads a record or, with Set, merges fields into it.
type Record struct {
	Key *Field[RecordKey]
	Set *Piped
	// Reads lists what Set reads of earlier record steps.
	Reads []RecordRead
}

// RecordRead is a field of the record that a step gave. An empty Path stands for the whole.
type RecordRead struct {
	Step *Step
	Path []string
}

// Signal sends an event to the runs that wait for it.
type Signal struct {
	Name, Key *Field[string]
	Data      *Piped
}

// Child starts a run of another workflow's latest version.
type Child struct {
	Workflow *Field[string]
	Input    *Piped
	// Wait makes the step last until the child has ended.
	Wait bool
}

func (*Record) action() {}
func (*Signal) action() {}
func (*Child) action()  {}

func compileRecord(s *scope, n document.Node) Action {
	f := n.Fields("key", "set")
	record := &Record{Key: field(s, f.Require("key"), ParseRecordKey)}
	inSet := *s
	inSet.setOf, inSet.inPatch = record, true
	record.Set = inSet.pipedObject(f.Get("set"), false)
	return record
}

func compileSignal(s *scope, n document.Node) Action {
	f := n.Fields("name", "key", "data")
	return &Signal{
		Name: field(s, f.Require("name"), ParseEventName),
		Key:  field(s, f.Get("key"), ParseEventKey),
		Data: s.piped(f.Get("data")),
	}
}

func compileChild(s *scope, n document.Node) Action {
	f := n.Fields("workflow", "input", "wait")
	child := &Child{
		Workflow: field(s, f.Require("workflow"), parseWorkflowName),
		Input:    s.piped(f.Get("input")),
		Wait:     f.Get("wait").Bool(true),
	}
	s.workflow.Calls = true
	if name, written := child.Workflow.Written(); written {
		s.children[name] = true
	}
	return child
}

func parseWorkflowName(text string) (string, error) {
	if !ValidName(text) {
		return "", fmt.Errorf("%s is not a workflow's name, which is %s", mask.Quote(text), NameRule)
	}
	return text, nil
}
