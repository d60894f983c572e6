package page

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"strings"

	"github.com/a-h/templ"
)

// maxIndented bounds what is laid out and coloured, which can be many times as long as the JSON.
const maxIndented = 128 << 10

// Indent lays JSON out for reading. It is never parsed into numbers, so each keeps its digits.
func Indent(data []byte) string {
	var indented bytes.Buffer
	if len(data) > maxIndented || json.Indent(&indented, data, "", "  ") != nil || indented.Len() > 8*len(data)+4096 {
		return string(data)
	}
	return indented.String()
}

// coloured writes JSON as escaped text, with its keys and strings marked.
func coloured(text string) templ.Component {
	return templ.ComponentFunc(func(_ context.Context, w io.Writer) error {
		var html strings.Builder
		rest := text
		for len(text) <= maxIndented {
			start := strings.IndexByte(rest, '"')
			if start < 0 {
				break
			}
			end := start + quotedLength(rest[start:])
			tag := "i"
			if strings.HasPrefix(rest[end:], ":") {
				tag = "b"
			}
			html.WriteString(templ.EscapeString(rest[:start]) + "<" + tag + ">" + templ.EscapeString(rest[start:end]) + "</" + tag + ">")
			rest = rest[end:]
		}
		_, err := io.WriteString(w, html.String()+templ.EscapeString(rest))
		return err
	})
}

func quotedLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}
