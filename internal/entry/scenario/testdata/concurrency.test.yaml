name: a limit of two lets two run, and the others say why they are queued
until: 90m
workflows:
  - {name: w, trigger: {webhook: {}}, steps: [{id: a, wait: {for: 1h}}], settings: {concurrency: {limit: 2}}}
timeline:
  - {at: 0s, webhook: {workflow: w}}
  - {at: 1m, webhook: {workflow: w}}
  - {at: 2m, webhook: {workflow: w}}
  - {at: 3m, run: {workflow: w}}
  - {at: 4m, webhook: {workflow: w}}
expect:
  runs:
    - {started_at: 0s}
    - {started_at: 1m}
    - {started_at: 1h}
    - {started_at: 61m}
    - {status: queued, started_at: null, reason: {contains: concurrency limit of 2}}
---
name: a key that is null or empty is shared by no run, keys compare as text, and one that cannot be evaluated fails the run
workflows:
  - {name: w, trigger: {webhook: {}}, steps: [{id: a, wait: {for: 1h}}], settings: {concurrency: {limit: 1, key: trigger.body.k}}}
  - {name: x, trigger: {webhook: {}}, steps: [{id: a, set: 1}], settings: {concurrency: {limit: 1, key: 1 / trigger.body.k}}}
timeline:
  - {at: 0s, webhook: {workflow: w, json: {}}}
  - {at: 0s, webhook: {workflow: w, json: {}}}
  - {at: 0s, webhook: {workflow: w, json: {k: ""}}}
  - {at: 0s, webhook: {workflow: w, json: {k: ""}}}
  - {at: 0s, webhook: {workflow: w, json: {k: 7}}}
  - {at: 0s, webhook: {workflow: w, json: {k: "7"}}}
  - {at: 0s, webhook: {workflow: x, json: {k: 0}}}
expect:
  runs:
    - {started_at: 0s}
    - {started_at: 0s}
    - {started_at: 0s}
    - {started_at: 0s}
    - {started_at: 0s}
    - {started_at: 1h}
    - {status: failed, reason: {contains: concurrency cannot be evaluated}}
---
name: skip cancels the new run
workflows:
  - {name: w, trigger: {webhook: {}}, steps: [{id: a, wait: {for: 1h}}], settings: {concurrency: {limit: 1, on_limit: skip}}}
timeline:
  - {at: 0s, webhook: {workflow: w}}
  - {at: 1m, webhook: {workflow: w}}
  - {at: 1h, webhook: {workflow: w}}
expect:
  runs:
    - {status: succeeded}
    - {status: cancelled, started_at: null, ended_at: 1m, reason: {contains: Skipped}}
    - {status: succeeded, started_at: 1h}
---
name: replace cancels the oldest run, with the child that it waits for
workflows:
  - {name: child, steps: [{id: a, wait: {for: 1h}}]}
  - {name: w, trigger: {webhook: {}}, steps: [{id: a, call: {workflow: child}}], settings: {concurrency: {limit: 2, on_limit: replace}}}
timeline:
  - {at: 0s, webhook: {workflow: w}}
  - {at: 1m, webhook: {workflow: w}}
  - {at: 2m, webhook: {workflow: w}}
expect:
  runs:
    - {status: cancelled, ended_at: 2m, reason: {contains: took its place}}
    - {status: cancelled, ended_at: 2m}
    - {status: succeeded}
    - {status: succeeded}
    - {status: succeeded, started_at: 2m}
    - {status: succeeded}
---
name: a cancel frees a slot or a place in the queue, and so does a timeout
workflows:
  - {name: w, trigger: {webhook: {}}, steps: [{id: a, wait: {event: go, key: k, timeout: 1h}}], settings: {concurrency: {limit: 1}}}
timeline:
  - {at: 0s, webhook: {workflow: w}}
  - {at: 1m, webhook: {workflow: w}}
  - {at: 2m, webhook: {workflow: w}}
  - {at: 3m, webhook: {workflow: w}}
  - {at: 5m, cancel: 2}
  - {at: 10m, cancel: 1}
expect:
  runs: [{status: cancelled}, {status: cancelled, started_at: null}, {status: timed_out, started_at: 10m}, {started_at: 70m}]
---
name: an event that came while a run was queued counts, and time queued is no runtime
workflows:
  - name: w
    trigger: {webhook: {}}
    steps: [{id: a, wait: {event: go, key: "${{ trigger.body.k }}"}}]
    settings: {concurrency: {limit: 1}, max_runtime: 1s}
timeline:
  - {at: 0s, webhook: {workflow: w, json: {k: 1}}}
  - {at: 0s, webhook: {workflow: w, json: {k: 2}}}
  - {at: 1m, event: {name: go, key: 2}}
  - {at: 3h, event: {name: go, key: 1}}
expect:
  runs: [{status: succeeded}, {status: succeeded, started_at: 3h, ended_at: 3h}]
---
name: an awaited call is not debounced, and one that is not awaited is
workflows:
  - name: child
    steps: [{id: a, wait: {for: 1h}}]
    settings: {concurrency: {limit: 1}, throttle: {limit: 1, per: 1m}, debounce: {for: 5m}}
  - {name: awaits, steps: [{id: a, call: {workflow: child}}]}
  - {name: leaves, steps: [{id: a, call: {workflow: child, wait: false}}]}
timeline:
  - {at: 0s, run: {workflow: child}}
  - {at: 10m, run: {workflow: awaits}}
  - {at: 10m, run: {workflow: leaves}}
