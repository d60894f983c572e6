// Package samples has the workflows that the canvas is tested on, both by its handlers and in a browser.
package samples

// LongID has more digits than a float64 keeps.
const LongID = "9007199254740993123"

// Small has comments, and values whose spelling an edit must keep.
const Small = `# Greets whoever calls.
name: greet
steps:
  # The id must keep its digits.
  - id: first
    set:
      id: ` + LongID + ` # long
      version: 1.10
      zip: 01067
  - id: pause
    wait: {event: go}
`

// Nested has steps inside containers.
const Nested = `name: order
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
