name: a restart keeps the callback URLs, and gets the answers and events at the same waits
until: 90d
workflows:
  - name: w
    steps:
      - {id: ask, http: {url: "https://x.test/ask", json: {url: '${{ callback_url("ok") }}'}}}
      - {id: approval, wait: {callback: ok}}
      - {id: first, wait: {event: paid}}
      - {id: long, wait: {for: 40d}}
      - {id: pay, http: {url: "https://x.test/pay", json: ["${{ steps.approval.output.data }}", "${{ steps.first.output.data }}"]}}
      - {id: second, wait: {event: paid}}
      - {id: done, wait: {callback: done}}
    settings: {restart: true, on_task_failure: stop}
mocks: [{step: pay, replies: [{status: 402}, {}]}]
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 1h, callback: {run: 1, name: ok, json: approved}}
  - {at: 2h, event: {name: paid, data: one}}
  - {at: 41d, callback: {run: 1, name: ok, json: again}, refused: already been answered}
  - {at: 81d, event: {name: paid, data: two}}
  - {at: 82d, callback: {run: 1, name: done, json: late}}
expect:
  runs:
    - status: failed
    - {status: succeeded, ended_at: 82d, steps: [{times: 5}, {output: {data: two}}, {output: {data: late}}]}
  calls: [{body: {same: ask}}, {body: [approved, one]}, {body: {same: ask}}, {body: [approved, one]}]
---
name: an answer or event that comes before its wait or before the restart counts, and one that was consumed is not had twice
workflows:
  - name: w
    steps:
      - {id: first, wait: {event: paid}}
      - {id: pay, http: {url: "https://x.test/pay"}}
      - {id: second, wait: {event: paid}}
      - {id: early, wait: {callback: early}}
      - {id: between, wait: {callback: between}}
    settings: {restart: true, on_task_failure: stop}
mocks: [{step: pay, replies: [{status: 402}, {}]}]
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 1s, callback: {run: 1, name: early, json: e}}
  - {at: 2s, event: {name: paid, data: one}}
  - {at: 3s, event: {name: paid, data: two}}
  - {at: 4s, callback: {run: 1, name: between, json: b}}
expect:
  runs:
    - status: failed
    - {status: succeeded, ended_at: 62s, steps: [{output: {data: one}}, {}, {output: {data: two}}, {output: {data: e}}, {output: {data: b}}]}
---
name: a callback that lost its race cannot turn the decision in a restart
workflows:
  - name: w
    steps:
      - {id: pause, wait: {for: 1h}}
      - id: race
        parallel: {first: true, branches: [{steps: [{id: approve, wait: {callback: approve}}]}, {steps: [{id: deny, wait: {callback: deny}}]}]}
      - {id: no, end: {status: failed}}
    settings: {restart: true}
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 2h, callback: {run: 1, name: deny}}
  - {at: 2h30s, callback: {run: 1, name: approve}, refused: nothing waits}
  - {at: 2h30m, callback: {run: 1, name: approve}, refused: nothing waits}
expect: {runs: [{steps: [{}, {output: {winner: 1}}, {}], times: 2}]}
---
name: the children of a restart keep their callback URLs and events too, whatever their logs
workflows:
  - {name: quiet, steps: [{id: paid, wait: {event: paid}}], settings: {logs: never}}
  - name: asks
    steps: [{id: ask, http: {url: "https://x.test/ask", json: '${{ callback_url("ok") }}'}}, {id: approval, wait: {callback: ok, timeout: 1h}}]
  - name: w
    steps: [{id: a, call: {workflow: quiet}}, {id: b, call: {workflow: asks}}]
    settings: {restart: true}
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 0s, event: {name: paid, data: one}}
  - {at: 90m, callback: {run: 3, name: ok, json: approved}}
expect:
  runs:
    - {status: failed}
    - {status: succeeded}
    - {status: timed_out}
    - {status: succeeded, ended_at: 90m, steps: [{output: {data: one}}, {output: {data: approved}}]}
    - {status: succeeded, times: 2}
  calls: [{body: {same: url}, times: 2}]
---
name: a restart does not start a second child beside one that goes on by itself
workflows:
  - {name: child, steps: [{id: pause, wait: {for: 1h}}, {id: pay, http: {url: "https://x.test/pay"}}]}
  - {name: w, steps: [{id: alone, call: {workflow: child, wait: false}}, {id: no, end: {status: failed}}], settings: {restart: 2}}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [&parent {steps: [{output: {run: {same: child}}}, {}]}, {id: {same: child}}, *parent, *parent]
  calls: [{step: pay}]
---
name: a child counts events from when its first ancestor was triggered, less those that were consumed before it
workflows:
  - {name: takes, steps: [{id: paid, wait: {event: paid, timeout: 1h, on_timeout: continue}}]}
  - {name: between, steps: [{id: inner, call: {workflow: takes}}]}
  - name: w
    steps:
      - {id: pause, wait: {for: 1h}}
      - {id: own, wait: {event: paid}}
      - {id: a, call: {workflow: between}}
      - {id: b, call: {workflow: takes}}
      - {id: c, call: {workflow: takes}}
