name: a read with a default, or in an if that looks at a status or an error, is not relying
workflows:
  - name: w
    steps:
      - {id: a, http: {url: "https://x.test/bad"}}
      - {id: default, set: '${{ steps.a.output.body.name ?? "nobody" }}'}
      - {id: by_status, if: 'steps.a.status == "failed" or steps.a.output.body.empty', set: "${{ steps.a.error.status }}"}
      - {id: by_error, if: steps.a.error.body.why == "closed" and steps.a.output == null, set: "${{ steps.a.error.code }}"}
      - {id: plain_if, if: steps.a.output.status != 200, set: 1}
      - {id: chained, set: "${{ steps.plain_if.output }}"}
mocks: [{url: "https://x.test/bad", replies: [{status: 400, json: {why: closed}}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs:
    - status: failed
      reason: Step a got 400
      steps: [{}, {output: nobody}, {output: 400}, {output: http_status}, {status: skipped}, {status: skipped}]
---
name: a step skipped by its own if has a null output and satisfies needs
workflows:
  - name: w
    steps:
      - {id: a, if: "false", set: 1}
      - {id: b, needs: [a], set: {was: "${{ steps.a.output }}", status: "${{ steps.a.status }}"}}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: succeeded, steps: [{status: skipped}, {status: succeeded, output: {was: null, status: skipped}}]}]
---
name: with continue the other items run, and the loop and the run fail
workflows:
  - name: w
    steps:
      - id: each
        loop:
          over: [a, bad, c]
          steps:
            - {id: get, http: {url: "https://x.test/${{ item }}"}}
            - {id: use, http: {url: "https://x.test/use/${{ steps.get.output.status }}"}}
      - {id: reads, set: "${{ steps.each.output }}"}
      - {id: other, set: 1}
mocks: [{url: "https://x.test/bad", replies: [{status: 400}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs:
    - status: failed
      steps:
        - status: failed
          steps: [{status: succeeded}, {status: succeeded}, {status: failed}, {status: skipped}, {status: succeeded}, {status: succeeded}]
        - {status: skipped}
        - {status: succeeded}
---
name: an item that relies on a failed previous one is skipped, and so are all after it
workflows:
  - name: w
    steps:
      - id: each
        loop:
          over: [a, bad, c, d]
          steps: [{id: get, http: {url: "https://x.test/${{ item }}", json: "${{ previous }}"}}]
mocks: [{url: "https://x.test/bad", replies: [{status: 400}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: failed, steps: [{steps: [{status: succeeded}, {status: failed}, {status: skipped}, {status: skipped}]}]}]
---
name: with continue the other branches run, and what succeeded in a failed container can be read
workflows:
  - name: w
    steps:
      - id: both
        parallel:
          branches:
            - steps: [{id: a, http: {url: "https://x.test/bad"}}, {id: after_a, set: 1}]
            - steps: [{id: pause, wait: {for: 1h}}, {id: b, set: fine}]
      - {id: reads_b, set: "${{ steps.b.output }}"}
      - {id: reads_a, set: "${{ steps.a.output }}"}
      - {id: needs_both, needs: [both], set: 1}
mocks: [{url: "https://x.test/bad", replies: [{status: 400}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs:
    - status: failed
      ended_at: 1h
      steps:
        - {status: failed, steps: [{status: failed}, {status: succeeded}, {status: succeeded}, {status: succeeded}]}
        - {output: fine}
        - {status: skipped}
        - {status: skipped}
---
name: a container that relies on a failure is skipped, and so is what reads a step inside it
workflows:
  - name: w
    steps:
      - {id: a, http: {url: "https://x.test/bad"}}
      - {id: each, loop: {over: "${{ steps.a.output.body }}", steps: [{id: b, set: 1}]}}
      - {id: choose, branch: [{if: steps.a.output.body.vip, steps: [{id: vip, set: 1}]}, {steps: [{id: plain, set: 1}]}]}
      - {id: reads, set: "${{ steps.plain.output }}"}
mocks: [{url: "https://x.test/bad", replies: [{status: 400}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: failed, steps: [{}, {status: skipped}, {status: skipped, steps: [{status: skipped}, {status: skipped}]}, {status: skipped}]}]
---
name: what relies on a container is skipped if a failure before it made steps inside it skip
workflows:
  - name: w
    steps:
      - {id: token, http: {url: "https://x.test/bad"}}
      - {id: each, loop: {over: [1, 2], steps: [{id: fetch, http: {url: "https://x.test/${{ steps.token.output.body.id }}"}}]}}
      - {id: load, http: {url: "https://x.test/load", json: "${{ steps.each.output }}"}}
      - {id: done, needs: [each], http: {url: "https://x.test/done"}}
mocks: [{url: "https://x.test/bad", replies: [{status: 400}, {json: {id: 7}}]}]
timeline: [{at: 0s, run: {workflow: w}}, {at: 1h, resume: 1}]
expect:
  runs: [{status: succeeded}]
  calls: [{step: token}, {step: token, at: 1h}, {step: fetch}, {step: fetch}, {step: load, body: [{status: 200}, {status: 200}]}, {step: done}]
---
name: a branch that is skipped because of a failure does not win a race
workflows:
  - name: w
    steps:
      - {id: ask, http: {url: "https://x.test/bad"}}
      - id: race
        parallel:
          first: true
          branches:
            - steps: [{id: approved, http: {url: "https://x.test/approved/${{ steps.ask.output.body.id }}"}}]
            - steps: [{id: late, wait: {for: 1d}}]
      - {id: pay, if: steps.race.output.winner == 0, http: {url: "https://x.test/pay"}}
      - {id: no_way, parallel: {first: true, branches: [{steps: [{id: a, needs: [ask], set: 1}]}]}}
      - {id: winner, set: "${{ steps.no_way.output.winner }}"}
mocks: [{url: "https://x.test/bad", replies: [{status: 400}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: failed, steps: [{}, {output: {winner: 1}}, {status: skipped}, {status: skipped}, {status: skipped}]}]
  calls: [{step: ask}]
---
name: with stop attempts in flight finish, parked branches are cancelled, and nothing else starts
workflows:
  - {name: child, steps: [{id: pause, wait: {for: 1d}}]}
  - name: w
    steps:
      - id: all
        parallel:
          branches:
            - steps: [{id: slow, http: {url: "https://x.test/slow"}}, {id: never, http: {url: "https://x.test/never"}}]
            - steps: [{id: flaky, retry: {}, http: {url: "https://x.test/flaky"}}]
            - steps: [{id: c, call: {workflow: child}}]
            - steps: [{id: bad, http: {url: "https://x.test/bad"}}]
      - {id: handler, if: 'steps.bad.status == "failed"', set: 1}
    settings: {on_task_failure: stop}
mocks:
  - {url: "https://x.test/slow", replies: [{takes: 20s}]}
  - {url: "https://x.test/flaky", replies: [{status: 500}]}
  - {url: "https://x.test/bad", replies: [{status: 400, takes: 5s}]}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs:
    - status: failed
      reason: Step bad got 400
      ended_at: 20s
      steps:
        - {status: failed, steps: [{status: succeeded}, {status: skipped}, {status: cancelled}, {status: cancelled}, {status: failed}]}
        - {status: skipped}
    - {status: cancelled, ended_at: 5s}
  calls: [{step: slow, status: 200}, {step: flaky}, {step: bad}]
---
name: with stop an attempt in flight that fails is not retried, and no further item starts
workflows:
  - name: w
    steps: [{id: each, loop: {over: [bad, flaky, c], concurrency: 2, steps: [{id: a, http: {url: "https://x.test/${{ item }}"}}]}}]
    settings: {on_task_failure: stop}
mocks:
  - {url: "https://x.test/bad", replies: [{status: 400}]}
  - {url: "https://x.test/flaky", replies: [{status: 500, takes: 5s}]}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: failed, ended_at: 5s, reason: Step a got 400, steps: [{status: failed}]}]
  calls: [{index: [0]}, {index: [1]}]
---
name: when one of two parallel waits fails under stop, the other's callback is gone
workflows:
  - name: w
    steps:
      - id: both
        parallel:
          branches:
            - steps: [{id: signed, wait: {record: deal/1, when: record.signed}}]
            - steps: [{id: ok, wait: {callback: ok}}]
    settings: {on_task_failure: stop}
timeline:
  - {at: 0s, record: {key: deal/1, set: {signed: false}}}
  - {at: 0s, run: {workflow: w}}
  - {at: 1h, record: {key: deal/1, delete: true}}
  - {at: 2h, callback: {run: 1, name: ok}, refused: nothing waits}
expect:
  runs: [{status: failed, ended_at: 1h, steps: [{steps: [{status: failed}, {status: cancelled}]}]}]
---
name: an optional step is not retried unless it says so, and neither stops nor fails the run
workflows:
  - name: w
    steps:
      - {id: once, optional: true, http: {url: "https://x.test/down"}}
      - {id: twice, optional: true, retry: {count: 1}, http: {url: "https://x.test/down"}}
      - {id: reads, set: "${{ steps.once.output.body }}"}
      - {id: each, loop: {over: [1, 2], steps: [{id: inner, optional: true, http: {url: "https://x.test/down"}}]}}
      - {id: last, set: 1}
    settings: {on_task_failure: stop, notify: {on_failure: [{email: ops@example.com}]}}
mocks: [{url: "https://x.test/down", replies: [{status: 503}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs:
    - status: succeeded
      reason: null
      steps: [{status: failed, attempts: 1}, {status: failed, attempts: 2}, {status: skipped}, {status: succeeded}, {status: succeeded}]
  notifications: []
---
name: an optional container keeps a stop to itself, and what relies on its unreached steps is skipped
workflows:
  - name: w
    steps:
      - id: outer
        parallel:
          branches:
            - steps:
                - id: extra
                  optional: true
                  parallel:
                    branches:
                      - steps: [{id: bad, http: {url: "https://x.test/bad"}}, {id: unreached, set: 1}]
                      - steps: [{id: inner_wait, wait: {for: 1d}}]
            - steps: [{id: outer_wait, wait: {for: 1h}}]
      - {id: reads, set: "is ${{ steps.unreached.output }}"}
      - {id: needs_wait, needs: [inner_wait], set: 1}
      - {id: last, set: 1}
    settings: {on_task_failure: stop}
mocks: [{url: "https://x.test/bad", replies: [{status: 400}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs:
    - status: succeeded
      ended_at: 1h
      steps:
        - {status: succeeded, steps: [{status: failed, steps: [{status: failed}, {status: skipped}, {status: cancelled}]}, {status: succeeded}]}
        - {status: skipped}
        - {status: skipped}
        - {status: succeeded}
---
name: an optional wait that times out, or an optional call that fails, does not end the run
workflows:
  - {name: child, steps: [{id: no, end: {status: failed}}]}
  - name: w
    steps:
      - {id: paid, optional: true, wait: {event: paid, timeout: 1h}}
      - {id: c, optional: true, call: {workflow: child}}
      - {id: last, set: 1}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: succeeded, steps: [{status: failed}, {status: failed}, {status: succeeded}]}, {status: failed}]
---
name: end without a status keeps an earlier failure, and with one overrules it
workflows:
  - name: w
    steps:
      - {id: a, http: {url: "https://x.test/bad"}}
      - {id: handled, if: trigger.body, end: {status: succeeded}}
      - {id: plain, end: {}}
mocks: [{url: "https://x.test/bad", replies: [{status: 400}]}]
timeline: [{at: 0s, run: {workflow: w, input: true}}, {at: 0s, run: {workflow: w, input: false}}]
expect:
  runs: [{status: succeeded}, {status: failed, reason: Step a got 400}]
