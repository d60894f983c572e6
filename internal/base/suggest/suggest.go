// Package suggest finds the name that someone probably meant to type.
package suggest

import (
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// Nearest returns the known name that is closest to word, or false if none is
// close enough to be a slip of the hand. Letter case and the separators _, - and
// space make no difference. Of names equally close, the first in the alphabet wins.
func Nearest(word string, known []string) (string, bool) {
	word = fold(word)
	best, found := "", false
	least := allowedEdits(word)
	for _, name := range known {
		folded := fold(name)
		if len(word) > len(folded)+utf8.UTFMax*least {
			continue // too long to be close, and so not worth comparing
		}
		distance := levenshtein.ComputeDistance(word, folded)
		if distance == 2 && swapsNeighbours(word, folded) {
			distance = 1
		}
		winsTie := distance == least && (!found || name < best)
		if distance < least || winsTie {
			best = name
			least = distance
			found = true
		}
	}
	return best, found
}

func fold(name string) string {
	return strings.ToLower(separators.Replace(name))
}

func allowedEdits(word string) int {
	length := utf8.RuneCountInString(word)
	return min((length+1)/3, 3)
}

// swapsNeighbours spots the commonest slip, which Levenshtein counts as two.
func swapsNeighbours(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range len(a) - 1 {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}
