# When one of these scenarios ends, the tests search the whole store for the text "forget-me".
name: logs never keeps the run's record, and none of its data
workflows:
  - name: w
    trigger: {webhook: {}}
    steps:
      - {id: get, retry: {}, http: {url: "https://x.test/get/${{ trigger.body }}"}}
      - {id: each, loop: {over: ["${{ steps.get.output.body }}"], steps: [{id: ok, wait: {callback: ok}}, {id: a, set: "${{ item }}"}]}}
      - {id: paid, wait: {event: paid, key: "${{ trigger.body }}", timeout: 1h, on_timeout: continue}}
      - {id: bad, http: {url: "https://x.test/bad", json: "${{ steps.each.output }}"}}
    settings: {logs: never, notify: {on_failure: [{email: ops@example.com}]}}
mocks:
  - {url: "https://x.test/get", replies: [{status: 500, text: forget-me}, {text: forget-me}]}
  - {url: "https://x.test/bad", replies: [{status: 400, text: forget-me}]}
timeline:
  - {at: 0s, webhook: {workflow: w, json: forget-me}}
  - {at: 1h, callback: {run: 1, name: ok, index: 0, json: forget-me}}
  - {at: 3h, resume: 1, refused: logs}
  - {at: 3h, rerun: 1, refused: logs}
expect:
  runs:
    - status: failed
      trigger: null
      steps:
        - {status: succeeded, attempts: 2, started_at: 0s, ended_at: 1m, input: null, output: null}
        - {output: null, steps: [{status: succeeded, output: null}, {output: null}]}
        - {input: null}
        - {status: failed, error: {code: http_status, message: null, body: null}}
  calls: [{}, {}, {body: [forget-me]}]
  notifications: [{step: bad}]
---
name: what a live run needs is not shown where it is not logged
until: 1h
workflows:
  - name: w
    trigger: {webhook: {}}
    steps: [{id: a, set: "${{ trigger.body }}"}, {id: paid, wait: {event: paid, key: "${{ steps.a.output }}"}}]
    settings: {logs: never}
timeline: [{at: 0s, webhook: {workflow: w, json: private}}]
expect:
  runs: [{status: waiting, trigger: null, reason: Step paid waits for an event; it times out Tue 26 Jan 00:00 UTC, steps: [{output: null}, {input: null}]}]
---
name: with logs never no data gets into a reason, however the run ends
workflows:
  - {name: ends, trigger: &hook {webhook: {}}, steps: [{id: a, end: {status: failed, reason: "No ${{ trigger.body }}"}}], settings: &never {logs: never}}
  - {name: times-out, trigger: *hook, steps: [{id: a, wait: {record: "deal/${{ trigger.body }}", when: record.signed, timeout: 1h}}], settings: *never}
  - {name: bad-time, trigger: *hook, steps: [{id: a, wait: {until: "${{ trigger.body }}"}}], settings: *never}
  - {name: bad-if, trigger: *hook, if: int(trigger.body) > 1, steps: [{id: a, set: 1}], settings: *never}
  - {name: cancelled, trigger: *hook, steps: [{id: a, wait: {event: paid, key: "${{ trigger.body }}"}}], settings: *never}
  - {name: held, trigger: *hook, steps: [{id: a, set: 1}], settings: {logs: never, delayed_start: {name: Later, always: 1d}}}
timeline:
  - {at: 0s, webhook: {workflow: ends, json: forget-me}}
  - {at: 0s, webhook: {workflow: times-out, json: forget-me}}
  - {at: 0s, webhook: {workflow: bad-time, json: forget-me}}
  - {at: 0s, webhook: {workflow: bad-if, json: forget-me}}
  - {at: 0s, webhook: {workflow: cancelled, json: forget-me, headers: {Idempotency-Key: forget-me}}}
  - {at: 0s, webhook: {workflow: held, json: forget-me}}
  - {at: 1m, cancel: 5}
  - {at: 1m, disable: held, held: never}
expect:
  runs: [{status: failed}, {status: timed_out}, {status: failed}, {status: failed}, {status: cancelled}, {status: cancelled}]
---
name: a parent's never binds its children and grandchildren, which still pass their outputs up
workflows:
  - {name: grandchild, steps: [{id: a, set: "${{ trigger.body }}"}]}
  - {name: child, steps: [{id: each, loop: {over: ["${{ trigger.body }}"], steps: [{id: c, call: {workflow: grandchild, input: "${{ item }}"}}]}}]}
  - name: w
    trigger: {webhook: {}}
    steps:
      - {id: c, call: {workflow: child, input: "${{ trigger.body }}"}}
      - {id: alone, call: {workflow: grandchild, input: "${{ trigger.body }}", wait: false}}
      - {id: use, http: {url: "https://x.test/use", json: "${{ steps.c.output }}"}}
    settings: {logs: never}
