name: a queued run whose turn comes in a window is held, and then queued again
workflows:
  - name: w
    trigger: {webhook: {}}
    steps: [{id: a, wait: {for: 2h}}]
    settings:
      concurrency: {limit: 1}
      delayed_start: {name: Freeze, buffer: none, window: {start: "2027-01-01T01:00", end: "2027-01-01T05:00"}}
timeline:
  - {at: 0s, webhook: {workflow: w}}
  - {at: 1m, webhook: {workflow: w}}
  - {at: 2m, webhook: {workflow: w}}
  - {at: 3m, run: {workflow: w}}
expect:
  runs: [{started_at: 0s}, {started_at: 5h}, {started_at: 7h}, {source: manual, started_at: 2h}]
---
name: a run that is released by hand, or keeps its time when the end moves, is not held again by that window after its queue
workflows:
  - name: w
    trigger: {webhook: {}}
    steps: [{id: a, wait: {for: 1h}}]
    settings:
      concurrency: {limit: 1}
      delayed_start: {name: Freeze, buffer: none, window: {start: 2027-01-01, end: "2027-01-01T05:00"}}
timeline:
  - {at: 0s, webhook: {workflow: w}}
  - {at: 0s, webhook: {workflow: w}}
  - {at: 0s, webhook: {workflow: w}}
  - {at: 0s, webhook: {workflow: w}}
  - {at: 1m, release: 1}
  - {at: 1m, release: 2}
  - at: 4h
    apply:
      name: w
      trigger: {webhook: {}}
      steps: [{id: a, wait: {for: 1h}}]
      settings:
        concurrency: {limit: 1}
        delayed_start: {name: Freeze, buffer: none, window: {start: 2027-01-01, end: 2027-01-02}}
expect:
  runs: [{started_at: 1m}, {started_at: 61m}, {started_at: 5h}, {started_at: 6h}]
---
name: always holds a queued run only once
workflows:
  - {name: w, trigger: {webhook: {}}, steps: [{id: a, wait: {for: 1h}}], settings: {concurrency: {limit: 1}, delayed_start: {name: Later, always: 15m}}}
timeline:
  - {at: 0s, webhook: {workflow: w}}
  - {at: 0s, webhook: {workflow: w}}
expect:
  runs: [{started_at: 15m}, {started_at: 75m}]
---
name: a closure that is added today holds the runs that were queued earlier today
start: 2027-03-01T09:00:00Z
workflows:
  - {calendar: office}
  - name: w
    trigger: {webhook: {}}
    steps: [{id: a, set: 1}]
    settings: {throttle: {limit: 1, per: 1h}, delayed_start: {name: Office, calendar: office, buffer: none}}
timeline:
  - {at: 0s, webhook: {workflow: w}}
  - {at: 1m, webhook: {workflow: w}}
  - {at: 30m, apply: {calendar: office, closed: [{start: 2027-03-01, end: 2027-03-02}]}}
expect:
  runs: [{started_at: 0s}, {started_at: 2027-03-02T00:00:00Z}]
