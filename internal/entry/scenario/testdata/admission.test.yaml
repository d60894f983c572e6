name: a webhook gives its body, its headers in lower case and its query
workflows:
  - name: w
    trigger: {webhook: {}}
    steps: [{id: a, set: ["${{ trigger.body.id }}", '${{ trigger.headers["x-shop"] }}', "${{ trigger.query.page }}", "${{ trigger.query.tag }}"]}]
timeline: [{at: 1m, webhook: {workflow: w, json: {id: 7}, headers: {X-Shop: berlin}, query: {page: 2, tag: [a, b]}}}]
expect:
  runs: [{source: webhook, parent: null, triggered_at: 1m, started_at: 1m, ended_at: 1m, reason: null, steps: [{output: [7, berlin, "2", [a, b]]}]}]
---
name: any workflow can be run by hand, but only one with a webhook trigger takes a webhook
workflows:
  - {name: w, trigger: {record: {type: deal}}, steps: [{id: a, set: "${{ trigger.body.id }}"}]}
timeline:
  - {at: 0s, run: {workflow: w, input: {id: 7}}}
  - {at: 0s, webhook: {workflow: w}, refused: true}
  - {at: 0s, run: {workflow: unknown}, refused: there is no workflow}
expect:
  runs: [{source: manual, trigger: {body: {id: 7}}, steps: [{output: 7}]}]
---
name: a false if makes no run, and one that cannot be evaluated makes a failed run
workflows:
  - name: w
    trigger: {webhook: {}}
    if: trigger.body.total > 100
    steps: [{id: a, http: {url: "https://x.test/a"}}]
    settings: {notify: {on_failure: [{email: ops@example.com}]}}
timeline:
  - {at: 0s, webhook: {workflow: w, json: {total: 5}}}
  - {at: 1m, webhook: {workflow: w, json: {total: many}}}
expect:
  timeline: [{ok: true, run: null}, {ok: true, run: {same: run}}]
  runs: [{id: {same: run}, status: failed, reason: {contains: if cannot be evaluated}, steps: [{status: skipped}]}]
  calls: []
  notifications: [{at: 1m, "on": failure}]
---
name: a duplicate is dropped before if is evaluated, and gets the first run's id
workflows:
  - {name: w, trigger: {webhook: {}}, if: trigger.body.go, steps: [{id: a, set: 1}]}
timeline:
  - {at: 0s, webhook: {workflow: w, json: {go: true}, headers: {Idempotency-Key: k}}}
  - {at: 0s, webhook: {workflow: w, json: {go: false}, headers: {Idempotency-Key: k}}}
expect:
  timeline: [{run: {same: first}}, {run: {same: first}}]
  runs: [{}]
---
name: duplicates are known for 7 days, and for each workflow apart
workflows:
  - {name: a, trigger: {webhook: {}}, steps: [{id: a, set: 1}]}
  - {name: b, trigger: {webhook: {}}, steps: [{id: a, set: 1}]}
timeline:
  - {at: 0s, webhook: {workflow: a, headers: {Idempotency-Key: k}}}
  - {at: 0s, webhook: {workflow: b, headers: {Idempotency-Key: k}}}
  - {at: 6d23h59m59s, webhook: {workflow: a, headers: {Idempotency-Key: k}}}
  - {at: 7d1s, webhook: {workflow: a, headers: {Idempotency-Key: k}}}
  - {at: 8d, webhook: {workflow: a, headers: {Idempotency-Key: k}}}
expect:
  timeline: [{run: {same: first}}, {run: {same: other}}, {run: {same: first}}, {run: {same: again}}, {run: {same: again}}]
---
name: three empty deliveries with no key are three runs
workflows: [{name: w, trigger: {webhook: {}}, steps: [{id: a, set: 1}]}]
timeline: [{at: 0s, webhook: {workflow: w}}, {at: 0s, webhook: {workflow: w}}, {at: 0s, webhook: {workflow: w}}]
expect:
  runs: [{status: succeeded}, {status: succeeded}, {status: succeeded}]
---
name: the workflow's own dedupe comes before the header, and with neither there is no key
workflows: [{name: w, trigger: {webhook: {}}, dedupe: trigger.body.order, steps: [{id: a, set: 1}]}]
timeline:
  - {at: 0s, webhook: {workflow: w, json: {order: 7}, headers: {Idempotency-Key: k1}}}
  - {at: 1s, webhook: {workflow: w, json: {order: 7}, headers: {Idempotency-Key: k2}}}
  - {at: 2s, webhook: {workflow: w, json: {order: 8}, headers: {Idempotency-Key: k1}}}
  - {at: 3s, webhook: {workflow: w, json: {}}}
  - {at: 4s, webhook: {workflow: w, json: {}}}
  - {at: 5s, webhook: {workflow: w, json: {order: ""}}}
  - {at: 6s, webhook: {workflow: w, json: {order: ""}}}
  - {at: 7s, rerun: 1}
expect:
  runs: [{triggered_at: 0s}, {triggered_at: 2s}, {triggered_at: 3s}, {triggered_at: 4s}, {triggered_at: 5s}, {triggered_at: 6s}, {source: rerun}]
---
name: a record trigger gives the key, the record and what it was before
workflows:
  - {name: w, trigger: {record: {type: deal}}, steps: [{id: a, set: 1}]}
