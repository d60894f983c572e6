name: 2.50 plus 19% is 2.975, which rounds to 2.98
start: 2027-03-01T09:00:00Z
workflows:
  - name: t
    timezone: Europe/Berlin
    steps:
      - id: send
        http:
          url: https://api.test/
          json:
            v: "${{ round(trigger.body.net * 1.19, 2) }}"
timeline: [{at: 0s, run: {workflow: t, input: {"net": 2.5}}}]
expect: {runs: [{status: succeeded}], calls: [{body: {v: 2.98}}]}
---
name: 19.99 is 1999 cents
start: 2027-03-01T09:00:00Z
workflows:
  - name: t
    timezone: Europe/Berlin
    steps:
      - id: send
        http:
          url: https://api.test/
          json:
            v: "${{ int(float(trigger.body.price) * 100) }}"
timeline: [{at: 0s, run: {workflow: t, input: {"price": "19.99"}}}]
expect: {runs: [{status: succeeded}], calls: [{body: {v: 1999}}]}
---
name: three at 1.10 in text
start: 2027-03-01T09:00:00Z
workflows:
  - name: t
    timezone: Europe/Berlin
    steps:
      - id: send
        http:
          url: https://api.test/
          json:
            v: "Total ${{ trigger.body.price * 3 }}"
timeline: [{at: 0s, run: {workflow: t, input: {"price": 1.1}}}]
expect: {runs: [{status: succeeded}], calls: [{body: {v: "Total 3.3"}}]}
---
name: an amount keeps its two places
start: 2027-03-01T09:00:00Z
workflows:
  - name: t
    timezone: Europe/Berlin
    steps:
      - id: send
        http:
          url: https://api.test/
          json:
            v: "Total ${{ format_number(trigger.body.cents / 100, 2) }} EUR"
timeline: [{at: 0s, run: {workflow: t, input: {"cents": 1250}}}]
expect: {runs: [{status: succeeded}], calls: [{body: {v: "Total 12.50 EUR"}}]}
---
name: two amounts that came as text
start: 2027-03-01T09:00:00Z
workflows:
  - name: t
    timezone: Europe/Berlin
    steps:
      - id: send
        http:
          url: https://api.test/
          json:
            v: "${{ trigger.body.refund > trigger.body.total }}"
timeline: [{at: 0s, run: {workflow: t, input: {"refund": "99.00", "total": "100.00"}}}]
expect: {runs: [{status: succeeded}], calls: [{body: {v: false}}]}
---
name: the largest of them
start: 2027-03-01T09:00:00Z
workflows:
  - name: t
    timezone: Europe/Berlin
    steps:
      - id: send
        http:
          url: https://api.test/
          json:
            v: "${{ max(trigger.body.prices) }}"
timeline: [{at: 0s, run: {workflow: t, input: {"prices": ["9.00", "10.00"]}}}]
expect: {runs: [{status: succeeded}], calls: [{body: {v: "10.00"}}]}
---
name: a number keeps its digits in the document, a body, a reply, a record and the output
workflows:
  - name: w
    steps:
      - {id: ask, http: {url: "https://api.test/ask?n=${{ trigger.body.n }}", json: {sent: "${{ trigger.body.n }}", written: 9007199254740993.0}}}
      - {id: pause, wait: {for: 1h}}
      - {id: keep, record: {key: account/1, set: {balance: "${{ steps.ask.output.body.balance }}"}}}
      - {id: digits, set: "${{ trigger.body.n }} ${{ steps.keep.output.balance }}"}
mocks: [{url: "https://api.test/ask", replies: [{json: {balance: 1234.567890123456789012}}]}]
timeline: [{at: 0s, run: {workflow: w, input: {n: 99999999999999.99}}}]
expect:
  calls: [{url: "https://api.test/ask?n=99999999999999.99", body: {sent: 99999999999999.99, written: 9007199254740993}}]
  runs: [{steps: [{}, {}, {}, {output: "99999999999999.99 1234.567890123456789012"}]}]
