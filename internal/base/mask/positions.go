package mask

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"bide/internal/base/value"
)

// Positions says where secrets stand in a JSON value, without saying what they are. Each is
// "TEXT.START.END": a number among the value's keys, strings and numbers in order, and a part of that one.
// With them, whoever is sent the value can tell which secrets to hide.
func (m *Masker) Positions(v any) []string {
	if len(m.Found(v)) == 0 {
		return nil
	}
	var positions []string
	s := search{Masker: m}
	seen := map[string]bool{}
	for number, text := range appendTexts(nil, v) {
		for _, at := range merge(s.find(view(text), escapeLayers)) {
			if secret := text[at.start:at.end]; !seen[secret] {
				seen[secret] = true
				positions = append(positions, fmt.Sprintf("%d.%d.%d", number, at.start, at.end))
			}
		}
	}
	return positions
}

// At returns the secrets that stand in v at those positions. Any sender can
// write them, so those that Positions could not have given are ignored.
func At(v any, positions []string) []string {
	if len(positions) == 0 {
		return nil
	}
	var s search
	texts := appendTexts(nil, v)
	lastNumber, lastEnd := 0, 0
	for _, position := range positions {
		var number int
		var at span
		if _, err := fmt.Sscanf(position, "%d.%d.%d", &number, &at.start, &at.end); err != nil {
			continue
		}
		inOrder := number > lastNumber || number == lastNumber && at.start >= lastEnd
		inText := 0 <= number && number < len(texts) && 0 <= at.start && at.start < at.end && at.end <= len(texts[number])
		if inOrder && inText {
			s.learnReadings(texts[number][at.start:at.end])
			lastNumber, lastEnd = number, at.end
		}
	}
	return s.found()
}

// learnReadings learns a secret as it is written, and what it may be an encoding of.
func (s *search) learnReadings(written string) {
	s.learnEncoded(written)
	for _, style := range escapeStyles {
		s.learn(string(style.appendPlain(nil, view(written))))
	}
	for offset := range 3 {
		decoded := string(decodeBase64(view(written), offset))
		if utf8.ValidString(decoded) && !strings.ContainsFunc(decoded, unicode.IsControl) {
			s.learn(decoded)
		}
	}
}

func appendTexts(texts []string, v any) []string {
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			texts = appendTexts(texts, item)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			texts = appendTexts(append(texts, key), v[key])
		}
	default:
		text, _ := value.Text(v) // null has none
		texts = append(texts, text)
	}
	return texts
}
