name: a held run says by what and until when, and has not started
start: 2027-12-24T12:00:00Z
until: 1d
workflows:
  - name: w
    timezone: Europe/Berlin
    trigger: {webhook: {}}
    steps: [{id: a, set: 1}]
    settings: {delayed_start: {name: Christmas, buffer: none, window: {start: 2027-12-24T12:00, end: 2027-12-27T08:00}}}
timeline: [{at: 0s, webhook: {workflow: w}}]
expect:
  runs: [{status: held, reason: Held by Christmas until Mon 27 Dec 08:00 CET, wake_at: 2027-12-27T07:00:00Z, started_at: null, steps: [{status: pending}]}]
---
name: reruns and calls are not held, a false if holds nothing, and a duplicate gets the held run
workflows:
  - {name: w, trigger: {webhook: {}}, if: trigger.body != "no", steps: [{id: a, set: 1}], settings: {delayed_start: {name: Later, always: 5d}}}
  - {name: caller, steps: [{id: c, call: {workflow: w}}]}
timeline:
  - {at: 0s, run: {workflow: caller}}
  - {at: 1m, rerun: 2}
  - {at: 2m, webhook: {workflow: w, json: "no"}}
  - {at: 3m, webhook: {workflow: w, headers: {Idempotency-Key: k}}}
  - {at: 4m, webhook: {workflow: w, headers: {Idempotency-Key: k}}}
expect:
  runs: [{ended_at: 0s}, {started_at: 0s}, {started_at: 1m}, {triggered_at: 3m, started_at: 5d3m}]
---
name: each held run draws a buffer of its own
workflows:
  - {name: w, trigger: {webhook: {}}, steps: [{id: a, http: {url: "https://x.test/a"}}], settings: {delayed_start: {name: Freeze, window: {start: 2027-01-01, end: 2027-01-02}}}}
timeline: [{at: 0s, webhook: {workflow: w}}, {at: 0s, webhook: {workflow: w}}, {at: 0s, webhook: {workflow: w}}]
expect:
  runs: [{started_at: {same: a}}, {started_at: {same: b}}, {started_at: {same: c}}]
  calls: [&buffer {at: {between: [1d1m, 1d1h]}}, *buffer, *buffer]
---
name: a yearly window from 29 February falls on the 28th, and has no occurrence before the first
until: 2029-03-05
workflows:
  - name: w
    trigger: {webhook: {}}
    steps: [{id: a, http: {url: "https://x.test/a"}}]
    settings: {delayed_start: {name: Leap, buffer: none, window: {start: 2028-02-29, end: 2028-03-01, repeat: yearly}}}
timeline:
  - {at: 2027-02-28 12:00, webhook: {workflow: w}}
  - {at: 2028-02-28 12:00, webhook: {workflow: w}}
  - {at: 2028-02-29 12:00, webhook: {workflow: w}}
  - {at: 2029-02-28 12:00, webhook: {workflow: w}}
expect:
  calls: [{at: 2027-02-28 12:00}, {at: 2028-02-28 12:00}, {at: 2028-03-01}, {at: 2029-03-01}]
---
name: editing always leaves held runs their time and their version
workflows:
  - {name: w, trigger: {webhook: {}}, steps: [{id: a, set: old}], settings: {delayed_start: {name: Later, always: 5h}}}
timeline:
  - {at: 0s, webhook: {workflow: w}}
  - {at: 1h, apply: {name: w, trigger: {webhook: {}}, steps: [{id: a, set: new}], settings: {delayed_start: {name: Sooner, always: 15m}}}}
  - {at: 1h, webhook: {workflow: w}}
expect:
  runs: [{started_at: 5h, steps: [{output: old}]}, {started_at: 1h15m, steps: [{output: new}]}]
---
name: while a window is active its end moves only within 5 days and not into the past, and for every repeat
workflows:
  - &w
    name: w
    trigger: {webhook: {}}
    steps: [{id: a, set: 1}]
    settings: {delayed_start: &freeze {name: Freeze, buffer: none, window: &window {start: 2027-01-01, end: 2027-01-04, repeat: weekly}}}
timeline:
  - {at: 8d12h, refused: past, apply: {<<: *w, settings: {delayed_start: {<<: *freeze, window: {<<: *window, end: 2027-01-02}}}}}
  - {at: 8d12h, refused: 5d, apply: {<<: *w, settings: {delayed_start: {<<: *freeze, window: {<<: *window, end: 2027-01-06T00:01}}}}}
  - {at: 8d12h, refused: repeat, apply: {<<: *w, settings: {delayed_start: {<<: *freeze, window: {<<: *window, repeat: monthly}}}}}
  - {at: 8d12h, refused: buffer, apply: {<<: *w, settings: {delayed_start: {<<: *freeze, buffer: random}}}}
  - {at: 8d12h, refused: time zone, apply: {<<: *w, timezone: Europe/Berlin}}
  - {at: 8d12h, refused: only its end, apply: {<<: *w, settings: {delayed_start: {name: Freeze, always: 1h}}}}
  - {at: 8d12h, apply: {<<: *w, steps: [{id: b, set: 2}]}}
  - {at: 8d12h, webhook: {workflow: w}}
  - {at: 8d13h, apply: {<<: *w, settings: {delayed_start: {<<: *freeze, window: {<<: *window, end: 2027-01-03}}}}}
  - {at: 8d14h, webhook: {workflow: w}}
  - {at: 15d, webhook: {workflow: w}}
