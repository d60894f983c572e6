package ical

import (
	"iter"
	"strings"

	ics "github.com/arran4/golang-ical"
)

// A property is one unfolded line. Its parameters are read only if it is used,
// so a flaw in one that says nothing of time does no harm.
type property struct {
	line       int
	name, text string
}

// parse returns the property's value and its parameters, by their names in upper case.
func (p property) parse() (value string, parameters map[string]string, err error) {
	if p.text[len(p.name)] == ':' {
		return strings.TrimSpace(p.text[len(p.name)+1:]), nil, nil
	}
	parsed, err := ics.ParseProperty(ics.ContentLine(p.text))
	if err != nil {
		return "", nil, p.errorf(`%.100q is malformed; write NAME;PARAMETER=value:VALUE, with quotes only around a parameter's value`, p.text)
	}
	parameters = map[string]string{}
	for name, values := range parsed.ICalParameters {
		parameters[strings.ToUpper(name)] = strings.Join(values, ",")
	}
	return strings.TrimSpace(parsed.Value), parameters, nil
}

// A component is what stands between BEGIN and END.
type component struct {
	line       int
	name       string
	properties []property
	children   []*component
}

func (c *component) all(name string) iter.Seq[property] {
	return func(yield func(property) bool) {
		for _, p := range c.properties {
			if p.name == name && !yield(p) {
				return
			}
		}
	}
}

func (c *component) first(name string) (property, bool) {
	for p := range c.all(name) {
		return p, true
	}
	return property{}, false
}

// value returns what follows the colon of a property whose parameters do not matter, or "".
func (c *component) value(name string) string {
	p, _ := c.first(name)
	_, value, _ := strings.Cut(p.text, ":")
	return strings.TrimSpace(value)
}

// parseComponents returns every component of the text, however deeply nested.
// The library's reader is not used: it counts lines after unfolding them, and
// refuses a calendar whose properties follow a component.
func parseComponents(text string) ([]*component, error) {
	var all, open []*component
	for number, line := range unfolded(text) {
		if len(open) == 0 && !strings.EqualFold(strings.TrimSpace(line), "BEGIN:VCALENDAR") {
			return nil, errorAt(number, "found %.40q where BEGIN:VCALENDAR should be; export the calendar as an iCalendar (.ics) file", line)
		}
		end := strings.IndexAny(line, ":;")
		if end < 1 {
			return nil, errorAt(number, "%.40q is not NAME:VALUE; a line that continues the one before starts with a space", line)
		}
		p := property{number, strings.ToUpper(line[:end]), line}
		if len(p.name) != end || strings.ContainsAny(p.name, " \t") {
			return nil, errorAt(number, "%.40q is not a property's name; a line that continues the one before starts with a space", line[:end])
		}
		switch p.name {
		case "BEGIN":
			c := &component{line: number, name: strings.ToUpper(strings.TrimSpace(line[end+1:]))}
			if len(open) > 0 {
				parent := open[len(open)-1]
				parent.children = append(parent.children, c)
			}
			all, open = append(all, c), append(open, c)
		case "END":
			c := open[len(open)-1]
			if !strings.EqualFold(strings.TrimSpace(line[end+1:]), c.name) {
				return nil, errorAt(number, "found %.40q, but %.40q from line %d has not ended", line, c.name, c.line)
			}
			open = open[:len(open)-1]
		default:
			c := open[len(open)-1]
			if c.name == "VCALENDAR" && p.name == "DTSTART" {
				return nil, errorAt(number, "DTSTART is outside any event; put it between BEGIN:VEVENT and END:VEVENT")
			}
			c.properties = append(c.properties, p)
		}
	}
	if len(open) > 0 {
		c := open[len(open)-1]
		return nil, errorAt(c.line, "%.40q has no END; the file may have been cut short", c.name)
	}
	if len(all) == 0 {
		return nil, errorAt(1, "the file is empty; export the calendar as an iCalendar (.ics) file")
	}
	return all, nil
}

// unfolded yields each line that is not blank, joined with those that continue
// it, and the number that it has in the file.
func unfolded(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		var parts []string
		start, number := 0, 0
		for line := range strings.SplitSeq(text, "\n") {
			number++
			switch {
			case len(parts) > 0 && line != "" && (line[0] == ' ' || line[0] == '\t'):
				parts = append(parts, line[1:])
			case strings.TrimSpace(line) != "":
				if len(parts) > 0 && !yield(start, strings.Join(parts, "")) {
					return
				}
				start, parts = number, append(parts[:0], line)
			}
		}
		if len(parts) > 0 {
			yield(start, strings.Join(parts, ""))
		}
	}
}
