package mask

import "strings"

var slackEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// EscapeSlack makes text unable to mention anyone or to disguise a link. Unlike
// HTML it leaves quotes alone, so it is one more form in which a secret is looked for.
func EscapeSlack(text string) string { return slackEscaper.Replace(text) }
