package mask

import (
	"fmt"
	"strconv"
)

// longestQuote bounds what an error repeats.
const longestQuote = 100

// Quote repeats input in an error whole or not at all: a secret that was cut
// short would no longer be recognised and masked.
func Quote(input string) string {
	if len(input) > longestQuote {
		return fmt.Sprintf("a text of %d bytes", len(input))
	}
	return strconv.Quote(input)
}