expect:
  runs: [{started_at: 5m}, {}, {source: call, started_at: 65m}, {ended_at: 10m}, {source: call, started_at: 125m}]
---
name: a resumed run waits for a slot, ahead of newer runs
workflows:
  - name: w
    trigger: {webhook: {}}
    steps: [{id: a, http: {url: "https://x.test/${{ trigger.body }}"}}, {id: b, needs: [a], wait: {for: 1h}}]
    settings: {concurrency: {limit: 1}}
mocks:
  - {url: "https://x.test/1", replies: [{status: 400}, {status: 200}]}
timeline:
  - {at: 0s, webhook: {workflow: w, json: 1}}
  - {at: 1m, webhook: {workflow: w, json: 2}}
  - {at: 2m, webhook: {workflow: w, json: 3}}
  - {at: 3m, resume: 1}
expect:
  calls: [{at: 0s}, {at: 1m}, {at: 61m, url: "https://x.test/1"}, {at: 121m, url: "https://x.test/3"}]
---
name: a sync webhook whose run is queued gets 202 at once
workflows:
  - name: w
    trigger: {webhook: {sync: true}}
    steps: [{id: a, http: {url: "https://x.test"}}, {id: b, respond: {status: 201}}]
    settings: {concurrency: {limit: 1}}
mocks:
  - {step: a, replies: [{takes: 10s}]}
timeline:
  - {at: 0s, webhook: {workflow: w}}
  - {at: 1s, webhook: {workflow: w}}
expect:
  runs: [{status: succeeded}, {status: succeeded, started_at: 10s}]
  timeline: [{answer: {at: 10s, status: 201}}, {answer: {at: 1s, status: 202}}]
---
name: deleting a workflow starts none of its queued runs, and leaves no slot taken for a new one of that name
workflows:
  - {name: w, trigger: {webhook: {}}, steps: [{id: a, wait: {for: 1h}}], settings: {concurrency: {limit: 1}}}
timeline:
  - {at: 0s, webhook: {workflow: w}}
  - {at: 1m, webhook: {workflow: w}}
  - {at: 2m, delete: w, cancel_runs: true}
  - {at: 3m, apply: {name: w, trigger: {webhook: {}}, steps: [{id: a, set: 1}], settings: {concurrency: {limit: 1}}}}
  - {at: 4m, webhook: {workflow: w}}
expect:
  runs: [{status: cancelled}, {status: cancelled, started_at: null}, {version: 2, ended_at: 4m}]
---
name: a restart waits for a slot, and is neither skipped in silence nor replaces a newer run
workflows:
  - name: skips
    trigger: {webhook: {}}
    steps: [{id: a, http: {url: "https://x.test/${{ trigger.body }}"}}, {id: b, needs: [a], wait: {for: 1h}}]
    settings: {concurrency: {limit: 1, on_limit: skip}, restart: true, notify: {on_failure: [{email: ops@example.com}]}}
  - name: replaces
    trigger: {webhook: {}}
    steps: [{id: a, http: {url: "https://x.test/${{ trigger.body }}"}}, {id: b, needs: [a], wait: {for: 1h}}]
    settings: {concurrency: {limit: 1, on_limit: replace}, restart: true}
mocks:
  - {url: "https://x.test/bad", replies: [{status: 400}]}
timeline:
  - {at: 0s, webhook: {workflow: skips, json: bad}}
  - {at: 30s, webhook: {workflow: skips, json: good}}
  - {at: 2h, webhook: {workflow: replaces, json: bad}}
  - {at: 2h30s, webhook: {workflow: replaces, json: good}}
expect:
  runs:
    - {status: failed}
    - {status: succeeded}
    - {source: restart, status: failed, started_at: 1h30s}
    - {status: failed}
    - {status: succeeded}
    - {source: restart, status: failed, started_at: 3h30s}
  notifications: [{workflow: skips, at: 1h30s}]
---
name: skip and replace act at once, also while a resumed run waits for a slot
workflows:
  - name: skips
    trigger: {webhook: {}}
    steps: [{id: a, http: {url: "https://x.test/${{ trigger.body }}"}}, {id: b, needs: [a], wait: {for: 1h}}]
    settings: {concurrency: {limit: 1, on_limit: skip}}
  - name: replaces
    trigger: {webhook: {}}
    steps: [{id: a, http: {url: "https://x.test/${{ trigger.body }}"}}, {id: b, needs: [a], wait: {for: 1h}}]
    settings: {concurrency: {limit: 1, on_limit: replace}}
mocks:
  - {url: "https://x.test/flaky", replies: [{status: 400}, {status: 400}, {status: 200}]}
timeline:
  - {at: 0s, webhook: {workflow: skips, json: flaky}}
  - {at: 0s, webhook: {workflow: replaces, json: flaky}}
  - {at: 1m, webhook: {workflow: skips, json: good}}
  - {at: 1m, webhook: {workflow: replaces, json: good}}
  - {at: 2m, resume: 1}
  - {at: 2m, resume: 2}
  - {at: 3m, webhook: {workflow: skips, json: good}}
  - {at: 3m, webhook: {workflow: replaces, json: good}}
expect:
  runs:
    - {status: succeeded, ended_at: 121m}
    - {status: succeeded, ended_at: 123m}
    - {status: succeeded}
    - {status: cancelled, ended_at: 3m}
    - {status: cancelled, ended_at: 3m}
    - {status: succeeded, started_at: 3m}
