// Package summary puts a step or a trigger into the few words that fit its card on the canvas.
// It reads what is written, which need not be valid.
package summary

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"bide/internal/base/document"
)

// Func sums up the value under a kind's key.
type Func func(document.Node) string

// longest bounds a summary, in bytes.
const longest = 200

var (
	pipedPath = regexp.MustCompile(`\$\{\{\s*(?:\w+\??\.)*(\w+)\s*\}\}`)
	braces    = strings.NewReplacer("${{ ", "{", " }}", "}", "${{", "{", "}}", "}")
)

// Shortened puts text on one line.
func Shortened(text string) string {
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return strings.Join(strings.Fields(text), " ")
}

// Brief is a value in few words: ${{ trigger.body.id }} is {id}, and a list is its first item.
func Brief(n document.Node) string {
	if n.IsList() && n.Len() > 1 {
		return fmt.Sprintf("%s and %d more", Brief(n.At("0")), n.Len()-1)
	}
	if n.IsList() {
		n = n.At("0")
	}
	text := Shortened(n.Written())
	if strings.Contains(text, "${{") {
		text = braces.Replace(pipedPath.ReplaceAllString(text, "{$1}"))
	}
	return cmp.Or(text, "…")
}

// Saying is a summary that never changes.
func Saying(text string) Func {
	return func(document.Node) string { return text }
}

// Naming is a summary made of some words and the value of one key.
func Naming(words, key string) Func {
	return func(n document.Node) string { return words + " " + Brief(n.At(key)) }
}
