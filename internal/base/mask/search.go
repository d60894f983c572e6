package mask

import (
	"cmp"
	"hash/maphash"
	"maps"
	"math/bits"
	"slices"
	"strings"
	"unsafe"
)

const (
	// manyLengths is the number of lookups at one place from which their result is remembered.
	manyLengths = 4
	// maxWindows bounds how many such results are.
	maxWindows = 4096
)

// search is one pass of a masker through a text or a value.
type search struct {
	*Masker
	// met holds the secrets that were found.
	met map[member]bool
	// named lists the credentials that stood under their names, and are long enough to be looked for elsewhere.
	named []string
	// lookups counts the work that is not a plain pass over the bytes.
	lookups int
}

// member is a secret of a set. It stands for the text, which may be too long to hash at each find.
type member struct {
	set    *Set
	secret int32
}

// span is the part of a text from start up to end.
type span struct{ start, end int }

// match is the longest piece that a window starts with. Its length is zero if there is none.
type match struct {
	length int
	edges
}

// view returns s as bytes that must only be read. A conversion would copy every
// string of every step.
func view(s string) []byte {
	return unsafe.Slice(unsafe.StringData(s), len(s))
}

// found returns, sorted, the secrets and credentials that the search has come across.
func (s *search) found() []string {
	if len(s.met)+len(s.named) == 0 {
		return nil
	}
	found := slices.Clone(s.named)
	for m := range maps.Keys(s.met) {
		found = append(found, m.set.secrets[m.secret])
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// find returns the parts of text to hide, looking through that many layers of escapes.
func (s *search) find(text []byte, layers int) []span {
	spans := s.appendSecrets(findTokens(text), text)
	if s.follows {
		spans = s.appendNamed(spans, text)
	}
	if layers > 0 {
		for _, style := range escapeStyles {
			spans = append(spans, s.findEscaped(text, style, layers-1)...)
		}
	}
	return spans
}

// appendSecrets appends where the masker's secrets stand in text.
func (s *search) appendSecrets(spans []span, text []byte) []span {
	for _, set := range s.shared {
		spans = s.appendMembers(spans, set, text)
	}
	return s.appendMembers(spans, &s.own, text)
}

func (s *search) appendMembers(spans []span, set *Set, text []byte) []span {
	if len(set.secrets) == 0 || len(text) < openingSize && set.shortLengths == 0 {
		return spans
	}
	// With secrets such as "abab…" of many lengths, each place of a text that repeats "ab" would need a lookup
	// for each length. So the result for such a window is remembered.
	var windows map[uint64]match
	for at := set.nextStart(text, 0); at < len(text); at = set.nextStart(text, at+1) {
		window := text[at:min(at+pieceSize, len(text))]
		lengths := set.lengthsIn(window)
		var longest match
		if bits.OnesCount64(lengths) < manyLengths {
			longest = s.longest(set, window, lengths)
		} else {
			hash := maphash.Bytes(seed, window)
			s.lookups++
			var seen bool
			longest, seen = windows[hash]
			if !seen {
				if windows == nil || len(windows) == maxWindows {
					windows = map[uint64]match{}
				}
				longest = s.longest(set, window, lengths)
				windows[hash] = longest
			}
		}
		if longest.length > 0 {
			spans = appendSpan(spans, longest.widen(text, span{at, at + longest.length}))
		}
	}
	return spans
}

// longest looks up the window's start at each of the lengths, and notes every secret that it meets.
func (s *search) longest(set *Set, window []byte, lengths uint64) (longest match) {
	for ; lengths != 0; lengths &= lengths - 1 {
		length := bits.TrailingZeros64(lengths) + 1
		s.lookups++
		if p, isPiece := set.pieces[maphash.Bytes(seed, window[:length])]; isPiece {
			if s.met == nil {
				s.met = map[member]bool{}
			}
			s.met[member{set, p.first}] = true
			s.met[member{set, p.second}] = true
			longest = match{length, p.edges}
		}
	}
	return longest
}

// appendSpan lengthens the last span in place of appending one that starts within it.
func appendSpan(spans []span, next span) []span {
	last := len(spans) - 1
	if last < 0 || next.start < spans[last].start || next.start >= spans[last].end {
		return append(spans, next)
	}
	spans[last].end = max(spans[last].end, next.end)
	return spans
}

// merge sorts spans, and joins those that overlap.
func merge(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	merged := spans[:0]
	for _, next := range spans {
		merged = appendSpan(merged, next)
	}
	return merged
}

// cover returns text with Mask in place of the spans, or false if there are none.
func cover(text []byte, spans []span) (string, bool) {
	if len(spans) == 0 {
		return "", false
	}
	var masked strings.Builder
	done := 0
	for _, at := range merge(spans) {
		masked.Write(text[done:at.start])
		masked.WriteString(Mask)
		done = at.end
	}
	masked.Write(text[done:])
	return masked.String(), true
}
