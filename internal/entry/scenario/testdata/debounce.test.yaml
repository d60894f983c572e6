name: debounce goes by key, is not renewed by a duplicate or a false if, and leaves a started run alone
workflows:
  - name: w
    trigger: {webhook: {}}
    if: trigger.body.ignore != true
    steps: [{id: a, wait: {for: 1h}}]
    settings: {debounce: {for: 10m, key: trigger.body.k}}
timeline:
  - {at: 0s, webhook: {workflow: w, json: {k: a}, headers: {Idempotency-Key: one}}}
  - {at: 1m, webhook: {workflow: w, json: {k: b}}}
  - {at: 2m, webhook: {workflow: w, json: {k: a}, headers: {Idempotency-Key: one}}}
  - {at: 3m, webhook: {workflow: w, json: {k: a, ignore: true}}}
  - {at: 4m, webhook: {workflow: w, json: {}}}
  - {at: 10m, webhook: {workflow: w, json: {k: a}}}
expect:
  runs:
    - {status: succeeded, started_at: 10m}
    - {status: succeeded, started_at: 11m}
    - {status: succeeded, started_at: 4m}
    - {status: succeeded, started_at: 20m}
---
name: debounce comes before the delayed start
workflows:
  - {name: w, trigger: {webhook: {}}, steps: [{id: a, set: 1}], settings: {debounce: {for: 10m}, delayed_start: {name: Later, always: 1h}}}
timeline:
  - {at: 0s, webhook: {workflow: w}}
  - {at: 5m, webhook: {workflow: w}}
  - {at: 20m, webhook: {workflow: w}}
expect:
  runs: [{status: cancelled, ended_at: 5m, reason: {contains: debounce}}, {started_at: 75m}, {started_at: 90m}]
---
name: a restart or a rerun is no newer trigger, so it neither debounces nor cancels one
workflows:
  - name: w
    trigger: {webhook: {}}
    steps: [{id: a, http: {url: "https://x.test/${{ trigger.body }}"}}]
    settings: {debounce: {for: 10m}, restart: true}
mocks:
  - {url: "https://x.test/old", replies: [{status: 400}, {status: 200}]}
timeline:
  - {at: 0s, webhook: {workflow: w, json: old}}
  - {at: 10m30s, webhook: {workflow: w, json: new}}
  - {at: 15m, rerun: 1, force: true}
expect:
  runs: [{status: failed}, {status: succeeded, started_at: 20m30s}, {source: restart, started_at: 11m}, {source: rerun, started_at: 15m}]
