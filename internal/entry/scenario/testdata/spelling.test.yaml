name: an accent is the same in names and keys, whether it is saved as one character or two
workflows:
  - name: w
    steps:
      - {id: event, wait: {event: "gepru\u0308ft", key: Köln, timeout: 1h}}
      - {id: record, wait: {record: "büro/Ko\u0308ln", when: record.open, timeout: 1h}}
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 1m, event: {name: geprüft, key: "Ko\u0308ln"}}
  - {at: 2m, record: {key: "bu\u0308ro/Köln", set: {open: true}}}
expect:
  runs: [{status: succeeded, ended_at: 2m}]
---
name: dates and choices are read as people write them
start: 1 March 2027
workflows:
  - name: w
    steps:
      - {id: day, wait: {until: "Mar 4, 2027 9am"}}
      - {id: stop, end: {status: Canceled}}
    settings: {logs: On error, retry: None}
timeline:
  - {at: 0s, run: {workflow: w}}
expect:
  runs: [{status: cancelled, ended_at: 2027-03-04T09:00:00Z}]
---
name: a record trigger's type may be saved with o and a mark for ö
workflows:
  - {name: w, trigger: {record: {type: "beho\u0308rde"}}, steps: [{id: a, set: 1}]}
timeline:
  - {at: 0s, record: {key: "beh\u00f6rde/1", set: {a: 1}}}
  - {at: 0s, record: {key: "beho\u0308rde/2", set: {a: 1}}}
expect:
  runs: [{status: succeeded, times: 2}]
