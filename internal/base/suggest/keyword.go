package suggest

import "strings"

var spellings = strings.NewReplacer("-", "_", " ", "_", "canceled", "cancelled")

// Keyword gives the one spelling of a choice or a status: "Timed out" is timed_out.
func Keyword(text string) string { return spellings.Replace(strings.ToLower(strings.TrimSpace(text))) }