timeline:
  - {at: 0s, record: {key: deal/1, set: {stage: open, owner: kim}}}
  - {at: 1m, record: {key: deal/1, set: {stage: open}}}
  - {at: 2m, record: {key: deal/1, set: {owner: null}}}
  - {at: 3m, record: {key: contact/1, set: {stage: open}}}
  - {at: 4m, record: {key: deal/1, delete: true}}
  - {at: 5m, record: {key: deal/1, set: {}}}
expect:
  runs:
    - {source: record, trigger: {key: deal/1, record: {stage: open, owner: kim}, old: null}}
    - {triggered_at: 2m, trigger: {record: {stage: open, owner: null}, old: {owner: kim}}}
    - {triggered_at: 5m, trigger: {old: null}}
---
name: a new record triggers even without the named field, and every workflow of its type
workflows:
  - {name: a, trigger: {record: {type: deal, fields: [stage]}}, steps: [{id: a, set: 1}]}
  - {name: b, trigger: {record: {type: deal}}, steps: [{id: a, set: 1}]}
timeline:
  - {at: 0s, record: {key: deal/1, set: {total: 1}}}
  - {at: 1m, record: {key: deal/1, set: {total: 1.0}}}
  - {at: 2m, apply: {name: b, trigger: {record: {type: contact}}, steps: [{id: a, set: 1}]}}
  - {at: 3m, record: {key: deal/1, set: {total: 2}}}
  - {at: 4m, record: {key: contact/1, set: {total: 2}}}
expect:
  runs: [{workflow: a}, {workflow: b}, {workflow: b, version: 2, triggered_at: 4m}]
---
name: each of a run's quick changes to a record triggers, in order
workflows:
  - {name: watch, trigger: {record: {type: deal}}, steps: [{id: a, set: 1}]}
  - name: w
    steps: [{id: each, loop: {over: [a, b, a], steps: [{id: write, record: {key: deal/1, set: {stage: "${{ item }}"}}}]}}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{workflow: w}, {trigger: {record: {stage: a}}}, {trigger: {record: {stage: b}, old: {stage: a}}}, {trigger: {record: {stage: a}}}]
---
name: a disabled workflow starts no run in any way, and runs under way go on
workflows:
  - {name: w, trigger: {webhook: {}}, steps: [{id: pause, wait: {for: 1h}}]}
  - {name: watch, trigger: {record: {type: deal}}, steps: [{id: a, set: 1}]}
  - {name: caller, steps: [{id: c, call: {workflow: w}}]}
timeline:
  - {at: 0s, webhook: {workflow: w}}
  - {at: 1m, disable: w}
  - {at: 1m, disable: watch}
  - {at: 2m, webhook: {workflow: w}, refused: disabled}
  - {at: 2m, run: {workflow: w}, refused: disabled}
  - {at: 2m, record: {key: deal/1, set: {a: 1}}}
  - {at: 3m, run: {workflow: caller}}
  - {at: 2h, rerun: 1, refused: disabled}
  - {at: 2h, apply: {name: w, trigger: {webhook: {}}, steps: [{id: a, set: 1}]}}
  - {at: 2h, webhook: {workflow: w}, refused: disabled}
  - {at: 3h, enable: w}
  - {at: 3h, enable: watch}
  - {at: 3h, webhook: {workflow: w}}
expect:
  runs:
    - {status: succeeded, ended_at: 1h}
    - {workflow: caller, status: failed, reason: {contains: disabled}}
    - {workflow: w, version: 2, status: succeeded}
---
name: deleting needs live runs cancelled with it, keeps the history and reuses no version
workflows: [{name: w, trigger: {webhook: {}}, steps: [{id: pause, wait: {for: 1h}}]}]
timeline:
  - {at: 0s, webhook: {workflow: w}}
  - {at: 2h, webhook: {workflow: w}}
  - {at: 2h1m, delete: w, refused: live runs}
  - {at: 2h2m, delete: w, cancel_runs: true}
  - {at: 2h3m, webhook: {workflow: w}, refused: true}
  - {at: 2h3m, rerun: 1, refused: deleted}
  - {at: 3h, apply: {name: w, trigger: {webhook: {}}, steps: [{id: pause, wait: {for: 1h}}]}}
  - {at: 3h, webhook: {workflow: w}}
  - {at: 5h, delete: w}
expect:
  runs: [{status: succeeded, steps: [{id: pause}]}, {status: cancelled, ended_at: 2h2m}, {version: 2, status: succeeded}]
---
name: a run at work is live too, and keeps its workflow from being deleted
workflows: [{name: w, steps: [{id: a, timeout: 10m, http: {url: "https://x.test/slow"}}, {id: b, http: {url: "https://x.test/b"}}]}]
mocks: [{url: "https://x.test/slow", replies: [{takes: 2m}]}]
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 70s, delete: w, refused: live runs}
  - {at: 80s, delete: w, cancel_runs: true}
expect:
  runs: [{status: cancelled, ended_at: 80s}]
  calls: [{step: a}]
---
name: an unchanged document makes no version
workflows: [{name: w, steps: [{id: a, set: 1}]}]
timeline:
  - {at: 0s, apply: {name: w, steps: [{id: a, set: 1}]}}
  - {at: 1m, run: {workflow: w}}
  - {at: 2m, apply: {name: w, steps: [{id: a, set: 2}]}}
  - {at: 3m, run: {workflow: w}}
expect:
  runs: [{version: 1}, {version: 2}]
