package signature

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
)

// separators stand between a header's entries. A gateway joins repeated headers with them too.
const separators = ", \t"

// part is where a request has its signature, its time or its id.
type part struct {
	// alias is another name that providers send the header under.
	header, alias string
	// label begins each entry of the header that is this part.
	label string
}

// text returns the whole header, or "".
func (p part) text(header http.Header) string {
	return cmp.Or(strings.Join(header.Values(p.header), ","), strings.Join(header.Values(p.alias), ","))
}

// entries returns what follows each label. With no error, there is at least one.
func (p part) entries(header http.Header) ([]string, error) {
	rest := strings.TrimLeft(p.text(header), separators)
	if rest == "" {
		return nil, p.missing()
	}
	var entries []string
	for rest != "" {
		entry, labelled := strings.CutPrefix(rest, p.label)
		rest = ""
		if end := strings.IndexAny(entry, separators); end >= 0 {
			entry, rest = entry[:end], strings.TrimLeft(entry[end:], separators)
		}
		if labelled {
			entries = append(entries, entry)
		}
	}
	if len(entries) == 0 {
		return nil, fmt.Errorf("the header %s has no entry that begins with %q", p.name(), p.label)
	}
	return entries, nil
}

func (p part) missing() error {
	return fmt.Errorf("the header %s is missing; check that the provider has a signing secret, and that the workflow names the right scheme", p.name())
}

func (p part) name() string {
	if p.alias == "" {
		return p.header
	}
	return p.header + " (or " + p.alias + ")"
}
