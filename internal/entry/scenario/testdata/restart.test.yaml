name: restart repeats a failed run that many times, on its own version, and is not delayed
workflows:
  - name: w
    trigger: {webhook: {}}
    steps: [{id: a, http: {url: "https://x.test/bad/${{ trigger.body }}"}}]
    settings: {restart: 2, delayed_start: {name: Later, always: 1h}}
mocks: [{url: "https://x.test/bad", replies: [{status: 400}]}]
timeline:
  - {at: 0s, webhook: {workflow: w, json: 7}}
  - {at: 1m, apply: {name: w, trigger: {webhook: {}}, steps: [{id: a, set: 1}], settings: {delayed_start: {name: Later, always: 1h}}}}
expect:
  runs:
    - {id: {same: first}, ended_at: 1h}
    - {id: {same: second}, source: restart, parent: {same: first}, version: 1, started_at: 1h1m}
    - {source: restart, parent: {same: second}, status: failed, started_at: 1h2m}
  calls: [{}, {}, {url: "https://x.test/bad/7"}]
---
name: a run that timed out restarts, and if the restart succeeds nobody is notified
workflows:
  - {name: w, steps: [{id: a, wait: {event: paid, timeout: 1h}}], settings: {restart: 3, notify: {on_failure: [{email: ops@example.com}]}}}
timeline: [{at: 0s, run: {workflow: w}}, {at: 90m, event: {name: paid}}]
expect:
  runs: [{status: timed_out}, {status: succeeded, started_at: 1h1m}]
  notifications: []
---
name: a restart keeps idempotency keys, in children too, and renews those that got a final 4xx
workflows:
  - {name: child, steps: [{id: fine, http: {url: "https://x.test/fine"}}, {id: refused, http: {url: "https://x.test/refused"}}]}
  - name: w
    steps:
      - {id: down, retry: never, http: {url: "https://x.test/down"}}
      - {id: refused, http: {url: "https://x.test/refused"}}
      - {id: c, call: {workflow: child}}
    settings: {restart: 2}
mocks:
  - {url: "https://x.test/down", replies: [{status: 500}]}
  - {url: "https://x.test/refused", replies: [{status: 402}, {status: 402}, {status: 200}]}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  calls:
    - {headers: {idempotency-key: {same: down}}}
    - {headers: {idempotency-key: {same: refused}}}
    - {headers: {idempotency-key: {same: fine}}}
    - {headers: {idempotency-key: {same: child refused}}}
    - {headers: {idempotency-key: {same: down}}}
    - {headers: {idempotency-key: {same: renewed}}}
    - {headers: {idempotency-key: {same: fine}}}
    - {headers: {idempotency-key: {same: child renewed}}}
    - {headers: {idempotency-key: {same: down}}}
    - {headers: {idempotency-key: {same: renewed}}}
    - {headers: {idempotency-key: {same: fine}}}
    - {headers: {idempotency-key: {same: child renewed}}}
---
name: there is no restart if someone reran or resumed the run meanwhile
workflows: [{name: w, steps: [{id: a, http: {url: "https://x.test/a"}}], settings: {restart: true}}]
mocks: [{url: "https://x.test/a", replies: [{status: 400}, {status: 400}, {status: 200}]}]
timeline: [{at: 0s, run: {workflow: w}}, {at: 0s, run: {workflow: w}}, {at: 59s, rerun: 1}, {at: 59s, resume: 2}]
expect:
  runs: [{status: failed}, {status: succeeded}, {source: rerun}]
---
name: there is no restart if the workflow was disabled meanwhile, and that failure is notified
workflows:
  - {name: w, steps: [{id: no, end: {status: failed}}], settings: {restart: true, notify: {on_failure: [{email: ops@example.com}]}}}
timeline: [{at: 0s, run: {workflow: w}}, {at: 30s, disable: w}]
expect:
  runs: [{status: failed}]
  notifications: [{"on": failure, count: 1}]
---
name: a child restarts only if its parent does not wait for it
workflows:
  - {name: child, steps: [{id: no, end: {status: failed}}], settings: {restart: true}}
  - {name: w, steps: [{id: awaited, call: {workflow: child}}, {id: alone, if: steps.awaited.status == "failed", call: {workflow: child, wait: false}}]}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{workflow: w}, {source: call}, {id: {same: alone}}, {source: restart, parent: {same: alone}}]
---
name: a restart comes even if retention is shorter than its minute
until: 61s
workflows: [{name: w, steps: [{id: a, http: {url: "https://x.test/${{ trigger.body }}"}}], settings: {restart: true, retention: 10s}}]
mocks: [{url: "https://x.test/7", replies: [{status: 400}]}]
timeline: [{at: 0s, run: {workflow: w, input: 7}}]
expect:
  runs: [{source: restart}]
  calls: [{at: 0s}, {at: 1m}]
---
name: restart and resume are refused with logs that delete the data
workflows: [{name: w, steps: &steps [{id: a, set: 1}]}]
timeline:
  - {at: 0s, refused: settings.restart, apply: {name: w, steps: *steps, settings: {logs: never, restart: true}}}
  - {at: 0s, refused: settings.resume, apply: {name: w, steps: *steps, settings: {logs: top-level, resume: true}}}
  - {at: 0s, apply: {name: w, steps: *steps, settings: {logs: on-error, resume: true, restart: 5}}}
---
name: enabling a workflow again, or making a new one of its name, does not bring a restart back
workflows:
  - {name: toggled, steps: [{id: no, end: {status: failed}}], settings: {restart: true, notify: {on_failure: [{email: ops@example.com}]}}}
  - {name: remade, steps: [{id: no, end: {status: failed}}], settings: {restart: true}}
timeline:
  - {at: 0s, run: {workflow: toggled}}
  - {at: 0s, run: {workflow: remade}}
  - {at: 0s, disable: toggled}
  - {at: 10s, delete: remade}
  - {at: 20s, enable: toggled}
  - {at: 20s, apply: {name: remade, steps: [{id: a, set: 1}]}}
expect:
  runs: [{source: manual, times: 2}]
  notifications: [{workflow: toggled, "on": failure, at: 1m}]
---
name: a workflow that was disabled and enabled before the failure restarts
workflows:
  - {name: w, steps: [{id: a, wait: {for: 10s}}, {id: no, end: {status: failed}}], settings: {restart: true}}
timeline: [{at: 0s, run: {workflow: w}}, {at: 5s, disable: w}, {at: 6s, enable: w}]
expect:
  runs: [{source: manual}, {source: restart}]
