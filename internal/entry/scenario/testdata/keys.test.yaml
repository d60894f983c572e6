name: after an unanswered attempt, 409 is retried under the same key
workflows:
  - name: t
    steps:
      - {id: charge, http: {url: "https://api.test/charge", json: {cents: 100}, idempotent: true}}
mocks: [{step: charge, replies: [{error: dropped}, {status: 409}, {status: 200}]}]
timeline: [{at: 0s, run: {workflow: t}}]
expect:
  runs: [{status: succeeded}]
  calls: [{headers: {idempotency-key: {same: key}}, times: 3}]
---
name: a key is renewed only if every attempt under it was refused outright
workflows:
  - name: w
    steps: [{id: charge, http: {url: "https://x.test/${{ trigger.body }}", json: {}, idempotent: true}}]
mocks:
  - {url: "https://x.test/refused", replies: [{error: no_connection}, {status: 429}, {status: 409}, {}]}
  - {url: "https://x.test/dropped", replies: [{error: dropped}, {status: 422}, {}]}
  - {url: "https://x.test/erred", replies: [{status: 500}, {status: 402}, {}]}
  - {url: "https://x.test/moved", replies: [{status: 307, headers: {Location: /elsewhere}}, {}]}
  - {url: "https://x.test/elsewhere", replies: [{status: 402}]}
timeline:
  - {at: 0s, run: {workflow: w, input: refused}}
  - {at: 1h, resume: 1}
  - {at: 2h, run: {workflow: w, input: dropped}}
  - {at: 3h, resume: 2}
  - {at: 4h, run: {workflow: w, input: erred}}
  - {at: 5h, resume: 3}
  - {at: 6h, run: {workflow: w, input: moved}}
  - {at: 7h, resume: 4}
expect:
  runs: [{status: succeeded, times: 4}]
  calls:
    - {headers: {idempotency-key: {same: refused}}, times: 3}
    - {headers: {idempotency-key: {same: renewed}}, at: 1h}
    - {headers: {idempotency-key: {same: dropped}}, times: 3}
    - {headers: {idempotency-key: {same: erred}}, times: 3}
    - {headers: {idempotency-key: {same: moved}}, times: 2}
---
name: after an attempt that was cut off, 409 is transient in a resume and in a restart
workflows:
  - {name: resumed, steps: [{id: charge, timeout: 5m, http: {url: "https://x.test/resumed", json: {}}}], settings: {max_runtime: 1m}}
  - {name: restarted, steps: [{id: charge, http: {url: "https://x.test/restarted", json: {}}}], settings: {restart: true}}
mocks:
  - {url: "https://x.test/resumed", replies: [{takes: 2m}, {status: 409}, {}]}
  - {url: "https://x.test/restarted", replies: [{error: dropped}, {status: 409}, {}]}
timeline: [{at: 0s, run: {workflow: resumed}}, {at: 1h, resume: 1}, {at: 2h, run: {workflow: restarted}}]
expect:
  runs: [{status: succeeded}, {status: failed}, {status: succeeded}]
  calls: [{headers: {idempotency-key: {same: a}}, times: 3}, {headers: {idempotency-key: {same: b}}, times: 3}]
---
name: a step that succeeded keeps its key through restarts, though a later one is refused under it or does not get to it
workflows:
  - name: w
    steps: [{id: first, http: {url: "https://x.test/first"}}, {id: charge, http: {url: "https://x.test/charge", json: {at: "${{ now() }}"}}}, {id: no, end: {status: failed}}]
    settings: {restart: 3, on_task_failure: stop}
