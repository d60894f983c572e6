package canvas_test

import (
	"fmt"
	"strings"
)

const (
	markup = `<img src=x onerror="alert(1)">`
	longID = "9007199254740993123"
)

const small = `# Greets whoever calls.
name: greet
steps:
  # The id must keep its digits.
  - id: first
    set:
      id: ` + longID + ` # long
      version: 1.10
      zip: 01067
  - id: pause
    wait: {event: go}
`

const nested = `name: order
description: Charge, ship and follow up an order.
trigger:
  webhook: {auth: none}
if: trigger.body.total > 0
steps:
  - id: prepare
    set:
      total: ${{ trigger.body.total }}
      currency: EUR
  - id: route
    branch:
      # Large orders need a person.
      - if: trigger.body.total > 1000
        steps:
          - id: ask
            slack:
              url: ${{ secrets.SLACK_URL }}
              text: Approve order ${{ trigger.body.id }}?
          - id: approval
            wait: {callback: approval, timeout: 3d}
      - steps:
          - id: reserve
            loop:
              over: ${{ trigger.body.items }}
              steps:
                - id: stock
                  record:
                    key: stock/${{ item }}
                    set: {reserved: true}
  - id: fulfil
    parallel:
      branches:
        - steps:
            - id: shipped
              wait: {event: order.shipped}
        - steps:
            - id: announce
              if: trigger.body.total > 10
              signal: {name: order.paid}
  - id: receipt
    email:
      to: ${{ trigger.body.email }}
      subject: Your order
      text: Thank you.
`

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
