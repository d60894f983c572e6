package expression

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

var (
	dataInHost     = regexp.MustCompile(`^[A-Za-z0-9-]+$`)
	authoredInHost = regexp.MustCompile(`^[\pL\pN._:\[\]-]*$`)
)

const partOfHost = "would become part of the URL's host; write a / before it"

// A urlBuilder fills the holes in the parts of a URL's outline, from left to right.
type urlBuilder struct {
	pieces  []piece // those not used yet
	trusted bool
	err     error // the first
}

func (b *urlBuilder) fail(p piece, problem string) {
	if b.err == nil {
		b.err = fmt.Errorf("%s %s", p.from.label(), problem)
	}
}

// next takes the piece for the next hole.
func (b *urlBuilder) next() piece {
	p := b.pieces[0]
	b.pieces = b.pieces[1:]
	return p
}

func (b *urlBuilder) encoded(part string) string {
	written, rest, more := strings.Cut(part, hole)
	if !more {
		return escapeWritten(written)
	}
	var out strings.Builder
	out.WriteString(escapeWritten(written))
	for more {
		written, rest, more = strings.Cut(rest, hole)
		out.WriteString(percentEncode(b.next().text) + escapeWritten(written))
	}
	return out.String()
}

func (b *urlBuilder) host(part string) string {
	host, rest, more := strings.Cut(part, hole)
	for more {
		p := b.next()
		b.trusted = b.trusted && p.authored()
		switch {
		case p.authored() && !authoredInHost.MatchString(p.text):
			b.fail(p, "is inside the URL's host, so it may hold only a host and port; begin the url with it, or write a / before it")
		case p.authored():
		case extendsDomain(host, rest):
			b.fail(p, partOfHost)
		case !dataInHost.MatchString(p.text):
			b.fail(p, "is inside the URL's host, so it must be one or more letters, digits and hyphens")
		}
		var written string
		written, rest, more = strings.Cut(rest, hole)
		host += p.text + written
	}
	return host
}

// extendsDomain says whether text between before and after would lengthen the last label of a name, as from .com to .company.
func extendsDomain(before, after string) bool {
	dot := strings.LastIndexByte(before, '.')
	return dot >= 0 && dot < len(before)-1 && !strings.Contains(before[dot:], ":") && !strings.Contains(after, ".")
}

// path judges each segment once it is whole, since pieces may join up to "..".
func (b *urlBuilder) path(part string) string {
	segments := strings.Split(part, "/")
	for i, outline := range segments {
		pieces := b.pieces
		segments[i] = b.encoded(outline)
		if !strings.Contains(outline, hole) {
			continue
		}
		if segment, _ := url.PathUnescape(segments[i]); segment == "" || segment == "." || segment == ".." {
			b.fail(pieces[0], `makes a segment of the URL's path empty, "." or "..", which would lead to another address`)
		}
	}
	return strings.Join(segments, "/")
}

// escapeWritten keeps percent-escapes, and makes one of each byte that needs it.
// Left in a path, such a byte makes net/url drop the path's other escapes.
func escapeWritten(text string) string {
	var out strings.Builder
	for {
		i := strings.IndexFunc(text, needsEscape)
		if i < 0 {
			return out.String() + text
		}
		out.WriteString(text[:i])
		if text[i] == '%' && beginsEscape(text[i:]) {
			out.WriteByte('%')
		} else {
			out.WriteString(percentEncode(text[i : i+1]))
		}
		text = text[i+1:]
	}
}

func beginsEscape(text string) bool {
	_, err := url.PathUnescape(text[:min(len("%00"), len(text))])
	return err == nil
}

func needsEscape(c rune) bool { return c <= ' ' || c > '~' || strings.ContainsRune("\"#%<>\\^`{|}", c) }

// percentEncode leaves only letters, digits and -._~, which is right in every part of a URL.
func percentEncode(text string) string {
	return strings.ReplaceAll(url.QueryEscape(text), "+", "%20")
}