mocks: [{step: first, replies: [{}, {}, {status: 404}, {}]}, {step: charge, replies: [{}, {status: 422}, {}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  calls: [{}, &charge {step: charge, headers: {idempotency-key: {same: key}}, body: {at: 2027-01-01T00:00:00Z}}, {}, *charge, {}, {}, *charge]
---
name: now() and uuid() stand still with the key and are renewed with it, while other headers get the time
workflows:
  - name: w
    steps:
      - id: charge
        http:
          url: https://x.test/${{ trigger.body }}
          headers: {X-Signed-At: "${{ now() }}", X-Nonce: "${{ uuid() }}", idempotency-key: "at ${{ now() }}"}
          json: {at: "${{ now() }}", id: "${{ uuid() }}", other: "${{ uuid() }}"}
    settings: {retry: {count: 1, interval: 1m}}
mocks:
  - {url: "https://x.test/kept", replies: [{error: no_connection}, {status: 503}, {status: 503}, {}]}
  - {url: "https://x.test/renewed", replies: [{status: 402}, {}]}
timeline: [{at: 0s, run: {workflow: w, input: kept}}, {at: 1h, resume: 1}, {at: 2h, run: {workflow: w, input: renewed}}, {at: 3h, resume: 2}]
expect:
  calls:
    - body: {at: 2027-01-01T00:00:00Z}
    - {body: &still {at: 2027-01-01T00:01:00Z, id: {same: id}, other: {same: other}}, headers: {x-signed-at: 2027-01-01T00:01:00Z, x-nonce: {same: nonce}}}
    - {body: *still, headers: {x-signed-at: 2027-01-01T01:00:00Z, x-nonce: {same: nonce}, idempotency-key: at 2027-01-01T00:01:00Z}}
    - {body: *still, headers: {x-signed-at: 2027-01-01T01:01:00Z, x-nonce: {same: nonce}, idempotency-key: at 2027-01-01T00:01:00Z}}
    - body: {at: 2027-01-01T02:00:00Z, id: {same: refused}}
    - body: {at: 2027-01-01T03:00:00Z, id: {same: renewed}}
---
name: a restart sends the same body, also where it was computed in a set step or in a child
workflows:
  - name: child
    steps: [{id: ship, http: {url: "https://x.test/ship", json: {given: "${{ trigger.body }}", at: "${{ now() }}", id: "${{ uuid() }}"}}}]
  - name: w
    steps:
      - {id: ids, set: {id: "${{ uuid() }}", at: "${{ now() }}"}}
      - {id: soon, set: "${{ now() + duration('1h') }}"}
      - {id: pause, wait: {until: "${{ steps.soon.output }}"}}
      - {id: charge, http: {url: "https://x.test/charge", json: "${{ steps.ids.output }}"}}
      - {id: call, call: {workflow: child, input: "${{ now() }}"}}
      - {id: no, end: {status: failed}}
    settings: {restart: true}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  calls: [{at: 1h, body: {same: charge}}, {body: {same: ship}}, {at: 2h1m, body: {same: charge}}, {body: {same: ship}}]
---
name: a restart computes a set step anew if the request that it went into was refused
workflows:
  - name: w
    steps:
      - {id: ids, set: {id: "${{ uuid() }}"}}
      - {id: charge, http: {url: "https://x.test/charge", headers: {Idempotency-Key: "${{ steps.ids.output.id }}"}, json: {}}}
    settings: {restart: true}
mocks: [{step: charge, replies: [{status: 402}, {}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect: {calls: [{headers: {idempotency-key: {same: refused}}}, {headers: {idempotency-key: {same: renewed}}}]}
---
name: 504 and 524 mean sent but unanswered, and other 5xx are retried
workflows:
  - {name: w, steps: [{id: a, http: {method: "${{ trigger.body.method }}", url: "https://x.test/${{ trigger.body.path }}"}}]}
  - {name: idempotent, steps: [{id: a, http: {url: "https://x.test/again", json: {}, idempotent: true}}]}
mocks:
  - {url: "https://x.test/504", replies: [{status: 504}]}
  - {url: "https://x.test/524", replies: [{status: 524}]}
  - {url: "https://x.test/502", replies: [{status: 502}, {}]}
  - {url: "https://x.test/put", replies: [{status: 504}, {}]}
  - {url: "https://x.test/again", replies: [{status: 524}, {}]}
timeline:
  - {at: 0s, run: {workflow: w, input: {method: POST, path: "504"}}}
  - {at: 0s, run: {workflow: w, input: {method: PATCH, path: "524"}}}
  - {at: 0s, run: {workflow: w, input: {method: POST, path: "502"}}}
  - {at: 0s, run: {workflow: w, input: {method: PUT, path: put}}}
  - {at: 0s, run: {workflow: idempotent}}
expect:
  runs: [{status: failed, reason: {contains: idempotent}, steps: [{attempts: 1}], times: 2}, {status: succeeded, steps: [{attempts: 2}], times: 3}]
---
name: each uuid() stands still, in headers, query and body, while now() goes on in a header
workflows:
  - name: w
    steps:
      - id: pay
        http:
          url: https://x.test/pay
          idempotent: true
          headers: {A-Request: "${{ uuid() }}", Idempotency-Key: "${{ uuid() }}", X-Time: "${{ now() }}", X-Trace: "${{ uuid() }}"}
          query: {q: "${{ uuid() }}"}
          json: {ref: "${{ uuid() }}", b: "${{ uuid() }}", at: "${{ now() }}"}
mocks: [{url: "https://x.test/pay", replies: [{error: dropped}, {status: 200}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  calls:
    - &c {url: {same: u}, headers: {idempotency-key: {same: k}, a-request: {same: a}, x-trace: {same: t}}, body: {same: b}}
    - *c
---
name: a key from a set step outlasts a restart that did not get as far as the request
workflows:
  - name: w
    settings: {restart: 3, on_task_failure: stop}
    steps:
      - {id: ref, set: "${{ uuid() }}"}
      - {id: look, http: {url: "https://x.test/look"}}
      - {id: pay, http: {method: POST, url: "https://x.test/pay", headers: {Idempotency-Key: "${{ steps.ref.output }}"}}}
mocks:
  - {url: "https://x.test/look", replies: [{status: 200}, {status: 404}, {status: 200}]}
  - {url: "https://x.test/pay", replies: [{error: dropped}, {status: 200}]}
timeline: [{at: 0s, run: {workflow: w}}]
expect: {calls: [{}, {headers: {idempotency-key: {same: k}}}, {}, {}, {headers: {idempotency-key: {same: k}}}]}
---
name: a grandchild keeps its key and body through a restart and a resume of that restart
workflows:
  - {name: kid, steps: [{id: l, loop: {over: "${{ [1] }}", steps: [{id: pay, http: {url: "https://x.test/pay", json: {at: "${{ now() }}", u: "${{ uuid() }}"}}}]}}]}
  - {name: mid, steps: [{id: c, call: {workflow: kid}}]}
  - {name: w, settings: {restart: 1}, steps: [{id: c, call: {workflow: mid}}]}
mocks: [{url: "https://x.test/pay", replies: [{status: 504}, {status: 409}, {status: 422}, {status: 409}, {status: 200}]}]
timeline: [{at: 0s, run: {workflow: w}}, {at: 1h, resume: 4}]
expect: {calls: [{times: 5, headers: {idempotency-key: {same: k}}, body: {same: b}}]}
---
name: a request that a race cut off keeps its key and body in a restart
workflows:
  - name: w
    settings: {restart: 1}
    steps:
      - {id: r, parallel: {first: true, branches: [{steps: [{id: pay, http: {url: "https://x.test/pay", json: {t: "${{ now() }}"}}}]}, {steps: [{id: t, wait: {for: 10s}}]}]}}
      - {id: no, if: steps.r.output.winner == 1, end: {status: failed}}
mocks: [{url: "https://x.test/pay", replies: [{takes: 20s}, {status: 409}, {status: 200}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect: {calls: [{times: 3, headers: {idempotency-key: {same: k}}, body: {same: b}}], runs: [{status: failed}, {status: succeeded}]}
