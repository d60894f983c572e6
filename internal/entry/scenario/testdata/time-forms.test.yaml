name: a layout that ends in Z writes UTC
start: 2027-03-01T09:00:00Z
workflows:
  - name: t
    timezone: Europe/Berlin
    steps:
      - id: send
        http:
          url: https://api.test/
          json:
            v: "${{ format_time(now(), \"2006-01-02T15:04:05Z\") }}"
timeline: [{at: 0s, run: {workflow: t, input: {}}}]
expect: {runs: [{status: succeeded}], calls: [{body: {v: "2027-03-01T09:00:00Z"}}]}
---
name: a layout that ends in Z reads UTC
start: 2027-03-01T09:00:00Z
workflows:
  - name: t
    timezone: Europe/Berlin
    steps:
      - id: send
        http:
          url: https://api.test/
          json:
            v: "${{ date(trigger.body.t, \"2006-01-02T15:04:05Z\") }}"
timeline: [{at: 0s, run: {workflow: t, input: {"t": "2027-03-01T09:00:00Z"}}}]
expect: {runs: [{status: succeeded}], calls: [{body: {v: "2027-03-01T09:00:00Z"}}]}
---
name: date(Mon, 01 Mar 2027 04:00:00 EST)
start: 2027-03-01T09:00:00Z
workflows:
  - name: t
    timezone: Europe/Berlin
    steps:
      - id: send
        http:
          url: https://api.test/
          json:
            v: "${{ date(trigger.body.t) }}"
timeline: [{at: 0s, run: {workflow: t, input: {"t": "Mon, 01 Mar 2027 04:00:00 EST"}}}]
expect: {runs: [{status: succeeded}], calls: [{body: {v: "2027-03-01T09:00:00Z"}}]}
---
name: date(Mon, 1 Mar 2027 09:00:00 +0000 (UTC))
start: 2027-03-01T09:00:00Z
workflows:
  - name: t
    timezone: Europe/Berlin
    steps:
      - id: send
        http:
          url: https://api.test/
          json:
            v: "${{ date(trigger.body.t) }}"
timeline: [{at: 0s, run: {workflow: t, input: {"t": "Mon, 1 Mar 2027 09:00:00 +0000 (UTC)"}}}]
expect: {runs: [{status: succeeded}], calls: [{body: {v: "2027-03-01T09:00:00Z"}}]}
---
name: date(/Date(1803891600000+0000)/)
start: 2027-03-01T09:00:00Z
workflows:
  - name: t
    timezone: Europe/Berlin
    steps:
      - id: send
        http:
          url: https://api.test/
          json:
            v: "${{ date(trigger.body.t) }}"
timeline: [{at: 0s, run: {workflow: t, input: {"t": "/Date(1803891600000+0000)/"}}}]
expect: {runs: [{status: succeeded}], calls: [{body: {v: "2027-03-01T09:00:00Z"}}]}
---
name: date(1803891600)
start: 2027-03-01T09:00:00Z
workflows:
  - name: t
    timezone: Europe/Berlin
    steps:
      - id: send
        http:
          url: https://api.test/
          json:
            v: "${{ date(trigger.body.t) }}"
timeline: [{at: 0s, run: {workflow: t, input: {"t": "1803891600"}}}]
expect: {runs: [{status: succeeded}], calls: [{body: {v: "2027-03-01T09:00:00Z"}}]}
---
name: date(20270301T090000Z)
start: 2027-03-01T09:00:00Z
workflows:
  - name: t
    timezone: Europe/Berlin
    steps:
      - id: send
        http:
          url: https://api.test/
          json:
            v: "${{ date(trigger.body.t) }}"
timeline: [{at: 0s, run: {workflow: t, input: {"t": "20270301T090000Z"}}}]
expect: {runs: [{status: succeeded}], calls: [{body: {v: "2027-03-01T09:00:00Z"}}]}
---
name: a wait reads the times that other systems send, and fails on any other number
start: 2027-03-01T08:00:00Z
workflows: [{name: w, timezone: Europe/Berlin, steps: [{id: a, wait: {until: "${{ trigger.body }}"}}]}]
timeline:
  - {at: 0s, run: {workflow: w, input: 1803891600}}
  - {at: 0s, run: {workflow: w, input: "1803891600000"}}
  - {at: 0s, run: {workflow: w, input: 20270301T090000Z}}
  - {at: 0s, run: {workflow: w, input: "/Date(1803891600000)/"}}
  - {at: 0s, run: {workflow: w, input: "Mon, 01 Mar 2027 04:00:00 EST"}}
  - {at: 0s, run: {workflow: w, input: 46447}}
expect:
  runs:
    - {status: succeeded, ended_at: 1h, times: 5}
    - {status: failed, reason: {contains: from 1990 to 2200}}
---
name: a record's date may be Unix time, and any other number keeps the run waiting
start: 2027-03-01T08:00:00Z
workflows: [{name: w, steps: [{id: a, wait: {record: "deal/${{ trigger.body }}", date: due}}]}]
timeline:
  - {at: 0s, record: {key: deal/1, set: {due: 1803891600}}}
  - {at: 0s, record: {key: deal/2, set: {due: 1803891600000}}}
  - {at: 0s, record: {key: deal/3, set: {due: 20270301}}}
  - {at: 0s, run: {workflow: w, input: 1}}
  - {at: 0s, run: {workflow: w, input: 2}}
  - {at: 0s, run: {workflow: w, input: 3}}
expect:
  runs:
    - {status: succeeded, ended_at: 1803891600, times: 2}
    - {status: waiting, wake_at: null, reason: {contains: from 1990 to 2200}}
