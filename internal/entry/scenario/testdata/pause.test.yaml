name: a pause holds ticks, events and record changes, and never cancels them
until: 3h
workflows:
  - {name: s, trigger: {schedule: {every: 1h}}, steps: [{id: a, set: 1}]}
  - {name: e, trigger: {event: {pattern: {source: [shop]}}}, steps: [{id: a, set: 1}]}
  - {name: r, trigger: {record: {type: contact}}, steps: [{id: a, set: 1}]}
timeline:
  - {at: 0s, pause: s}
  - {at: 0s, pause: e}
  - {at: 0s, pause: r}
  - {at: 1m, bus: {source: shop, detail-type: order, detail: {}}}
  - {at: 2m, record: {key: contact/1, set: {a: 1}}}
  - {at: 150m, unpause: s, held: never}
  - {at: 150m, unpause: e, held: run_now}
expect:
  runs:
    - {workflow: e, started_at: 150m}
    - {workflow: r, status: held, reason: {contains: paused}}
    - {workflow: s, status: cancelled}
    - {workflow: s, status: cancelled}
    - {workflow: s, started_at: 3h}
---
name: the end of a pause is not that of a window, nor the other way round
workflows:
  - name: w
    trigger: {webhook: {}}
    steps: [{id: a, set: 1}]
    settings: {delayed_start: {name: Freeze, buffer: none, window: {start: 2027-01-01, end: "2027-01-01T05:00"}}}
timeline:
  - {at: 0s, webhook: {workflow: w}}
  - {at: 1m, pause: w}
  - {at: 2m, webhook: {workflow: w}}
  - {at: 3m, unpause: w, held: never}
  - {at: 4m, pause: w}
  - {at: 5m, webhook: {workflow: w}}
  - {at: 6m, unpause: w, held: run_now}
  - {at: 7m, pause: w}
  - {at: 8m, webhook: {workflow: w}}
  - {at: 6h, unpause: w, held: run_now}
expect:
  runs: [{started_at: 5h}, {status: cancelled}, {started_at: 5h}, {started_at: 6h}]
---
name: a workflow that is deleted while paused comes back unpaused, without its held runs
workflows:
  - {name: w, trigger: {webhook: {}}, steps: [{id: a, set: 1}]}
timeline:
  - {at: 0s, pause: w}
  - {at: 1m, webhook: {workflow: w}}
  - {at: 2m, delete: w, refused: live runs}
  - {at: 2m, delete: w, cancel_runs: true}
  - {at: 3m, apply: {name: w, trigger: {webhook: {}}, steps: [{id: a, set: 1}]}}
  - {at: 4m, webhook: {workflow: w}}
expect:
  runs: [{status: cancelled}, {status: succeeded, started_at: 4m}]
---
name: a pause holds a run before its debounce, so the choice is for all that were triggered in it, and no others
workflows:
  - {name: w, trigger: {webhook: {}}, steps: [{id: a, set: 1}], settings: {debounce: {for: 10m, key: trigger.body}}}
timeline:
  - {at: 0s, webhook: {workflow: w, json: before}}
  - {at: 1m, pause: w}
  - {at: 15m, webhook: {workflow: w, json: during}}
  - {at: 16m, unpause: w, held: never}
  - {at: 1h, pause: w}
  - {at: 61m, webhook: {workflow: w, json: edit}}
  - {at: 62m, webhook: {workflow: w, json: edit}}
  - {at: 63m, unpause: w, held: run_now}
expect:
  runs:
    - {status: succeeded, started_at: 10m}
    - {status: cancelled, reason: {contains: unpaused}}
    - {status: cancelled, reason: {contains: debounce}}
    - {status: succeeded, started_at: 72m}
