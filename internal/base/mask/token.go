package mask

import (
	"bytes"
	"iter"
	"regexp"
)

// TokenPattern is the regular expression for Bide's own webhook, callback and
// API tokens. Text of this shape is always masked.
const TokenPattern = tokenPrefix + `[a-z]{2}_[A-Za-z0-9]{26,64}`

const (
	tokenPrefix   = "bide_"
	shortestToken = len(tokenPrefix) + len("xx_") + 26
	longestToken  = len(tokenPrefix) + len("xx_") + 64
)

var (
	leadingToken = regexp.MustCompile("^" + TokenPattern)
	// encodedPrefixes has the prefix in base64, at each offset into a group. Both alphabets spell it alike.
	encodedPrefixes = [...]form{
		base64Form(tokenPrefix, 0),
		base64Form(tokenPrefix, 1),
		base64Form(tokenPrefix, 2),
	}
)

// findTokens returns where Bide's tokens stand in text, plain or in base64. HTML leaves their characters alone.
func findTokens(text []byte) []span {
	if len(text) < shortestToken {
		return nil
	}
	var spans []span
	for at := range occurrences(text, tokenPrefix) {
		if token := leadingToken.Find(text[at:min(at+longestToken, len(text))]); token != nil {
			spans = append(spans, span{at, at + len(token)})
		}
	}
	for offset, prefix := range encodedPrefixes {
		for at := range occurrences(text, prefix.text) {
			start := prefix.widen(text, span{at, at}).start
			encoded := text[start:min(start+2*longestToken, len(text))]
			if token := leadingToken.Find(decodeBase64(encoded, offset)); token != nil {
				f := base64Form(string(token), offset)
				spans = append(spans, f.widen(text, span{at, at + len(f.text)}))
			}
		}
	}
	return spans
}

func isToken(text string) bool {
	return len(text) <= longestToken && leadingToken.FindString(text) == text
}

// occurrences yields each place where part starts in text.
func occurrences(text []byte, part string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; at += len(part) {
			skip := bytes.Index(text[at:], view(part))
			if skip < 0 || !yield(at+skip) {
				return
			}
			at += skip
		}
	}
}
