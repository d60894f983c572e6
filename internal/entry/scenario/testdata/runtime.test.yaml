name: past max_runtime the attempt in flight is cut off, and later steps are skipped
workflows:
  - name: w
    steps: [{id: a, http: {url: "https://x.test/slow"}}, {id: b, http: {url: "https://x.test/slow"}}, {id: c, set: 1}]
    settings: {max_runtime: 30s, notify: {on_failure: [{email: ops@example.com}]}}
mocks: [{url: "https://x.test/slow", replies: [{takes: 20s}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: timed_out, ended_at: 30s, reason: {contains: max_runtime}, steps: [{status: succeeded}, {status: cancelled}, {status: skipped}]}]
  calls: [{status: 200}, {status: null}]
  notifications: [{at: 30s, step: b}]
---
name: time held, suspended or waiting for a child is not runtime
workflows:
  - {name: child, steps: [{id: a, http: {url: "https://x.test/slow"}}]}
  - name: w
    trigger: {webhook: {}}
    steps: [{id: a, retry: {}, http: {url: "https://x.test/flaky"}}, {id: c, call: {workflow: child}}]
    settings: {max_runtime: 10s, delayed_start: {name: Later, always: 1h}}
mocks:
  - {url: "https://x.test/slow", replies: [{takes: 20s}]}
  - {url: "https://x.test/flaky", replies: [{status: 500, takes: 4s}, {takes: 4s}]}
timeline: [{at: 0s, webhook: {workflow: w}}]
expect:
  runs: [{status: succeeded, ended_at: 1h1m28s}, {status: succeeded}]
---
name: failed attempts are runtime, and attempts side by side count once
workflows:
  - name: w
    steps:
      - {id: each, loop: {over: [1, 2, 3], concurrency: 3, steps: [{id: a, http: {url: "https://x.test/slow"}}]}}
      - {id: b, retry: {}, http: {url: "https://x.test/flaky"}}
    settings: {max_runtime: 45s}
mocks:
  - {url: "https://x.test/slow", replies: [{takes: 20s}]}
  - {url: "https://x.test/flaky", replies: [{status: 500, takes: 20s}]}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: timed_out, ended_at: 1m45s, steps: [{status: succeeded}, {attempts: 2}]}]
---
name: a run whose last step ends exactly at max_runtime is not past it
workflows: [{name: w, steps: [{id: a, http: {url: "https://x.test/slow"}}], settings: {max_runtime: 20s}}]
mocks: [{url: "https://x.test/slow", replies: [{takes: 20s}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: succeeded}]
---
name: running out of time cancels the child and closes the callback of other branches
workflows:
  - {name: child, steps: [{id: pause, wait: {for: 1d}}]}
  - name: w
    steps:
      - id: all
        parallel:
          branches:
            - steps: [{id: c, call: {workflow: child}}]
            - steps: [{id: ok, wait: {callback: ok}}]
            - steps: [{id: a, http: {url: "https://x.test/slow"}}]
    settings: {max_runtime: 10s}
mocks: [{url: "https://x.test/slow", replies: [{takes: 20s}]}]
timeline: [{at: 0s, run: {workflow: w}}, {at: 1m, callback: {run: 1, name: ok}, refused: true}]
expect:
  runs: [{status: timed_out, ended_at: 10s}, {status: cancelled, ended_at: 10s}]
