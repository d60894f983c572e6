package calendar

import (
	"strings"

	"bide/internal/base/document"
)

// The limits on a calendar's size, in bytes.
const (
	// MaxYAMLSize is for the document without its iCalendar text.
	MaxYAMLSize = 256 << 10
	// MaxICalendarSize is for each iCalendar file, and for all of a calendar's together.
	MaxICalendarSize = 4 << 20
	// MaxSourceSize is for the document with that text indented or escaped in
	// it. It leaves room in a Lambda's request, which takes 6 MB.
	MaxSourceSize = 5 << 20
)

// sizeLimit returns the limit to parse a document under, so that one which is
// too large without its iCalendar text is refused before it is parsed.
func sizeLimit(source string) int {
	text, hasEvents := 0, false
	for _, part := range strings.Split(strings.ToUpper(source), "BEGIN:VCALENDAR")[1:] {
		inside, _, _ := strings.Cut(part, "END:VCALENDAR")
		text += len(inside)
		hasEvents = true
	}
	if !hasEvents || len(source)-text > MaxYAMLSize {
		return MaxYAMLSize
	}
	return MaxSourceSize
}

// setSource keeps the author's own text where it is complete.
func (c *compiler) setSource(n document.Node, source string) {
	if source == "" || len(c.read) > 0 {
		written, err := n.YAMLWith(c.read)
		if err != nil {
			n.Errorf("the calendar cannot be written as YAML: %v", err)
			return
		}
		source = string(written)
	}
	// Source is compiled again later, so it must also be within the limit that it is then parsed under.
	tooLarge := n.Size()-c.inlineSize > MaxYAMLSize
	tooLargeToParse := len(source) > MaxYAMLSize && sizeLimit(source) == MaxYAMLSize
	if tooLarge || tooLargeToParse {
		n.Errorf("without its iCalendar text, the calendar is larger than the limit of %d KB", MaxYAMLSize>>10)
	} else if len(source) > MaxSourceSize {
		n.Errorf("with its iCalendar text written into it, the calendar is larger than the limit of %d MB", MaxSourceSize>>20)
	}
	c.Source = source
}
