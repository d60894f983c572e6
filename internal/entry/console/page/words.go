package page

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"bide/internal/base/words"
)

var numbers = message.NewPrinter(language.English)

// Sentence gives a message its full stop, and a capital unless it starts with a key such as settings.retry.
func Sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if word, _, _ := strings.Cut(text, " "); size > 0 && !strings.ContainsAny(word, "._:") {
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	if text == "" || strings.HasSuffix(text, ".") || strings.HasSuffix(text, "?") {
		return text
	}
	return text + "."
}

// Number writes 1,000.
func Number(n int) string { return numbers.Sprint(n) }

// Count writes "1 run" or "1,000 runs".
func Count(n int, noun string) string {
	return Number(n) + " " + words.Plural(n, noun)
}

// Span writes a length of time in its two largest units.
func Span(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < time.Millisecond:
		return "<1 ms"
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < time.Minute:
		return strings.TrimSuffix(fmt.Sprintf("%.1f", d.Seconds()), ".0") + " s"
	case d < time.Hour:
		return strings.TrimSuffix(fmt.Sprintf("%d min %d s", d/time.Minute, d%time.Minute/time.Second), " 0 s")
	case d < day:
		return strings.TrimSuffix(fmt.Sprintf("%d h %d min", d/time.Hour, d%time.Hour/time.Minute), " 0 min")
	}
	return strings.TrimSuffix(fmt.Sprintf("%d d %d h", d/day, d%day/time.Hour), " 0 h")
}

// When writes a time for people, in a zone. The year is left out if it is this one.
func When(ctx context.Context, t time.Time, zone *time.Location) string {
	return formatTime(ctx, t, zone, "15:04 MST")
}

func formatTime(ctx context.Context, t time.Time, zone *time.Location, clock string) string {
	t = t.In(zone)
	if t.Year() != requestOf(ctx).Service.Now().In(zone).Year() {
		clock = "2006 " + clock
	}
	return t.Format("Mon 2 Jan " + clock)
}
