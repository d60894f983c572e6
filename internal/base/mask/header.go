package mask

import (
	"encoding/base64"
	"net/url"
	"regexp"
	"strings"
)

// minPassword is the shortest password of Basic authentication that is not taken for a dummy.
const minPassword = 4

var (
	knownScheme = regexp.MustCompile(`(?i)^\s*(basic|bearer|digest|token|oauth|bot|apikey|negotiate|ntlm|dpop|aws4-hmac-sha256) `)
	// nextHeader is where Bide has joined two headers. The comma of a cookie's date is not followed by a name and "=".
	nextHeader = regexp.MustCompile(`, [^\s;,="]+=`)
)

// appendHeader appends what to hide of text, if it is the value of a header that holds credentials.
// The spans count from base. A scheme, a cookie's name and its attributes stay readable.
func (s *search) appendHeader(spans []span, in place, text string, base int) []span {
	switch {
	case in == underAuthorization, in == perhapsAuthorization && knownScheme.MatchString(text):
		return s.appendAuthorization(spans, text, base)
	case in == underCookie, in == perhapsCookie && strings.Contains(text, "="):
		return s.appendCookies(spans, text, base, underCookie)
	case in == underSetCookie, in == perhapsSetCookie:
		return s.appendCookies(spans, text, base, underSetCookie)
	}
	return spans
}

func (s *search) appendAuthorization(spans []span, header string, base int) []span {
	scheme := knownScheme.FindString(header)
	credential := header[len(scheme):]
	if !hidesSomething(credential) {
		return spans
	}
	if !s.learn(credential) {
		s.learn(header)
	}
	if scheme == "" {
		// It is a bare key, or has a scheme of its own.
		_, afterScheme, _ := strings.Cut(header, " ")
		s.learn(afterScheme)
	}
	if strings.EqualFold(strings.TrimSpace(scheme), "basic") {
		if pair, err := base64.RawStdEncoding.DecodeString(strings.Trim(credential, " =")); err == nil {
			user, password, _ := strings.Cut(string(pair), ":")
			s.learnLogin(user, password)
		}
	}
	return append(spans, span{base + len(scheme), base + len(header)})
}

// learnLogin learns a password. With an empty or a dummy one, the user name is the API key.
func (s *search) learnLogin(user, password string) {
	if len(password) < minPassword {
		s.learn(user)
	}
	s.learn(password)
}

// appendCookies splits by hand: http.ParseCookie drops values that browsers do send, such as JSON.
func (s *search) appendCookies(spans []span, headers string, base int, in place) []span {
	start := 0
	for _, joint := range append(nextHeader.FindAllStringIndex(headers, -1), []int{len(headers)}) {
		at := base + start
		for cookie := range strings.SplitSeq(headers[start:joint[0]], ";") {
			spans = s.appendCookie(spans, cookie, at)
			if in == underSetCookie {
				break // the rest are its attributes
			}
			at += len(cookie) + len(";")
		}
		start = joint[0] + len(", ")
	}
	return spans
}

func (s *search) appendCookie(spans []span, cookie string, base int) []span {
	start := strings.IndexByte(cookie, '=') + 1
	content := strings.Trim(cookie[start:], `" `)
	if !hidesSomething(content) {
		return spans
	}
	if !s.learnEncoded(content) {
		s.learn(cookie)
	}
	return append(spans, span{base + start, base + len(cookie)})
}

// learnEncoded learns a credential that may be percent-encoded, both as it is written and as it is read.
func (s *search) learnEncoded(written string) bool {
	read, err := url.QueryUnescape(written)
	if err != nil || read == written {
		return s.learn(written)
	}
	return s.learn(read) && s.learn(written)
}
