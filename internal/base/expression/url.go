package expression

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"bide/internal/base/value"
)

// hole marks, in the outline of a URL, where a piece is piped in. The outline is
// taken apart before the holes are filled, so that no piece can move a boundary.
const hole = "\x00"

// urlParts are those of an outline, each with its punctuation.
type urlParts struct{ scheme, user, host, path, query, fragment string }

func splitOutline(outline string) (p urlParts, err error) {
	scheme, rest, found := strings.Cut(outline, "://")
	if !found || !strings.EqualFold(scheme, "https") && !strings.EqualFold(scheme, "http") {
		return p, errScheme
	}
	p.scheme = outline[:len(outline)-len(rest)]
	rest, p.fragment = cutBefore(rest, "#")
	rest, p.query = cutBefore(rest, "?")
	rest, p.path = cutBefore(rest, "/")
	at := strings.LastIndexByte(rest, '@') + 1
	p.user, p.host = rest[:at], rest[at:]
	return p, nil
}

func cutBefore(text, mark string) (before, rest string) {
	before, _, _ = strings.Cut(text, mark)
	return before, text[len(before):]
}

// No error here repeats the URL or a piece of it, which may be a secret.
var (
	errScheme  = errors.New("the URL must start with https:// or http://")
	errControl = errors.New("the URL holds a line break or another control character; remove it")
	errNoHost  = errors.New("the URL has no host; write one, as in https://api.example.com/orders")
	errBadHost = errors.New("the URL's host or port is not valid; write them like api.example.com or localhost:8080")
)

// A piece is the text of one piped expression.
type piece struct {
	from *Expression
	text string
}

// authored reports whether the piece depends only on what the workflow's author
// and the operator wrote.
func (p piece) authored() bool {
	return !slices.ContainsFunc(p.from.reads, func(r Read) bool { return r.Root != "vars" && r.Root != "secrets" })
}

// CheckURL reports what is wrong with t as a URL whatever is piped into it.
func (t *Template) CheckURL() error {
	pieces := make([]piece, len(t.piped))
	for i, e := range t.piped {
		pieces[i] = piece{e, "1"}
	}
	if t.leadsWithExpression() {
		return checkCharacters(strings.TrimSpace(strings.Join(t.written, "1")))
	}
	_, _, err := t.assembleURL(pieces)
	return err
}

// URL evaluates t as an http or https URL. An expression that t begins with is
// taken as given; every other is encoded for the part that it lands in. trusted
// is true if scheme, host and port depend only on written text, vars and secrets.
func (t *Template) URL(s Scope) (u *url.URL, trusted bool, err error) {
	ev := &evaluation{scope: s}
	pieces, size := make([]piece, len(t.piped)), 0
	for i, e := range t.piped {
		pieces[i].from = e
		if pieces[i].text, err = e.text(ev); err != nil {
			return nil, false, err
		}
		size += len(pieces[i].text)
		if size > value.MaxSize {
			return nil, false, e.failure(value.ErrTooLarge)
		}
	}
	if last := t.fixed.Load(); last != nil && slices.Equal(last.pieces, pieces) {
		return new(last.url), true, nil
	}
	u, trusted, err = t.assembleURL(pieces)
	if trusted && !slices.ContainsFunc(pieces, func(p piece) bool { return !p.authored() }) {
		t.fixed.Store(&fixedURL{pieces, *u})
	}
	return u, trusted, err
}

type fixedURL struct {
	pieces []piece
	url    url.URL
}

func (t *Template) leadsWithExpression() bool {
	return len(t.piped) > 0 && strings.TrimSpace(t.written[0]) == ""
}

func (t *Template) assembleURL(pieces []piece) (*url.URL, bool, error) {
	b := urlBuilder{pieces: pieces, trusted: true}
	given, written := "", t.written
	if t.leadsWithExpression() {
		given = strings.TrimSpace(pieces[0].text)
		written = written[1:]
		b.pieces, b.trusted = pieces[1:], pieces[0].authored()
	}
	if err := checkCharacters(strings.TrimSpace(given + strings.Join(written, "1"))); err != nil {
		return nil, false, err
	}
	p, err := splitOutline(strings.TrimSpace(given + strings.Join(written, hole)))
	if err != nil {
		return nil, false, err
	}

	if p.continuesHost(given) && !pieces[1].authored() {
		return nil, false, fmt.Errorf("%s %s", pieces[1].from.label(), partOfHost)
	}
	address := p.scheme + b.encoded(p.user) + b.host(p.host) + b.path(p.path) + b.encoded(p.query)
	if p.fragment != "" {
		address += "#" + b.encoded(p.fragment[1:])
	}
	if b.err != nil {
		return nil, false, b.err
	}
	u, err := parseURL(address)
	return u, b.trusted && err == nil, err
}

// continuesHost says whether a piece directly follows a host that the given start of the URL ends in.
// After https://api.example.com, even letters would make it another host. After a dot, hyphen or colon, the author means it to go on.
func (p urlParts) continuesHost(given string) bool {
	hostStart := len(p.scheme) + len(p.user)
	if hostStart >= len(given) {
		return false
	}
	restOfHost := p.host[min(len(given)-hostStart, len(p.host)):]
	leftOpen := strings.ContainsAny(given[len(given)-1:], ".-:")
	return strings.HasPrefix(restOfHost, hole) && !leftOpen
}

func checkCharacters(text string) error {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return errControl
	}
	return nil
}

func parseURL(address string) (*url.URL, error) {
	if len(address) > value.MaxSize {
		return nil, value.ErrTooLarge
	}
	u, err := url.Parse(address)
	if err != nil {
		return nil, errBadHost
	}
	if u.Hostname() == "" {
		return nil, errNoHost
	}
	if u.Port() == "" {
		return u, nil
	}
	if port, err := strconv.ParseUint(u.Port(), 10, 16); err != nil || port == 0 {
		return nil, errBadHost
	}
	return u, nil
}
