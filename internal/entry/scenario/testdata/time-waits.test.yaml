name: a waiting run says until when, in the workflow's zone
start: 2027-12-01T09:00:00Z
until: 1d
workflows: [{name: w, timezone: Europe/Berlin, steps: [{id: pause, wait: {until: 2027-12-24 12:00}}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: waiting, wake_at: 2027-12-24T11:00:00Z, reason: {contains: "Fri 24 Dec 12:00 CET"}, steps: [{status: waiting}]}]
---
name: a time in the past ends the wait at once, and timed_out is always there
workflows:
  - {name: w, steps: [{id: past, wait: {until: 2020-01-01}}, {id: none, wait: {for: 0s}}, {id: short, wait: {for: 1 second}}]}
timeline: [{at: 1h, run: {workflow: w}}]
expect:
  runs: [{steps: [{ended_at: 1h, output: {timed_out: false}}, {ended_at: 1h}, {ended_at: 1h1s, output: {timed_out: false}}]}]
---
name: a wait may be years long, and the next step has the earlier step's output
until: 2037-02-01
workflows:
  - name: w
    steps:
      - {id: a, http: {url: "https://x.test/a"}}
      - {id: pause, wait: {until: 2037-01-01}}
      - {id: b, http: {url: "https://x.test/${{ steps.a.output.body.id }}/${{ trigger.body }}"}}
mocks: [{url: "https://x.test/a", replies: [{json: {id: 7}}]}]
timeline: [{at: 0s, run: {workflow: w, input: kept}}]
expect:
  runs: [{status: succeeded}]
  calls: [{}, {at: 2037-01-01T00:00:00Z, url: "https://x.test/7/kept"}]
---
name: a day of for is 24 hours, and a day of offset is a calendar day
start: 2027-03-27T11:00:00Z
workflows:
  - {name: exact, timezone: Europe/Berlin, steps: [{id: a, wait: {for: 1d}}]}
  - {name: hours, timezone: Europe/Berlin, steps: [{id: a, wait: {until: "${{ now() }}", offset: 24h}}]}
  - {name: days, timezone: Europe/Berlin, steps: [{id: a, wait: {until: "${{ now() }}", offset: 1d, at: "12:00"}}]}
timeline: [{at: 0s, run: {workflow: exact}}, {at: 0s, run: {workflow: hours}}, {at: 0s, run: {workflow: days}}]
expect:
  runs: [{ended_at: 2027-03-28T11:00:00Z}, {ended_at: 2027-03-28T11:00:00Z}, {ended_at: 2027-03-28T10:00:00Z}]
---
name: offsets add hours after days, are signed as a whole, and clamp to the month's end
until: 2028-03-01
workflows:
  - name: w
    steps:
      - {id: back, wait: {until: 2027-01-31 15:30, offset: -2d9h}}
      - {id: at_alone, wait: {until: 2027-01-31 15:30, at: "09:00"}}
      - {id: forward, wait: {until: 2027-01-31 15:30, offset: 2d9h}}
      - {id: month, wait: {until: 2027-01-31 15:30, offset: 1mo}}
      - {id: year, wait: {until: 2027-01-31 15:30, offset: 1y, at: "09:00", timezone: Asia/Tokyo}}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs:
    - steps:
        - {ended_at: 2027-01-28T15:00:00Z}
        - {ended_at: 2027-01-31T09:00:00Z}
        - {ended_at: 2027-02-02T09:00:00Z}
        - {ended_at: 2027-02-28T00:00:00Z}
        - {ended_at: 2028-01-31T00:00:00Z}
---
name: a skipped local time moves forward by the gap, and a repeated one means the first
until: 2027-11-08
workflows:
  - name: w
    timezone: America/New_York
    steps: [{id: spring, wait: {until: 2027-03-14T02:30}}, {id: autumn, wait: {until: 2027-11-07T01:30}}]
    settings: {retention: 365d}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{steps: [{ended_at: 2027-03-14T07:30:00Z}, {ended_at: 2027-11-07T05:30:00Z}]}]
---
name: a piped time or duration that is missing, ambiguous or without a unit fails the wait
workflows:
  - name: w
    steps:
      - {id: missing, wait: {until: "${{ trigger.body.none }}"}}
      - {id: ambiguous, if: steps.missing.status == "failed", wait: {until: "${{ trigger.body.day }}"}}
      - {id: bare, if: steps.ambiguous.status == "failed", wait: {for: "${{ trigger.body.days }}"}}
timeline: [{at: 0s, run: {workflow: w, input: {day: 03/04/2027, days: 3}}}]
expect:
  runs: [{status: failed, ended_at: 0s, steps: [{status: failed}, {error: {message: {contains: ambiguous}}}, {error: {message: {contains: unit}}}]}]
---
name: a timer comes before an entry of the same instant
workflows: [{name: w, steps: [{id: pause, wait: {for: 1h}}, {id: a, http: {url: "https://x.test/a"}}]}]
timeline: [{at: 0s, run: {workflow: w}}, {at: 1h, cancel: 1, refused: already ended}]
expect:
  runs: [{status: succeeded}]
