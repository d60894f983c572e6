package mask

import (
	"bytes"
	"encoding/json"
	"html"
	"strings"
)

// appendNamed appends where credentials stand under their names inside a text: in a query or a
// form, in JSON, in an XML element, in a multipart form, or as the password of a URL.
func (s *search) appendNamed(spans []span, text []byte) []span {
	for _, separator := range []byte("=:>") {
		// Reading goes on after each value, so no byte is read twice for one separator.
		for at := 0; at < len(text); {
			skip := bytes.IndexByte(text[at:], separator)
			if skip < 0 {
				break
			}
			at += skip
			switch separator {
			case '=':
				spans, at = s.appendParameter(spans, text, at)
			case ':':
				spans, at = s.appendMember(spans, text, at)
			case '>':
				spans, at = s.appendElement(spans, text, at)
			}
		}
	}
	return spans
}

// appendParameter reads what follows the "=" at text[at]. Like its two siblings, it returns where to read on.
func (s *search) appendParameter(spans []span, text []byte, at int) ([]span, int) {
	start := at + 1
	if bytes.HasSuffix(text[:at], []byte("; name")) {
		return s.appendPart(spans, text, start)
	}
	if placeUnderParameter(text[:at]) != underCredential {
		return spans, start
	}
	ends := "&;#\"\\<> \t\r\n"
	if start < len(text) && (text[start] == '"' || text[start] == '\'') {
		ends = string(text[start])
		start++
	}
	end := endAt(text, start, ends)
	written := string(text[start:end])
	s.learnEncoded(written)
	return appendUnlessBlank(spans, written, start), end
}

// placeUnderParameter returns the place under the name that text ends in. A form may nest it, as in user[password].
func placeUnderParameter(text []byte) place {
	const opening, closing = "%5B", "%5D"
	if nested, isNested := bytes.CutSuffix(text, []byte(closing)); isNested {
		nested = nested[max(len(nested)-longestName-len(opening), 0):]
		text = nested[bytes.LastIndex(nested, []byte(opening))+1:]
		text = bytes.TrimPrefix(text, []byte(opening[1:]))
	}
	in, _ := nameEnding(bytes.TrimSuffix(text, []byte("]")))
	return in
}

// appendPart reads a part of a multipart form, whose name in quotes is at text[at].
func (s *search) appendPart(spans []span, text []byte, at int) ([]span, int) {
	const headerEnd = "\"\r\n\r\n"
	near := text[at:min(at+len(`"`)+longestName+len(headerEnd), len(text))]
	name, _, isPart := bytes.Cut(near, []byte(headerEnd))
	if !isPart || placeUnderName(bytes.TrimPrefix(name, []byte(`"`))) != underCredential {
		return spans, at
	}
	start := at + len(name) + len(headerEnd)
	content, _, _ := bytes.Cut(text[start:], []byte("\r\n--"))
	s.learn(string(content))
	return appendUnlessBlank(spans, string(content), start), start + len(content)
}

// appendMember reads what follows the ":" at text[at].
func (s *search) appendMember(spans []span, text []byte, at int) ([]span, int) {
	if bytes.HasPrefix(text[at:], []byte("://")) {
		return s.appendLogin(spans, text, at+len("://"))
	}
	before, isQuoted := bytes.CutSuffix(bytes.TrimRight(text[:at], " "), []byte(`"`))
	if !isQuoted {
		return spans, at + 1
	}
	in, before := nameEnding(before)
	if in == elsewhere || !bytes.HasSuffix(before, []byte(`"`)) {
		return spans, at + 1
	}
	// In a form, a space is a plus.
	start := len(text) - len(bytes.TrimLeft(text[at+1:], " +\t\r\n"))
	isString := start < len(text) && text[start] == '"'
	if in != underCredential && !isString {
		return spans, start
	}

	end := endOfJSON(text, start)
	content, base := string(text[start:end]), start
	if isString {
		content, base = strings.TrimSuffix(content[1:], `"`), start+1
	}
	if in != underCredential {
		return s.appendHeader(spans, in, content, base), end
	}
	// What is not JSON has been cut short, or has lost its escapes in an outer layer.
	var member any = content
	decoder := json.NewDecoder(bytes.NewReader(text[start:end]))
	decoder.UseNumber()
	_ = decoder.Decode(&member)
	if s.learnLeaves(member) {
		spans = appendUnlessBlank(spans, content, base)
	}
	return spans, end
}

// appendLogin reads the authority of a URL, which starts at text[start].
func (s *search) appendLogin(spans []span, text []byte, start int) ([]span, int) {
	end := endAt(text, start, "/?#\"\\<> \t\r\n")
	at := bytes.LastIndexByte(text[start:end], '@')
	if at < 0 {
		return spans, start
	}
	user, password, hasPassword := strings.Cut(string(text[start:start+at]), ":")
	switch {
	case !hasPassword, password == Mask:
		return spans, end
	case len(password) < minPassword:
		s.learnEncoded(user)
	default:
		s.learnEncoded(password)
	}
	return appendUnlessBlank(spans, password, start+len(user)+len(":")), end
}

// appendElement reads what follows the ">" at text[at].
func (s *search) appendElement(spans []span, text []byte, at int) ([]span, int) {
	start := at + 1
	in, before := nameEnding(text[:at])
	if prefix, hasPrefix := bytes.CutSuffix(before, []byte(":")); hasPrefix {
		_, before = nameEnding(prefix)
	}
	if in != underCredential || !bytes.HasSuffix(before, []byte("<")) {
		return spans, start
	}
	end := endAt(text, start, "<")
	content := string(text[start:end])
	s.learn(html.UnescapeString(content))
	return appendUnlessBlank(spans, content, start), end
}

// nameEnding returns the place under the name that text ends in, and the text before that name.
func nameEnding(text []byte) (place, []byte) {
	start := len(text)
	for start > 0 && len(text)-start <= longestName && isInName(text[start-1]) {
		start--
	}
	return placeUnderName(text[start:]), text[:start]
}

func isInName(c byte) bool { return isAlphanumeric(c) || c == '_' || c == '-' }

// endAt returns the first place from start on that holds one of the characters, or the end of text.
func endAt(text []byte, start int, characters string) int {
	if length := bytes.IndexAny(text[start:], characters); length >= 0 {
		return start + length
	}
	return len(text)
}

// endOfJSON returns the end of the JSON value that starts at text[start], or of text if the value has none.
// Unlike a decoder it gets past what is not valid.
func endOfJSON(text []byte, start int) int {
	if start == len(text) || strings.IndexByte(`"[{`, text[start]) < 0 {
		return endAt(text, start, ",]} \t\r\n")
	}
	depth, inString := 0, false
	for at := start; at < len(text); at++ {
		switch c := text[at]; {
		case inString && c == '\\':
			at++
		case c == '"':
			inString = !inString
		case inString:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		}
		if depth == 0 && !inString {
			return at + 1
		}
	}
	return len(text)
}

func appendUnlessBlank(spans []span, credential string, start int) []span {
	if !hidesSomething(strings.TrimSpace(credential)) {
		return spans
	}
	return append(spans, span{start, start + len(credential)})
}
