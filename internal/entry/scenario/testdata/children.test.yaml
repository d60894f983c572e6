name: a call gives its input to the child, and takes the child's last output
workflows:
  - {name: double, steps: [{id: pause, wait: {for: 1h}}, {id: a, set: {n: "${{ trigger.body.n * 2 }}"}}]}
  - name: w
    steps:
      - {id: c, call: {workflow: double, input: {n: 21}}}
      - {id: use, set: "${{ steps.c.output.n }}"}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs:
    - {id: {same: parent}, ended_at: 1h, steps: [{child: {same: child}, input: {input: {n: 21}}, output: {n: 42}}, {output: 42}]}
    - {id: {same: child}, parent: {same: parent}, source: call, trigger: {body: {n: 21}}}
---
name: a parent is waiting while its child is
until: 1m
workflows:
  - {name: child, steps: [{id: pause, wait: {for: 1h}}]}
  - {name: w, steps: [{id: c, call: {workflow: child}}]}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: waiting, reason: {contains: child}, wake_at: null, steps: [{status: waiting}]}, {status: waiting}]
---
name: a child that ends in a loop gives the loop's output
workflows:
  - {name: child, steps: [{id: each, loop: {over: "${{ trigger.body }}", steps: [{id: a, set: "${{ item + 1 }}"}]}}]}
  - name: w
    steps:
      - {id: each, loop: {over: [[1, 2], [3]], concurrency: 2, steps: [{id: c, call: {workflow: child, input: "${{ item }}"}}]}}
      - {id: all, set: "${{ steps.each.output }}"}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{steps: [{}, {output: [[2, 3], [4]]}]}, {}, {}]
---
name: a child that fails, times out, is cancelled or does not exist fails its call
workflows:
  - {name: fails, steps: [{id: no, end: {status: failed, reason: Out of stock}}]}
  - {name: waits, steps: [{id: paid, wait: {event: paid, timeout: 1h}}]}
  - name: w
    steps:
      - {id: a, call: {workflow: fails}}
      - {id: b, if: steps.a.status == "failed", call: {workflow: waits}}
      - {id: c, if: steps.b.status == "failed", call: {workflow: waits}}
      - {id: d, if: steps.c.status == "failed", call: {workflow: nowhere}}
timeline: [{at: 0s, run: {workflow: w}}, {at: 90m, cancel: 4}]
expect:
  runs:
    - status: failed
      ended_at: 90m
      reason: {contains: Out of stock}
      steps: [{status: failed}, {status: failed, ended_at: 1h}, {status: failed}, {status: failed, error: {message: {contains: nowhere}}}]
    - {status: failed}
    - {status: timed_out}
    - {status: cancelled}
---
name: a child that is not awaited neither holds up, fails nor is cancelled with its parent
workflows:
  - {name: child, steps: [{id: pause, wait: {for: 1d}}, {id: no, end: {status: failed}}]}
  - {name: w, steps: [{id: c, call: {workflow: child, wait: false}}, {id: pause, wait: {for: 2d}}]}
timeline: [{at: 0s, run: {workflow: w}}, {at: 0s, run: {workflow: w}}, {at: 1h, cancel: 3}]
expect:
  runs: [{status: succeeded, steps: [{ended_at: 0s}, {}]}, {status: failed}, {status: cancelled}, {status: failed, ended_at: 1d}]
---
name: each call takes the version that is the latest at its moment
workflows:
  - {name: child, steps: [{id: pause, wait: {for: 1h}}, {id: a, set: old}]}
  - {name: w, steps: [{id: each, loop: {over: [1, 2], steps: [{id: c, call: {workflow: child}}]}}]}
timeline: [{at: 0s, run: {workflow: w}}, {at: 1m, apply: {name: child, steps: [{id: a, set: new}]}}]
expect:
  runs: [{steps: [{output: [old, new]}]}, {version: 1}, {version: 2}]
---
name: a child whose if is false makes no run
workflows:
  - {name: child, if: trigger.body.vip, steps: [{id: a, set: 1}]}
  - {name: w, steps: [{id: c, call: {workflow: child, input: {vip: false}}}]}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: succeeded, steps: [{output: null}]}]
---
name: cancelling a parent cancels its child and grandchild
workflows:
  - {name: grandchild, steps: [{id: pause, wait: {event: paid}}]}
  - {name: child, steps: [{id: c, call: {workflow: grandchild}}]}
  - name: w
    steps: [{id: c, call: {workflow: child}}, {id: after, set: 1}]
    settings: {restart: true, notify: {on_failure: [{email: ops@example.com}]}}
timeline: [{at: 0s, run: {workflow: w}}, {at: 1h, cancel: 1}, {at: 1h, cancel: 1, refused: already ended}, {at: 2h, event: {name: paid}}]
expect:
  runs:
    - {status: cancelled, ended_at: 1h, reason: {contains: Cancelled}, steps: [{status: cancelled}, {status: skipped}]}
    - {status: cancelled, ended_at: 1h}
    - {status: cancelled, ended_at: 1h}
  notifications: []
---
name: a cancel cuts off an attempt in flight, in a child too, and a retry that is due
workflows:
  - {name: slow, steps: [{id: a, http: {url: "https://x.test/slow"}}, {id: b, http: {url: "https://x.test/b"}}]}
  - {name: parent, steps: [{id: c, call: {workflow: slow}}]}
  - {name: flaky, steps: [{id: f, retry: {}, http: {url: "https://x.test/flaky"}}]}
mocks:
  - {url: "https://x.test/slow", replies: [{takes: 20s}]}
  - {url: "https://x.test/flaky", replies: [{status: 500}]}
timeline:
  - {at: 0s, run: {workflow: slow}}
  - {at: 0s, run: {workflow: parent}}
  - {at: 0s, run: {workflow: flaky}}
  - {at: 5s, cancel: 1}
  - {at: 5s, cancel: 2}
  - {at: 5s, cancel: 4}
expect:
  runs:
    - {status: cancelled, ended_at: 5s, steps: [{status: cancelled}, {status: skipped}]}
    - {status: cancelled}
    - {status: cancelled, ended_at: 5s}
    - {status: cancelled, wake_at: null}
  calls: [{step: a, status: null}, {step: a, status: null}, {step: f}]
---
name: a chain of calls fails at depth 16, saying so
workflows: [{name: w, steps: [{id: again, call: {workflow: w, wait: false}}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {status: succeeded}, {status: failed, reason: {contains: depth 16}}]
