name: a throttle spaces each key's starts, and saves up none while idle
workflows:
  - {name: w, trigger: {webhook: {}}, steps: [{id: a, set: 1}], settings: {throttle: {limit: 6, per: 1h, key: trigger.body.k}}}
timeline:
  - {at: 0s, webhook: {workflow: w, json: {k: a}}}
  - {at: 1m, webhook: {workflow: w, json: {k: a}}}
  - {at: 2m, webhook: {workflow: w, json: {k: b}}}
  - {at: 3m, webhook: {workflow: w, json: {}}}
  - {at: 5h, webhook: {workflow: w, json: {k: a}}}
  - {at: 5h, webhook: {workflow: w, json: {k: a}}}
expect:
  runs: [{started_at: 0s}, {started_at: 10m}, {started_at: 2m}, {started_at: 3m}, {started_at: 5h}, {started_at: 5h10m}]
---
name: a cancelled run leaves its turn under a throttle to the next
workflows:
  - {name: w, trigger: {webhook: {}}, steps: [{id: a, set: 1}], settings: {throttle: {limit: 1, per: 10m}}}
timeline:
  - {at: 0s, webhook: {workflow: w}}
  - {at: 0s, webhook: {workflow: w}}
  - {at: 0s, webhook: {workflow: w}}
  - {at: 1m, cancel: 2}
expect:
  runs: [{started_at: 0s}, {status: cancelled}, {started_at: 10m}]
---
name: runs whose slots come free together still start at the throttle's pace
workflows:
  - name: w
    trigger: {webhook: {}}
    steps: [{id: a, wait: {until: "2027-01-01T01:00"}}]
    settings: {throttle: {limit: 1, per: 1m}, concurrency: {limit: 2}}
timeline:
  - {at: 0s, webhook: {workflow: w}}
  - {at: 0s, webhook: {workflow: w}}
  - {at: 0s, webhook: {workflow: w}}
  - {at: 0s, webhook: {workflow: w}}
expect:
  runs: [{started_at: 0s}, {started_at: 1m}, {started_at: 1h}, {started_at: 61m}]
---
name: a run keeps its own version's distance from the start before it
workflows:
  - {name: w, trigger: {webhook: {}}, steps: [{id: a, set: 1}], settings: {throttle: {limit: 1, per: 1d}}}
timeline:
  - {at: 0s, webhook: {workflow: w}}
  - {at: 1m, apply: {name: w, trigger: {webhook: {}}, steps: [{id: a, set: 1}], settings: {throttle: {limit: 1, per: 10m}}}}
  - {at: 2m, webhook: {workflow: w}}
  - {at: 11m, apply: {name: w, trigger: {webhook: {}}, steps: [{id: a, set: 1}], settings: {throttle: {limit: 1, per: 1h}}}}
  - {at: 12m, webhook: {workflow: w}}
expect:
  runs: [{started_at: 0s}, {started_at: 10m}, {started_at: 70m}]
---
name: a run that waits for its key's turn takes no slot from other keys
workflows:
  - name: w
    trigger: {webhook: {}}
    steps: [{id: a, wait: {for: 1m}}]
    settings: {concurrency: {limit: 1}, throttle: {limit: 1, per: 1d, key: trigger.body}}
timeline:
  - {at: 0s, webhook: {workflow: w, json: busy}}
  - {at: 0s, webhook: {workflow: w, json: busy}}
  - {at: 0s, webhook: {workflow: w, json: busy}}
  - {at: 1h, webhook: {workflow: w, json: other}}
  - {at: 2h, cancel: 2}
expect:
  runs: [{started_at: 0s}, {status: cancelled}, {started_at: 1d}, {started_at: 1h}]
---
name: a run that waits for its turn makes no other skip, and replaces none before then
workflows:
  - {name: skips, trigger: {webhook: {}}, steps: [{id: a, set: 1}], settings: {concurrency: {limit: 1, on_limit: skip}, throttle: {limit: 1, per: 1h}}}
  - name: replaces
    trigger: {webhook: {}}
    steps: [{id: a, wait: {for: 30m}}]
    settings: {concurrency: {limit: 1, on_limit: replace}, throttle: {limit: 1, per: 1h}}
timeline:
  - {at: 0s, webhook: {workflow: skips}}
  - {at: 1m, webhook: {workflow: skips}}
  - {at: 2m, webhook: {workflow: skips}}
  - {at: 3m, webhook: {workflow: replaces}}
  - {at: 4m, webhook: {workflow: replaces}}
expect:
  runs: [{ended_at: 0s}, {ended_at: 1h}, {ended_at: 2h}, {status: succeeded}, {status: succeeded, started_at: 63m}]
---
name: a run whose turn comes in a window replaces none until its end
workflows:
  - name: w
    trigger: {webhook: {}}
    steps: [{id: a, wait: {for: 3h}}]
    settings:
      concurrency: {limit: 1, on_limit: replace}
      throttle: {limit: 1, per: 1h}
      delayed_start: {name: Freeze, buffer: none, window: {start: "2027-01-01T00:30", end: "2027-01-01T05:00"}}
timeline:
  - {at: 0s, webhook: {workflow: w}}
  - {at: 1m, webhook: {workflow: w}}
expect:
  runs: [{status: succeeded}, {status: succeeded, started_at: 5h}]
