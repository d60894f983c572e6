package mask

import (
	"encoding/base64"
	"html"
	"slices"
	"strings"
)

// minBase64 is the fewest base64 characters that are unlikely to occur by chance.
const minBase64 = 4

// form is one way to write a secret. Escaped forms are too many to list, so the
// text is unescaped instead.
type form struct {
	text string
	edges
}

// edges says whether, in base64, the character before a form and the one after
// it hold bits of both the secret and its neighbour.
type edges struct{ sharesBefore, sharesAfter bool }

func formsOf(secret string) []form {
	// A secret is often saved with a line break, which a header then drops.
	trimmed := strings.TrimSpace(secret)
	if trimmed == "" {
		return nil
	}
	forms := make([]form, 0, 4)
	add := func(f form) {
		if !slices.Contains(forms, f) {
			forms = append(forms, f)
		}
	}
	for _, plain := range slices.Compact([]string{secret, trimmed}) {
		add(form{text: plain})
		add(form{text: strings.ReplaceAll(plain, " ", "+")})
		add(form{text: html.EscapeString(plain)})
		add(form{text: EscapeSlack(plain)})
		for offset := range 3 {
			f := base64Form(plain, offset)
			if len(f.text) < minBase64 {
				if offset > 0 {
					continue
				}
				f = form{text: base64.StdEncoding.EncodeToString([]byte(plain))}
			}
			add(f)
			add(form{toURLBase64.Replace(f.text), f.edges})
		}
	}
	return forms
}

// base64Form returns the characters that depend on plain alone, where it starts offset bytes into a group of three.
func base64Form(plain string, offset int) form {
	encoded := base64.StdEncoding.EncodeToString(append(make([]byte, offset), plain...))
	startBit, endBit := 8*offset, 8*(offset+len(plain))
	return form{encoded[(startBit+5)/6 : endBit/6], edges{sharesBefore: startBit%6 != 0, sharesAfter: endBit%6 != 0}}
}

var (
	toURLBase64      = strings.NewReplacer("+", "-", "/", "_")
	toStandardBase64 = strings.NewReplacer("-", "+", "_", "/")
)

// decodeBase64 returns what the base64 at the start of text stands for, where that starts offset bytes into a group of three.
func decodeBase64(text []byte, offset int) []byte {
	end := 0
	for end < len(text) && isBase64(text[end]) {
		end++
	}
	// The error can only be for a last character that makes no byte.
	decoded, _ := base64.RawStdEncoding.DecodeString("AA"[:offset] + toStandardBase64.Replace(string(text[:end])))
	return decoded[min(offset, len(decoded)):]
}

// widen returns what to hide of text, in which a form with these edges stands at that span.
func (e edges) widen(text []byte, at span) span {
	if e.sharesBefore && at.start > 0 && isBase64(text[at.start-1]) {
		at.start--
	}
	if e.sharesAfter && at.end < len(text) && isBase64(text[at.end]) {
		at.end++
		for padding := 0; padding < 2 && at.end < len(text) && text[at.end] == '='; padding++ {
			at.end++
		}
	}
	return at
}

func isBase64(c byte) bool { return isAlphanumeric(c) || strings.IndexByte("+/-_", c) >= 0 }

func isAlphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}