expect:
  runs: [{version: 2, started_at: 10d}, {started_at: 9d}, {started_at: 16d}]
---
name: while a window is inactive anything may change, and removing it or disabling needs no choice
workflows:
  - &w {name: w, trigger: {webhook: {}}, steps: [{id: a, set: 1}], settings: {delayed_start: {name: Freeze, window: {start: 2027-01-05, end: 2027-01-06}}}}
timeline:
  - {at: 0s, apply: {<<: *w, settings: {delayed_start: {name: Other, buffer: none, window: {start: 2027-01-02, end: 2027-01-03, repeat: weekly}}}}}
  - {at: 1d, webhook: {workflow: w}}
  - {at: 3d, disable: w}
  - {at: 3d, apply: {<<: *w, settings: {}}}
expect:
  runs: [{started_at: 2d}]
---
name: a choice is needed after the window's end too, while runs are still in their buffer
workflows:
  - &w {name: w, trigger: {webhook: {}}, steps: [{id: a, set: 1}], settings: {delayed_start: {name: Freeze, window: {start: 2027-01-01, end: 2027-01-02}}}}
timeline:
  - {at: 0s, webhook: {workflow: w}}
  - {at: 1d30s, disable: w, refused: "run_now, run_at_end or never"}
  - {at: 1d30s, apply: {<<: *w, settings: {}}, refused: "run_now, run_at_end or never"}
  - {at: 1d30s, disable: w, held: run_now}
expect:
  runs: [{status: succeeded, started_at: 1d30s}]
---
name: always is active even with no run held, and removing it takes each of the three choices
workflows:
  - &w {name: now, trigger: {webhook: {}}, steps: [{id: a, set: 1}], settings: {delayed_start: {name: Later, always: 1d}}}
  - {<<: *w, name: at-end}
  - {<<: *w, name: never}
timeline:
  - {at: 0s, apply: {<<: *w, settings: {}}, refused: choice}
  - {at: 0s, webhook: {workflow: now}}
  - {at: 0s, webhook: {workflow: at-end}}
  - {at: 0s, webhook: {workflow: never}}
  - {at: 1h, held: run_now, apply: {<<: *w, settings: {}}}
  - {at: 1h, held: run_at_end, apply: {<<: *w, name: at-end, settings: {}}}
  - {at: 1h, held: never, apply: {<<: *w, name: never, settings: {}}}
  - {at: 2h, webhook: {workflow: never}}
expect:
  runs:
    - {status: succeeded, started_at: 1h}
    - {status: succeeded, started_at: 1d}
    - {status: cancelled, ended_at: 1h, started_at: null, steps: [{status: skipped}]}
    - {status: succeeded, started_at: 2h}
---
name: a choice binds only the runs that were held when it was made
workflows: [{name: w, trigger: {webhook: {}}, steps: [{id: a, set: 1}], settings: {delayed_start: {name: Later, always: 1d}}}]
timeline:
  - {at: 0s, webhook: {workflow: w}}
  - {at: 1h, disable: w, held: never}
  - {at: 1h, enable: w}
  - {at: 2h, webhook: {workflow: w}}
expect:
  runs: [{status: cancelled}, {status: succeeded, started_at: 26h}]
---
name: an operator releases or cancels one held run
workflows: [{name: w, trigger: {webhook: {}}, steps: [{id: a, http: {url: "https://x.test/a"}}], settings: {delayed_start: {name: Later, always: 1d}}}]
timeline:
  - {at: 0s, webhook: {workflow: w}}
  - {at: 0s, webhook: {workflow: w}}
  - {at: 0s, webhook: {workflow: w}}
  - {at: 1h, release: 1}
  - {at: 1h, release: 1, refused: only a held run}
  - {at: 1h, cancel: 2}
  - {at: 2h, delete: w, refused: live runs}
expect:
  runs: [{started_at: 1h, reason: null}, {status: cancelled, started_at: null}, {started_at: 1d}]
  calls: [{at: 1h}, {at: 1d}]
---
name: a pause holds triggered runs until unpause, which needs a choice
workflows: [{name: w, trigger: {webhook: {}}, steps: [{id: a, set: 1}]}]
timeline:
  - {at: 0s, pause: w}
  - {at: 1m, webhook: {workflow: w}}
  - {at: 1h, unpause: w, refused: choice}
  - {at: 2h, unpause: w, held: run_now}
expect:
  runs: [{status: succeeded, started_at: 2h}]
