package mask

import (
	"bytes"
	"encoding/json"
	"html"
	"strings"
)

// appendNamed appends where credentials stand under their names inside a text: in a query or a
// form, in JSON, in an XML element, in a multipart form, in a header's line, or as the password of a URL.
func (s *search) appendNamed(spans []span, text []byte) []span {
	for _, separator := range []byte("=:<") {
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
			case '<':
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
	if start < len(text) && isQuote(text[start]) {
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
	key := bytes.TrimRight(text[:at], " ")
	if len(key) == 0 || !isQuote(key[len(key)-1]) {
		return s.appendHeaderLine(spans, text, at)
	}
	in, before := nameEnding(key[:len(key)-1])
	if in == elsewhere || !bytes.HasSuffix(before, key[len(key)-1:]) {
		return spans, at + 1
	}
	// In a form, a space is a plus.
	start := len(text) - len(bytes.TrimLeft(text[at+1:], " +\t\r\n"))
	isString := start < len(text) && isQuote(text[start])
	if in != underCredential && !isString {
		return spans, start
	}

	end := endOfJSON(text, start)
	content, base := string(text[start:end]), start
	if isString {
		content = strings.TrimSuffix(content[1:], content[:1])
		base = start + 1
	}
	if in != underCredential {
		return s.appendHeader(spans, in, content, base), end
	}
	// What is not JSON has been cut short, has lost its escapes in an outer layer, or is in single quotes as Python prints it.
	var member any = content
	decoder := json.NewDecoder(bytes.NewReader(text[start:end]))
	decoder.UseNumber()
	_ = decoder.Decode(&member)
	if s.learnLeaves(member) {
		spans = appendUnlessBlank(spans, content, base)
	}
	return spans, end
}

// appendHeaderLine reads what follows the ":" at text[at], as in a request that an error page repeats.
func (s *search) appendHeaderLine(spans []span, text []byte, at int) ([]span, int) {
	in, before := nameEnding(text[:at])
	startsLine := len(before) == 0 || before[len(before)-1] == '\n'
	if !startsLine || in == elsewhere || in == underCredential {
		return spans, at + 1
	}
	start := len(text) - len(bytes.TrimLeft(text[at+1:], " "))
	end := endAt(text, start, "\r\n")
	line := string(text[start:end])
	// Prose can begin a line with "Cookie:" too.
	name, _, isPair := strings.Cut(line, "=")
	if !knownScheme.MatchString(line) && (!isPair || strings.Contains(name, " ")) {
		return spans, start
	}
	return s.appendHeader(spans, in, line, start), end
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

// appendElement reads what follows the "<" at text[at].
func (s *search) appendElement(spans []span, text []byte, at int) ([]span, int) {
	nameEnd := at + 1
	for nameEnd < len(text) && (isInName(text[nameEnd]) || text[nameEnd] == ':') {
		nameEnd++
	}
	name := text[at+1 : nameEnd]
	if placeUnderName(name[bytes.LastIndexByte(name, ':')+1:]) != underCredential {
		return spans, nameEnd
	}
	tagEnd := endAt(text, nameEnd, "<>")
	if tagEnd == len(text) || text[tagEnd] == '<' || text[tagEnd-1] == '/' {
		return spans, tagEnd
	}

	const openData, closeData = "<![CDATA[", "]]>"
	start := tagEnd + 1
	if data, isData := bytes.CutPrefix(bytes.TrimLeft(text[start:], " \t\r\n"), []byte(openData)); isData {
		start = len(text) - len(data)
		content, _, _ := bytes.Cut(data, []byte(closeData))
		s.learn(string(content))
		return appendUnlessBlank(spans, string(content), start), start + len(content)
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

func isQuote(c byte) bool { return c == '"' || c == '\'' }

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
	if start == len(text) || strings.IndexByte(`"'[{`, text[start]) < 0 {
		return endAt(text, start, ",]} \t\r\n")
	}
	depth := 0
	var quote byte // of the string that is open, if one is
	for at := start; at < len(text); at++ {
		switch c := text[at]; {
		case quote != 0 && c == '\\':
			at++
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
		case isQuote(c):
			quote = c
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		}
		if depth == 0 && quote == 0 {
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
