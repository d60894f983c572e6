package mask

import (
	"bytes"
	"encoding/hex"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"
)

// escapeLayers lets a secret be found in a URL inside JSON text, in JSON inside
// a form, or escaped twice.
const escapeLayers = 2

// escapeStyle is the byte that opens an escape.
type escapeStyle byte

const (
	percent   escapeStyle = '%'
	backslash escapeStyle = '\\'
)

var (
	escapeStyles = [...]escapeStyle{percent, backslash}
	buffers      = sync.Pool{New: func() any { return new([]byte) }}
)

// findEscaped returns the parts of text that are to be hidden once unescaped.
// Encoders differ in which characters they escape; this way all are covered.
func (s *search) findEscaped(text []byte, style escapeStyle, layers int) []span {
	if bytes.IndexByte(text, byte(style)) < 0 {
		return nil
	}
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	plain := style.appendPlain((*buffer)[:0], text)
	*buffer = plain
	if len(plain) == len(text) {
		return nil
	}
	spans := s.find(plain, layers)
	if len(spans) == 0 {
		return nil
	}
	origins := style.origins(text, plain)
	for i, at := range spans {
		spans[i] = span{int(origins[at.start]), int(origins[at.end])}
	}
	return spans
}

// appendPlain appends text with its escapes undone.
func (style escapeStyle) appendPlain(plain, text []byte) []byte {
	for at := 0; at < len(text); {
		plain, at = style.appendNext(plain, text, at)
	}
	return plain
}

// origins returns the position in text of each byte of plain, and of its end.
func (style escapeStyle) origins(text, plain []byte) []int32 {
	origins := make([]int32, 0, len(plain)+1)
	plain = plain[:0]
	for at := 0; at < len(text); {
		start := int32(at)
		plain, at = style.appendNext(plain, text, at)
		for len(origins) < len(plain) {
			origins = append(origins, start)
		}
	}
	return append(origins, int32(len(text)))
}

// appendNext appends the byte or the escape at text[at], and returns where the
// next one starts. A malformed escape stands for itself.
func (style escapeStyle) appendNext(plain, text []byte, at int) ([]byte, int) {
	if text[at] != byte(style) {
		return append(plain, text[at]), at + 1
	}
	rest := text[at:]
	if style == percent {
		if c, ok := hexAfter(rest, "%", 2); ok {
			return append(plain, byte(c)), at + len("%00")
		}
	} else if r, length := backslashEscape(rest); length > 0 {
		return utf8.AppendRune(plain, r), at + length
	}
	return append(plain, text[at]), at + 1
}

// backslashEscape reads the JSON escape that text starts with. Its length is 0 if there is none.
func backslashEscape(text []byte) (r rune, length int) {
	const unitLength = len(`\u0000`)
	if high, ok := hexAfter(text, `\u`, 4); ok {
		low, _ := hexAfter(text[unitLength:], `\u`, 4)
		if pair := utf16.DecodeRune(high, low); pair != utf8.RuneError {
			return pair, 2 * unitLength
		}
		return high, unitLength
	}
	const letters, meanings = `"\/bfnrt`, "\"\\/\b\f\n\r\t"
	if len(text) > 1 {
		if i := strings.IndexByte(letters, text[1]); i >= 0 {
			return rune(meanings[i]), 2
		}
	}
	return 0, 0
}

// hexAfter reads two or four hex digits that follow prefix at the start of text.
func hexAfter(text []byte, prefix string, digits int) (rune, bool) {
	if len(text) < len(prefix)+digits || string(text[:len(prefix)]) != prefix {
		return 0, false
	}
	var b [2]byte
	if _, err := hex.Decode(b[2-digits/2:], text[len(prefix):][:digits]); err != nil {
		return 0, false
	}
	return rune(b[0])<<8 | rune(b[1]), true
}