timeline: [{at: 0s, webhook: {workflow: w, json: forget-me}}]
expect:
  runs: [{status: succeeded}, {trigger: null}, {trigger: null, steps: [{output: null}]}, {trigger: null}]
  calls: [{body: [forget-me]}]
---
name: a run by hand is logged in full, whatever the level
workflows:
  - {name: child, steps: [{id: a, set: 2}]}
  - name: w
    steps: [{id: each, loop: {over: [1], steps: [{id: a, set: "${{ trigger.body }}"}]}}, {id: c, call: {workflow: child}}]
    settings: {logs: never}
timeline: [{at: 0s, run: {workflow: w, input: seen}}, {at: 1h, rerun: 1}]
expect:
  runs: [{trigger: {body: seen}, steps: [{steps: [{output: seen}]}, {output: 2}]}, {steps: [{output: 2}]}, {source: rerun}, {}]
---
name: top-level keeps nothing from inside a loop or a child, but all else, and can be rerun
workflows:
  - {name: child, steps: [{id: a, http: {url: "https://x.test/inner"}}, {id: b, set: done}]}
  - name: w
    trigger: {webhook: {}}
    steps:
      - {id: choose, branch: [{steps: [{id: shown, set: "${{ trigger.body }}"}]}]}
      - {id: each, loop: {over: [1], steps: [{id: inner, http: {url: "https://x.test/inner"}}]}}
      - {id: pause, wait: {for: 1h}}
      - {id: size, set: "${{ len(steps.each.output[0].body) }}"}
      - {id: c, call: {workflow: child}}
      - {id: fails, loop: {over: [1], steps: [{id: bad, http: {url: "https://x.test/bad"}}]}}
    settings: {logs: top-level}
mocks:
  - {url: "https://x.test/inner", replies: [{text: forget-me}]}
  - {url: "https://x.test/bad", replies: [{status: 400, text: forget-me}]}
timeline: [{at: 0s, webhook: {workflow: w, json: seen}}, {at: 2h, resume: 1, refused: logs}, {at: 2h, rerun: 1}]
expect:
  runs:
    - trigger: {body: seen}
      steps:
        - {steps: [{output: seen}]}
        - {output: null, steps: [{status: succeeded, input: null, output: null}]}
        - {}
        - {output: 9}
        - {status: succeeded}
        - {steps: [{error: {code: http_status, body: null}}]}
    - {trigger: null, steps: [{output: null}, {output: null}]}
    - {source: rerun}
    - {}
---
name: on-error deletes the data once a resumed run has succeeded, and keeps that of a cancelled one
workflows:
  - name: w
    trigger: {webhook: {}}
    steps: [{id: a, http: {url: "https://x.test/${{ trigger.body }}"}}, {id: pause, needs: [a], wait: {for: 1d}}]
    settings: {logs: on-error}
mocks: [{url: "https://x.test/forget-me", replies: [{status: 400, text: forget-me}, {text: forget-me}]}]
timeline:
  - {at: 0s, webhook: {workflow: w, json: forget-me}}
  - {at: 0s, webhook: {workflow: w, json: kept}}
  - {at: 1h, resume: 1}
  - {at: 1h, cancel: 2}
  - {at: 2d, rerun: 1, refused: logs}
expect:
  runs:
    - {status: succeeded, trigger: null, steps: [{input: null, output: null}, {}]}
    - {status: cancelled, trigger: {body: kept}, steps: [{output: {status: 200}}, {}]}
---
name: a run keeps the log level of its own version
workflows: [{name: w, trigger: {webhook: {}}, steps: &steps [{id: pause, wait: {for: 1d}}], settings: {logs: never}}]
timeline:
  - {at: 0s, webhook: {workflow: w, json: forget-me}}
  - {at: 1h, apply: {name: w, trigger: {webhook: {}}, steps: *steps}}
  - {at: 1h, webhook: {workflow: w, json: seen}}
  - {at: 2h, apply: {name: w, trigger: {webhook: {}}, steps: *steps, settings: {logs: never}}}
expect:
  runs: [{trigger: null}, {trigger: {body: seen}}]
