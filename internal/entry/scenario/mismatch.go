package scenario

import (
	"fmt"
	"strings"

	"bide/internal/base/value"
	"bide/internal/base/words"
)

// The bounds of what a mismatch shows.
const (
	longestValue = 400
	mostItems    = 20
)

// Mismatch is one way in which a scenario did not go as it expects. Its text is masked, and safe for a terminal.
type Mismatch struct {
	// File and Line are where the expectation is written.
	File string `json:"file"`
	Line int    `json:"line"`
	// Place is where in the report to look: "runs[0].status".
	Place  string `json:"place"`
	Wanted string `json:"wanted"`
	// Got has further lines where it lists the items of a list.
	Got string `json:"got"`
}

func (m Mismatch) String() string {
	return fmt.Sprintf("%s:%d: %s: wanted %s, got %s", words.OneLine(m.File), m.Line, m.Place, m.Wanted, m.Got)
}

func (c *checker) report(line int, place, wanted, got string) {
	lines := strings.Split(got, "\n")
	for i := range lines {
		lines[i] = words.OneLine(lines[i])
	}
	c.mismatches = append(c.mismatches, Mismatch{
		File: c.file, Line: line, Place: words.OneLine(c.masker.Text(place)), Wanted: words.OneLine(wanted), Got: strings.Join(lines, "\n"),
	})
}

func (c *checker) show(v any) string {
	masked, _ := c.masker.Value(v)
	encoded, _ := value.Encode(masked) // it came from JSON
	if len(encoded) > longestValue {
		return strings.ToValidUTF8(string(encoded[:longestValue]), "") + "…"
	}
	return string(encoded)
}

// identifyingKeys lists the keys by which people know a run, a step, a call, a notification or an entry.
var identifyingKeys = []string{"at", "triggered_at", "id", "workflow", "source", "step", "index", "method", "url", "on", "count", "ok", "status", "reason", "error"}

func (c *checker) showItems(list []any) string {
	text := words.Count(len(list), "item")
	for i, item := range list[:min(len(list), mostItems)] {
		text += fmt.Sprintf("\n    [%d] %s", i, c.showItem(item))
	}
	if len(list) > mostItems {
		text += fmt.Sprintf("\n    and %d more", len(list)-mostItems)
	}
	return text
}

// showItem gives an object of the report by its identifying keys, and users' data whole.
func (c *checker) showItem(item any) string {
	object, _ := item.(map[string]any)
	if object["at"] == nil && object["triggered_at"] == nil && object["attempts"] == nil {
		return c.show(item)
	}
	var parts []string
	for _, key := range identifyingKeys {
		if v := object[key]; v != nil {
			parts = append(parts, key+": "+c.show(v))
		}
	}
	return strings.Join(parts, ", ")
}
