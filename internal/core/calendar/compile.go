package calendar

import (
	"regexp"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"bide/internal/base/document"
)

var (
	namePattern = regexp.MustCompile(`^[a-z0-9-]{1,48}$`)
	calendarKey = regexp.MustCompile(`(?m)^["']?calendar["']? *:`)
)

// Is says whether a document is a calendar, by its top-level "calendar" key.
func Is(doc *document.Document) bool {
	if root, ok := doc.Parse(sizeLimit(doc.Source)); ok {
		return root.Field("calendar").Present()
	}
	return calendarKey.MatchString(doc.Source)
}

// Compile returns the calendar, or nil if any problem is more than a warning.
// readFile reads an "ics" path beside the document; if it is nil, paths are refused.
// The checks that depend on the time are left to Check.
func Compile(doc *document.Document, readFile func(path string) ([]byte, error)) (*Calendar, document.Problems) {
	root, ok := doc.Parse(sizeLimit(doc.Source))
	if !ok {
		return nil, doc.Problems()
	}
	c := compile(root, doc.Source, readFile)
	return c, doc.Problems()
}

// CompileNode is Compile for a calendar inside another document, to which it
// reports its problems. It returns nil if that document has any error so far.
func CompileNode(n document.Node, readFile func(path string) ([]byte, error)) *Calendar {
	return compile(n, "", readFile)
}

// A compiler holds a calendar while its document is read.
type compiler struct {
	*Calendar
	readFile func(path string) ([]byte, error)
	// read holds the text of the files that were read, to be put into Source.
	read []document.Addition
	// textSize counts all iCalendar text, and inlineSize what the document holds itself.
	textSize, inlineSize int
	files                int
}

// compile takes the node's own text as source, if it has one.
func compile(n document.Node, source string, readFile func(path string) ([]byte, error)) *Calendar {
	c := compiler{Calendar: &Calendar{}, readFile: readFile}
	f := n.Fields("calendar", "description", "timezone", "open", "holidays", "closed")
	c.Name = f.Require("calendar").Matching(namePattern, "1 to 48 of a-z, 0-9 and -")
	if description := f.Get("description"); !description.IsNull() {
		c.Description, _ = description.Text()
	}
	c.Zone = f.Get("timezone").Zone(time.UTC)
	c.week = compileWeek(f.Get("open"))
	c.addRegions(f.Get("holidays"))
	for _, closure := range f.Get("closed").OneOrMany() {
		c.addClosure(closure)
	}
	if !n.Failed() {
		c.setSource(n, source)
	}
	if n.Failed() {
		return nil
	}
	c.years, _ = lru.New[int, func() (*year, error)](cachedYears) // only a size below 1 fails
	return c.Calendar
}
