name: a period starts at 5 seconds, doubles, and ends with an attempt exactly at its end
workflows: [{name: w, steps: [{id: pause, wait: {for: 1h}}, {id: a, http: {url: "https://x.test/a"}}], settings: {retry: 1m}}]
mocks: [{url: "https://x.test/a", replies: [{status: 503}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: failed, ended_at: 1h1m, steps: [{}, {attempts: 5, error: {transient: true}}]}]
  calls: [{at: 1h}, {at: {between: [1h4s, 1h6s]}}, {at: {between: [1h12s, 1h18s]}}, {at: {between: [1h28s, 1h42s]}}, {at: 1h1m}]
---
name: the period counts from the first failure, not from the first attempt's start
workflows: [{name: w, steps: [{id: a, retry: 3s, http: {url: "https://x.test/a"}}]}]
mocks: [{url: "https://x.test/a", replies: [{status: 500, takes: 20s}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: failed, ended_at: 43s}]
  calls: [{at: 0s}, {at: 23s}]
---
name: count and interval are exact, and a step's own retry comes before the workflow's
workflows:
  - name: w
    steps:
      - {id: a, http: {url: "https://x.test/a"}}
      - {id: b, retry: never, http: {url: "https://x.test/a"}}
      - {id: c, retry: {count: 1}, http: {url: "https://x.test/a"}}
    settings: {retry: {count: 2, interval: 10m}}
mocks: [{url: "https://x.test/a", replies: [{status: 500}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  calls: [{step: a, at: 0s}, {step: a, at: 10m}, {step: a, at: 20m}, {step: b, at: 20m}, {step: c, at: 20m}, {step: c, at: 21m}]
---
name: only 429, 5xx and no connection are retried
workflows:
  - name: w
    steps: [{id: a, retry: {count: 9}, http: {url: "https://x.test/a", json: {}}}]
mocks: [{url: "https://x.test/a", replies: [{status: 429}, {status: 500}, {status: 599}, {error: no_connection}, {status: 408}, {status: 200}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: failed, steps: [{attempts: 5, error: {status: 408, transient: false}, failures: [{status: 429}, {}, {}, {code: no_connection}]}]}]
---
name: a POST or PATCH that got no answer is retried only if it is idempotent, and other methods always
workflows:
  - name: w
    steps:
      - {id: post, http: {url: "https://x.test/drop", json: {}}}
      - {id: patch, http: {method: PATCH, url: "https://x.test/slow", json: {}}}
      - {id: safe, http: {url: "https://x.test/drop", json: {}, idempotent: true}}
      - {id: put, http: {method: PUT, url: "https://x.test/slow", json: {}}}
      - {id: get, http: {url: "https://x.test/drop"}}
    settings: {retry: {count: 1}}
mocks:
  - {url: "https://x.test/drop", replies: [{error: dropped}]}
  - {url: "https://x.test/slow", replies: [{takes: 1h}]}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{steps: [{attempts: 1, error: {transient: false, message: {contains: idempotent}}}, {attempts: 1}, {attempts: 2}, {attempts: 2}, {attempts: 2}]}]
---
name: Retry-After in seconds, with a fraction or as a date sets the delay, without jitter
workflows: [{name: w, steps: [{id: a, http: {url: "https://x.test/a"}}]}]
mocks:
  - url: https://x.test/a
    replies:
      - {status: 503, headers: {Retry-After: "7"}}
      - {status: 503, headers: {Retry-After: "90.5"}}
      - {status: 429, headers: {Retry-After: "Fri, 01 Jan 2027 02:00:00 GMT"}, takes: 10s}
      - {status: 200}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: succeeded, reason: null, steps: [{attempts: 4, error: null}]}]
  calls: [{at: 0s}, {at: 7s}, {at: 97.5s}, {at: 2h}]
---
name: a Retry-After that is past, negative or shorter than the backoff leaves the backoff
workflows: [{name: w, steps: [{id: a, http: {url: "https://x.test/a"}}]}]
mocks:
  - url: https://x.test/a
    replies:
      - {status: 503, headers: {Retry-After: "Thu, 31 Dec 2026 00:00:00 GMT"}}
      - {status: 503, headers: {Retry-After: "-5"}}
      - {status: 503, headers: {Retry-After: "1"}}
      - {status: 200}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  calls: [{at: 0s}, {at: {between: [4s, 6s]}}, {at: {between: [12s, 18s]}}, {at: {between: [28s, 42s]}}]
---
name: a Retry-After past the end of the period fails the step now, and one at its end does not
workflows:
  - name: w
    steps:
      - {id: nines, http: {url: "https://x.test/nines"}}
      - {id: past, retry: 15m, http: {url: "https://x.test/901"}}
      - {id: counted, retry: {count: 1}, http: {url: "https://x.test/10801"}}
      - {id: at_end, retry: 15m, http: {url: "https://x.test/900"}}
      - {id: counted_at_end, retry: {count: 1}, http: {url: "https://x.test/10800"}}
mocks:
  - {url: "https://x.test/nines", replies: [{status: 503, headers: {Retry-After: "99999999999999999999"}}]}
  - {url: "https://x.test/901", replies: [{status: 503, headers: {Retry-After: "901"}}]}
  - {url: "https://x.test/10801", replies: [{status: 503, headers: {Retry-After: "10801"}}]}
  - {url: "https://x.test/900", replies: [{status: 503, headers: {Retry-After: "900"}}, {status: 200}]}
  - {url: "https://x.test/10800", replies: [{status: 503, headers: {Retry-After: "10800"}}, {status: 200}]}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs:
    - steps:
        - {status: failed, attempts: 1, ended_at: 0s}
        - {status: failed, attempts: 1, ended_at: 0s}
        - {status: failed, attempts: 1, ended_at: 0s}
        - {status: succeeded, ended_at: 15m}
        - {status: succeeded, ended_at: 195m}
---
name: a suspended run says which step failed and when it is tried again, in the workflow's zone
start: 2027-03-01T09:00:00Z
until: 90s
workflows:
  - {name: w, timezone: Europe/Berlin, steps: [{id: charge, retry: {}, http: {url: "https://x.test/a"}}, {id: b, set: 1}]}
mocks: [{url: "https://x.test/a", replies: [{status: 503}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs:
    - status: suspended
      reason: Step charge got 503; attempt 3 is due Mon 1 Mar 10:02 CET
      wake_at: 2m
      steps: [{status: suspended, attempts: 2, input: {url: "https://x.test/a"}, error: {code: http_status, status: 503, transient: true}}, {status: pending}]
---
name: each item and each branch has a retry of its own, and holds up no other
workflows:
  - name: w
    steps:
      - id: each
        loop:
          over: [a, b]
          concurrency: 2
          steps:
            - id: both
              parallel:
                branches:
                  - steps: [{id: send, retry: {count: 2, interval: 10m}, http: {url: "https://x.test/${{ item }}"}}]
                  - steps: [{id: pause, wait: {for: 15m}}, {id: ping, http: {url: "https://x.test/ping"}}]
mocks:
  - {url: "https://x.test/a", replies: [{status: 500}, {status: 500}, {status: 200}]}
  - {url: "https://x.test/b", replies: [{status: 500, takes: 1s}, {status: 200}]}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: succeeded, ended_at: 20m}]
  calls:
    - {at: 0s, index: [0]}
    - {at: 0s, index: [1]}
    - {at: 10m, index: [0]}
    - {at: 10m1s, index: [1]}
    - {at: 15m, step: ping}
    - {at: 15m, step: ping}
    - {at: 20m, index: [0]}
---
name: a retry and a wait come on time while another branch's attempt is in flight
workflows:
  - name: w
    steps:
      - id: all
        parallel:
          branches:
            - steps: [{id: slow, timeout: 5m, http: {url: "https://x.test/slow"}}]
            - steps: [{id: flaky, retry: {}, http: {url: "https://x.test/flaky"}}]
            - steps: [{id: pause, wait: {for: 10s}}, {id: paid, wait: {event: paid}}, {id: ship, http: {url: "https://x.test/ship"}}]
mocks:
  - {url: "https://x.test/slow", replies: [{takes: 2m}]}
  - {url: "https://x.test/flaky", replies: [{status: 500}, {status: 200}]}
timeline: [{at: 0s, run: {workflow: w}}, {at: 77s, event: {name: paid}}]
expect:
  runs: [{status: succeeded, ended_at: 2m}]
  calls: [{step: slow}, {step: flaky}, {step: flaky, at: 1m}, {step: ship, at: 77s}]
