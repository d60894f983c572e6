package ical

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")

// Text returns a file as printable UTF-8 with Unix line ends, so that it can be
// kept in YAML or JSON. Every line keeps its number.
func Text(data []byte) string {
	// Only a UTF-16 file is decoded here: UTF-8's decoder would spoil a character that a fold splits.
	text := strings.TrimPrefix(string(data), "\ufeff")
	text, _, _ = transform.String(utf.BOMOverride(encoding.Nop.NewDecoder()), text)
	text = lineEnds.Replace(text)
	if !utf8.ValidString(text) {
		if mended := mendFolds(text); utf8.ValidString(mended) {
			text = mended
		} else {
			text, _ = charmap.Windows1252.NewDecoder().String(text) // every byte decodes
		}
	}
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || strings.ContainsRune("\ufeff\ufffe\uffff\u2028\u2029", r)) {
			return -1
		}
		return r
	}, text)
}

var fold = regexp.MustCompile(`\n[ \t]`)

// mendFolds moves the rest of a character that a fold splits to before the fold.
func mendFolds(text string) string {
	mended := []byte(text)
	for _, at := range fold.FindAllStringIndex(text, -1) {
		start, end := at[0], at[1]
		for end < len(text) && !utf8.RuneStart(text[end]) {
			mended[start] = text[end]
			start++
			end++
		}
		copy(mended[start:], text[at[0]:at[1]])
	}
	return string(mended)
}
