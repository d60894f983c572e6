// Package words writes counts and users' text for people to read.
package words

import (
	"strconv"
	"strings"
	"unicode"
)

// Plural gives the noun the form that follows the number n.
func Plural(n int, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}

// Count writes "1 run" or "2 runs".
func Count(n int, noun string) string { return strconv.Itoa(n) + " " + Plural(n, noun) }

// Steers says whether a character moves a terminal's cursor, starts an escape sequence or reorders the line.
func Steers(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

// OneLine keeps users' text from steering a terminal, or starting a line of its own.
func OneLine(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return ' '
		case Steers(r):
			return -1
		}
		return r
	}, text)
}
