package canvas_test

import (
	"fmt"
	"strings"

	"bide/internal/tests/samples"
)

const (
	markup = `<img src=x onerror="alert(1)">`
	longID = samples.LongID
)

const small = samples.Small

const nested = samples.Nested

// large has as many steps as a workflow may, most of them requests with expressions.
func large() string {
	var text strings.Builder
	text.WriteString("name: large\nsteps:\n")
	request := func(indent string, group, n int) {
		lines := "# Request %[2]d.\n- id: call_%[1]d_%[2]d\n  http:\n    url: https://example.com/%[1]d/%[2]d/${{ trigger.body.id }}\n    json: {total: \"${{ trigger.body.total }}\"}"
		text.WriteString(indent + strings.ReplaceAll(fmt.Sprintf(lines, group, n), "\n", "\n"+indent) + "\n")
	}
	for group := range 50 {
		for n := range 5 {
			request("  ", group, n)
		}
		fmt.Fprintf(&text, "  - id: route_%d\n    branch:\n", group)
		for n := 5; n < 9; n += 2 {
			fmt.Fprintf(&text, "      - if: trigger.body.total > %d\n        steps:\n", n)
			request("          ", group, n)
			request("          ", group, n+1)
		}
	}
	return text.String()
}
