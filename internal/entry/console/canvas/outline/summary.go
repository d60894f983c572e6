package outline

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"bide/internal/base/document"
)

// longest bounds a summary, in bytes.
const longest = 200

var (
	pipedPath = regexp.MustCompile(`\$\{\{\s*(?:\w+\??\.)*(\w+)\s*\}\}`)
	braces    = strings.NewReplacer("${{ ", "{", " }}", "}", "${{", "{", "}}", "}")
)

// shortened puts text on one line.
func shortened(text string) string {
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return strings.Join(strings.Fields(text), " ")
}

// brief is a value in few words: ${{ trigger.body.id }} is {id}, and a list is its first item.
func brief(n document.Node) string {
	if n.IsList() && n.Len() > 1 {
		return fmt.Sprintf("%s and %d more", brief(n.At("0")), n.Len()-1)
	} else if n.IsList() {
		n = n.At("0")
	}
	text := shortened(n.Written())
	if strings.Contains(text, "${{") {
		text = braces.Replace(pipedPath.ReplaceAllString(text, "{$1}"))
	}
	return cmp.Or(text, "…")
}

func saying(text string) func(document.Node) string {
	return func(document.Node) string { return text }
}

func naming(verb, key string) func(document.Node) string {
	return func(n document.Node) string { return verb + " " + brief(n.At(key)) }
}

func request(n document.Node) string {
	method := "GET"
	if n.At("method").Present() {
		method = brief(n.At("method"))
	} else if n.At("json").Present() || n.At("form").Present() || n.At("text").Present() {
		method = "POST"
	}
	return method + " " + strings.TrimPrefix(strings.TrimPrefix(brief(n.At("url")), "https://"), "http://")
}

func cases(n document.Node) string {
	if n.Len() == 1 {
		return "Branch with one case"
	}
	return fmt.Sprintf("Take one of %d cases", n.Len())
}

func branches(n document.Node) string {
	if first := n.At("first"); first.IsBool() && first.Bool(false) {
		return fmt.Sprintf("First of %d to succeed wins", n.At("branches").Len())
	}
	return fmt.Sprintf("Run %d side by side", n.At("branches").Len())
}

func repetition(n document.Node) string {
	switch {
	case n.At("until").Present():
		return "Repeat until " + brief(n.At("until"))
	case n.At("concurrency").Present():
		return "Each of " + brief(n.At("over")) + ", " + brief(n.At("concurrency")) + " at once"
	}
	return "For each of " + brief(n.At("over"))
}

func waiting(n document.Node) string {
	for _, form := range [][2]string{
		{"for", "Wait "}, {"until", "Wait until "}, {"open", "Wait until open: "}, {"date", "Wait for the date "},
		{"when", "Wait until "}, {"event", "Wait for event "}, {"callback", "Wait for callback "},
	} {
		if value := n.At(form[0]); value.Present() {
			return form[1] + brief(value)
		}
	}
	return "Wait …"
}

func ending(n document.Node) string {
	if !n.At("status").Present() {
		return "End the run"
	}
	return "End as " + brief(n.At("status"))
}

func computed(n document.Node) string {
	if keys := n.Keys(); len(keys) > 0 {
		return "Set " + shortened(strings.Join(keys, ", "))
	}
	return "Set " + brief(n)
}

func recorded(n document.Node) string {
	if n.At("set").Present() {
		return "Update " + brief(n.At("key"))
	}
	return "Read " + brief(n.At("key"))
}

func response(n document.Node) string {
	if !n.At("status").Present() {
		return "Respond to the caller"
	}
	return "Respond with " + brief(n.At("status"))
}

func webhook(n document.Node) string {
	switch {
	case n.At("auth", "signature").Present():
		return "On a request signed by " + brief(n.At("auth", "signature"))
	case n.At("auth").Is("none"):
		return "On a request from anyone"
	}
	return "On a request with its token"
}

func schedule(n document.Node) string {
	if n.At("every").Present() {
		return "Every " + brief(n.At("every"))
	}
	return "At " + brief(n.At("cron"))
}

func event(n document.Node) string {
	for _, key := range []string{"detail-type", "source"} {
		if value := n.At("pattern", key); value.At("0").Written() != "" {
			return "On " + brief(value)
		}
	}
	return "On an event that matches"
}