timeline:
  - {at: 0s, event: {name: paid, data: too early}}
  - {at: 1s, run: {workflow: w}}
  - {at: 1m, event: {name: paid, data: one}}
  - {at: 2m, event: {name: paid, data: two}}
  - {at: 3m, event: {name: paid, data: three}}
expect:
  runs: [{steps: [{}, {output: {data: one}}, {output: {data: two}}, {output: {data: three}}, {output: {timed_out: true}}]}, {times: 4}]
---
name: an event still wakes every child that waits for it, and none counts for more than 30 days
until: 40d
workflows:
  - {name: takes, steps: [{id: paid, wait: {event: paid}}]}
  - {name: w, steps: [{id: pause, wait: {for: 32d}}, {id: each, loop: {over: [1, 2], concurrency: 2, steps: [{id: c, call: {workflow: takes}}]}}]}
timeline: [{at: 0s, run: {workflow: w}}, {at: 1d, event: {name: paid, data: old}}, {at: 33d, event: {name: paid, data: new}}]
expect: {runs: [{steps: [{}, {output: [{data: new}, {data: new}]}]}, {times: 2}]}
---
name: a restart is not moved while a step that its predecessor did is missing
workflows:
  - name: w
    settings: {restart: 1, on_task_failure: stop}
    steps:
      - {id: look, http: {url: "https://x.test/look"}}
      - {id: charge, http: {method: POST, url: "https://x.test/pay"}}
      - {id: ship, http: {method: POST, url: "https://x.test/old"}}
mocks:
  - {url: "https://x.test/look", replies: [{status: 200}, {status: 404}, {status: 200}]}
  - {url: "https://x.test/old", replies: [{status: 404}]}
timeline:
  - {at: 0s, run: {workflow: w}}
  - at: 1h
    apply:
      name: w
      steps:
        - {id: look, http: {url: "https://x.test/look"}}
        - {id: take_payment, http: {method: POST, url: "https://x.test/pay"}}
        - {id: ship, http: {method: POST, url: "https://x.test/new"}}
  - {at: 2h, resume: 2, version: current, refused: charge}
  - {at: 3h, resume: 2, version: current, rename: {charge: take_payment}}
expect: {calls: [{}, &charge {headers: {idempotency-key: {same: k}}}, {}, {}, {}, *charge, {}]}
---
name: the child of a restart keeps its keys although its workflow has changed
workflows:
  - {name: kid, steps: [{id: charge, http: {method: POST, url: "https://x.test/pay"}}]}
  - {name: w, settings: {restart: 1}, steps: [{id: c, call: {workflow: kid}}, {id: nap, wait: {for: 1d}}, {id: ship, http: {url: "https://x.test/ship"}}]}
mocks: [{url: "https://x.test/ship", replies: [{status: 404}, {status: 200}]}]
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 1h, apply: {name: kid, steps: [{id: take_payment, http: {method: POST, url: "https://x.test/pay"}}]}}
expect: {calls: [{headers: {idempotency-key: {same: k}}}, {}, {headers: {idempotency-key: {same: k}}}, {}]}
---
name: now() stands still in a restart where it reaches a request through a child, a list or a record
workflows:
  - {name: stamp, steps: [{id: s, set: {at: "${{ now() }}", u: "${{ uuid() }}"}}]}
  - name: w
    settings: {restart: 1}
    steps:
      - {id: c, call: {workflow: stamp}}
      - {id: p1, http: {url: "https://x.test/1", json: "${{ steps.c.output }}"}}
      - {id: l, loop: {over: "${{ [now(), uuid()] }}", steps: [{id: p2, http: {url: "https://x.test/2", json: {v: "${{ item }}"}}}]}}
      - {id: r, record: {key: a/1, set: {at: "${{ now() }}", u: "${{ uuid() }}"}}}
      - {id: p3, http: {url: "https://x.test/3", json: "${{ steps.r.output }}"}}
      - {id: no, end: {status: failed}}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  calls: [{body: {same: a}}, {body: {same: b}}, {body: {same: c}}, {body: {same: d}}, {body: {same: a}}, {body: {same: b}}, {body: {same: c}}, {body: {same: d}}]
---
name: a queued child does not get the event that an earlier child consumed
workflows:
  - name: kid
    settings: {concurrency: {limit: 1}}
    steps:
      - {id: ok, wait: {event: approved, key: "1"}}
      - {id: pay, http: {method: POST, url: "https://x.test/pay"}}
  - name: w
    steps:
      - {id: each, loop: {over: "${{ [1, 2] }}", concurrency: 2, steps: [{id: c, call: {workflow: kid}}]}}
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 1h, event: {name: approved, key: "1"}}
expect: {calls: [{at: 1h}]}
---
name: the child of a restart runs the version of one that is past its retention
workflows:
  - {name: kid, settings: {retention: 1d}, steps: [{id: charge, http: {method: POST, url: "https://x.test/pay"}}]}
  - {name: w, settings: {restart: 1}, steps: [{id: c, call: {workflow: kid}}, {id: nap, wait: {for: 3d}}, {id: no, end: {status: failed}}]}
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 1h, apply: {name: kid, steps: [{id: take_payment, http: {method: POST, url: "https://x.test/pay"}}]}}
expect: {calls: [{step: charge, headers: {idempotency-key: {same: k}}, times: 2}]}
