name: the method is GET, or POST with a body, and the output is the reply
workflows:
  - name: w
    steps:
      - {id: get, http: {url: "https://x.test/a", query: {tag: [a, b]}, headers: {X-Shop: berlin}}}
      - {id: post, http: {url: "https://x.test/a", text: hello}}
      - {id: put, http: {method: put, url: "https://x.test/a", json: []}}
mocks:
  - {url: "https://x.test/a", method: GET, replies: [{status: 203, headers: {X-Left: 9}, json: {id: 7}}]}
  - {url: "https://x.test/a", method: POST, replies: [{text: thanks}]}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs:
    - steps:
        - {attempts: 1, input: {method: GET}, output: {status: 203, headers: {x-left: "9"}, body: {id: 7}}}
        - {output: {status: 200, body: thanks}}
        - {output: {status: 200, body: {}}}
  calls:
    - {kind: http, method: GET, url: "https://x.test/a?tag=a&tag=b", headers: {x-shop: berlin}, body: null, status: 203}
    - {method: POST, body: hello}
    - {method: PUT, headers: {content-type: application/json}, body: []}
---
name: accept makes a status a success, and another is a failure with the reply
workflows:
  - name: w
    steps:
      - {id: a, http: {url: "https://x.test/a", accept: [404]}}
      - {id: b, http: {url: "https://x.test/a", accept: [409]}}
mocks: [{url: "https://x.test/a", replies: [{status: 404, json: {why: gone}}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs:
    - status: failed
      reason: Step b got 404
      steps:
        - {status: succeeded, output: {status: 404}, error: null}
        - {status: failed, output: null, error: {code: http_status, message: got 404, transient: false, status: 404, body: {why: gone}}}
---
name: an idempotency key is unique to run, step and item, and the same across attempts
workflows:
  - name: w
    steps:
      - {id: a, http: {url: "https://x.test/flaky"}}
      - {id: each, loop: {over: [1, 1], steps: [{id: b, http: {url: "https://x.test/b"}}]}}
      - {id: own, http: {url: "https://x.test/b", headers: {idempotency-key: mine}}}
mocks: [{url: "https://x.test/flaky", replies: [{status: 429}, {status: 200}]}]
timeline: [{at: 0s, run: {workflow: w}}, {at: 1h, run: {workflow: w}}]
expect:
  calls:
    - {headers: {idempotency-key: {same: a1}}}
    - {headers: {idempotency-key: {same: a1}}}
    - {index: [0], headers: {idempotency-key: {same: b1}}}
    - {index: [1], headers: {idempotency-key: {same: b2}}}
    - {headers: {idempotency-key: mine}}
    - {headers: {idempotency-key: {same: a2}}}
    - {headers: {idempotency-key: {same: b3}}}
    - {headers: {idempotency-key: {same: b4}}}
    - {headers: {idempotency-key: mine}}
---
name: a redirect to another origin carries none of the step's headers, and no body
workflows:
  - {name: w, steps: [{id: a, http: {method: GET, url: "https://x.test/old", headers: {X-Key: k}, json: {id: 7}}}]}
mocks:
  - {url: "https://x.test/old", replies: [{status: 307, headers: {Location: /new}}]}
  - {url: "https://x.test/new", replies: [{status: 307, headers: {Location: "https://y.test/"}}]}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  calls:
    - status: 307
      redirects:
        - {url: "https://x.test/new", headers: {x-key: k}, body: {id: 7}}
        - {url: "https://y.test/", headers: {x-key: null, idempotency-key: null}, body: null, status: 200}
---
name: an attempt has 30 seconds, or its step's timeout
workflows:
  - name: w
    steps:
      - {id: a, http: {url: "https://x.test/slow"}}
      - {id: b, timeout: 5s, http: {url: "https://x.test/slow"}}
      - {id: c, timeout: 14m, http: {url: "https://x.test/slow"}}
    settings: {retry: never}
mocks: [{url: "https://x.test/slow", replies: [{takes: 2m}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{steps: [{ended_at: 30s, error: {code: timeout}}, {ended_at: 35s}, {status: succeeded, ended_at: 2m35s}]}]
  calls: [{status: null}, {status: null}, {status: 200}]
---
name: a run with an attempt in flight is running, and its later steps are pending
until: 10s
workflows: [{name: w, steps: [{id: a, set: 1}, {id: b, http: {url: "https://x.test/slow"}}, {id: c, set: 1}]}]
mocks: [{url: "https://x.test/slow", replies: [{takes: 20s}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: running, ended_at: null, steps: [{status: succeeded}, {status: running, attempts: 1}, {status: pending}]}]
