// Package scenario plays workflows through the real service, engine and store,
// with a virtual clock and mocked replies, and checks what happened.
package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"time"

	"bide/internal/base/document"
	"bide/internal/seam/task"
)

const (
	maxDocumentSize = 16 << 20
	defaultLength   = 30 * 24 * time.Hour
)

// defaultStart is fixed, so that a scenario without a start gives the same result on every day.
var defaultStart = time.Date(2027, time.January, 1, 0, 0, 0, 0, time.UTC)

// Scenario is one document of a scenario file. It is never changed, and can be played many times.
type Scenario struct {
	// Name is the scenario's own, or else its file and line.
	Name string

	file          string
	zone          *time.Location
	start, until  time.Time
	seed          int
	secrets, vars map[string]string
	documents     []storable
	allowHosts    []string
	mocks         []mock
	timeline      []entry
	// expect is nil if the scenario expects nothing.
	expect *expectation
}

// Load reads every scenario of a file. Unless the file itself cannot be read,
// the error is a document.Problems, with those of the workflows too.
func Load(path string) ([]*Scenario, error) {
	data, err := document.ReadWhole(path)
	if err != nil {
		return nil, err
	}
	docs, err := document.Split(path, data)
	if err != nil {
		return nil, err
	}
	files := &files{dir: filepath.Dir(path), read: map[string]file{}}
	var scenarios []*Scenario
	var problems document.Problems
	for _, doc := range docs {
		if root, ok := doc.Parse(maxDocumentSize); ok {
			r := &reader{Scenario: &Scenario{file: path}, files: files}
			r.read(root)
			scenarios = append(scenarios, r.Scenario)
		}
		problems = append(problems, errorsOf(doc.Problems())...)
	}
	problems = append(problems, files.problems...)
	if len(problems) > 0 {
		return nil, problems
	}
	return scenarios, nil
}

// reader fills in a scenario from its document, to which it reports what is wrong.
type reader struct {
	*Scenario
	files *files
}

func (r *reader) read(root document.Node) {
	if root.Field("steps").Present() && !root.Field("workflows").Present() {
		root.Errorf("this is a workflow, not a scenario; a scenario lists it under workflows, and has a timeline")
		return
	}
	f := root.Fields("name", "description", "timezone", "start", "until", "seed", "secrets", "vars", "allow_hosts", "workflows", "mocks", "timeline", "expect")
	name, _ := f.Get("name").Text()
	r.Name = cmp.Or(name, fmt.Sprintf("%s:%d", r.file, root.Line()))
	r.seed = f.Get("seed").Int(0, math.MaxInt, 1)
	r.secrets = texts(f.Get("secrets"))
	r.vars = texts(f.Get("vars"))
	for _, item := range f.Get("allow_hosts").OneOrMany() {
		host, _ := document.Parsed(item, func(text string) (string, error) { return text, task.CheckAllowedHost(text) })
		r.allowHosts = append(r.allowHosts, host)
	}
	for _, item := range f.Require("workflows").OneOrMany() {
		r.documents = append(r.documents, r.validDocuments(item)...)
	}
	r.zone = time.UTC
	if len(r.documents) > 0 {
		r.zone = r.documents[0].zone
	}
	r.zone = f.Get("timezone").Zone(r.zone)

	r.start = defaultStart
	if start, ok := document.Parsed(f.Get("start"), r.parseTime); ok {
		r.start = start
	}
	r.until = r.start.Add(defaultLength)
	if until, ok := r.moment(f.Get("until")); ok {
		r.until = until
	}
	for _, item := range f.Get("mocks").List() {
		r.mocks = append(r.mocks, readMock(item))
	}
	for _, item := range f.Get("timeline").List() {
		r.timeline = append(r.timeline, r.entry(item))
	}
	if expect := f.Get("expect"); expect.Present() && !expect.IsNull() {
		r.expect = r.expectation(expect, reportType)
	}
}

func texts(n document.Node) map[string]string {
	texts := map[string]string{}
	for _, pair := range n.Pairs() {
		texts[pair.Name()], _ = pair.Value.Text()
	}
	return texts
}

// errorsOf leaves out the warnings, which are for `bide validate` to give.
func errorsOf(problems document.Problems) document.Problems {
	var errs document.Problems
	for _, problem := range problems {
		if !problem.Warning {
			errs = append(errs, problem)
		}
	}
	return errs
}

// problemsIn returns the problems that an error of package document stands for.
func problemsIn(err error) document.Problems {
	problems, _ := errors.AsType[document.Problems](err)
	return errorsOf(problems)
}
