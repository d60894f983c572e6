name: a POST that meets a 301 fails, and does not become a GET
workflows:
  - name: t
    steps:
      - {id: create, http: {url: "https://api.test/orders", json: {id: 1}}}
mocks:
  - {url: "https://api.test/orders", replies: [{status: 301, headers: {Location: /orders/}}, {json: []}]}
timeline: [{at: 0s, run: {workflow: t}}]
expect: {runs: [{status: failed}]}
---
name: 307 and 308 send the body again, to the same origin or by https on the same host
workflows:
  - {name: w, steps: [{id: a, http: {url: "http://x.test/orders", headers: {X-Own: own}, json: {id: 1}}}]}
mocks:
  - {url: "http://x.test/orders", replies: [{status: 308, headers: {Location: "https://x.test/orders"}}]}
  - {url: "https://x.test/orders", replies: [{status: 307, headers: {Location: /v2}}]}
  - {url: "https://x.test/v2", replies: [{}]}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: succeeded}]
  calls: [{redirects: [{method: POST, body: {id: 1}, headers: {x-own: own}, times: 2}]}]
---
name: any other redirect fails the step, and says where the URL has moved
secrets: {URL: "http://x.test/hooks/T0KEN-of-a-hook"}
workflows:
  - {name: w, steps: [{id: a, http: {method: "${{ trigger.body }}", url: "https://x.test/orders", json: {id: 1}}}]}
  - {name: secret, steps: [{id: b, http: {url: "${{ secrets.URL }}", json: {}}}]}
mocks:
  - step: a
    replies:
      - {status: 307, headers: {Location: "https://y.test/orders?signed=1"}}
      - {status: 308, headers: {Location: "http://x.test/orders"}}
      - {status: 302, headers: {Location: "https://www.x.test/orders"}}
      - {status: 302, headers: {Location: /orders/}}
      - {status: 301, headers: {Location: /v2}}
  - {step: b, replies: [{status: 301, headers: {Location: "https://x.test/hooks/T0KEN-of-a-hook"}}]}
timeline:
  - {at: 0s, run: {workflow: w, input: POST}}
  - {at: 0s, run: {workflow: w, input: PATCH}}
  - {at: 0s, run: {workflow: w, input: POST}}
  - {at: 0s, run: {workflow: w, input: PUT}}
  - {at: 0s, run: {workflow: w, input: DELETE}}
  - {at: 0s, run: {workflow: secret}}
expect:
  runs:
    - {status: failed, reason: {contains: "got 307: its URL has moved to https://y.test/orders;"}}
    - {status: failed, reason: {contains: "moved to http://x.test/orders"}}
    - {status: failed, reason: {contains: "moved to https://www.x.test/orders"}}
    - {status: failed, reason: {contains: "moved to https://x.test/orders/"}}
    - {status: failed, reason: {contains: "moved to https://x.test/v2"}}
    - {status: failed, reason: {contains: "moved to another https address, which is not shown"}}
  calls: [{redirects: null, times: 6}]
---
name: once a GET has taken a request's place, only that GET is repeated, by retries, resumes and restarts
workflows:
  - name: w
    steps: [{id: a, http: {url: "https://x.test/orders", headers: {X-Own: own}, json: {id: 1}}}, {id: no, end: {status: failed}}]
    settings: {restart: true, on_task_failure: stop}
mocks:
  - {url: "https://x.test/orders", replies: [{status: 302, headers: {Location: /receipt}}]}
  - {url: "https://x.test/receipt", replies: [{status: 503}, {status: 404}, {}]}
timeline: [{at: 0s, run: {workflow: w}}, {at: 30s, resume: 1}]
expect:
  runs: [{steps: [{status: succeeded}, {}], times: 2}]
  calls:
    - {method: POST, redirects: [{method: GET, status: 503}]}
    - {method: GET, url: "https://x.test/receipt", body: null, headers: {x-own: own, content-type: null}, times: 3}
---
name: the GET that is repeated on another origin carries none of the step's headers
workflows: [{name: w, steps: [{id: a, http: {method: PUT, url: "https://user:password@x.test/orders", headers: {X-Own: own}, json: {}}}]}]
mocks: [{url: "https://y.test/", replies: [{status: 503}, {}]}, {step: a, replies: [{status: 303, headers: {Location: "https://y.test/receipt"}}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: succeeded}]
  calls: [{redirects: [&bare {method: GET, url: "https://y.test/receipt", headers: {x-own: null, authorization: null}}]}, *bare]
