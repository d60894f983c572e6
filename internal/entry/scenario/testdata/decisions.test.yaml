name: a step that failed in a branch that lost is not tried again, and what the branch did can still be read
workflows:
  - name: w
    settings: {restart: 2}
    steps:
      - id: race
        parallel:
          first: true
          branches:
            - steps: [{id: card, http: {method: POST, url: "https://x.test/card"}}]
            - steps:
                - {id: ask, http: {method: POST, url: "https://x.test/ask"}}
                - {id: each, loop: {over: [1, 2], steps: [{id: yes, wait: {event: approved}}, {id: pay, http: {method: POST, url: "https://x.test/pay"}}]}}
            - steps: [{id: late, wait: {for: 1h}}, {id: debit, http: {method: POST, url: "https://x.test/debit"}}]
      - {id: close, http: {url: "https://x.test/close", json: ["${{ steps.ask.output.body.ticket }}", "${{ steps.card.status }}"]}}
mocks:
  - {step: card, replies: [{status: 402}, {}]}
  - {step: ask, replies: [{json: {ticket: 7}}]}
  - {step: close, replies: [{status: 404}, {status: 404}, {}]}
timeline: [{at: 0s, run: {workflow: w}}, {at: 1h30s, event: {name: approved}}]
expect:
  runs: [{status: failed, times: 2}, {status: succeeded}]
  calls:
    - {step: card}
    - &ask {step: ask, headers: {idempotency-key: {same: ask}}}
    - &debit {step: debit, headers: {idempotency-key: {same: debit}}}
    - &close {step: close, body: [7, failed]}
    - *ask
    - *debit
    - *close
    - *ask
    - *debit
    - *close
---
name: a race fails in a restart if its winner does, and no branch that lost takes its place
workflows:
  - name: w
    settings: {restart: 1}
    steps:
      - id: race
        parallel:
          first: true
          branches:
            - steps: [{id: card, http: {method: POST, url: "https://x.test/card"}}]
            - steps: [{id: late, wait: {for: 1h}}, {id: debit, http: {method: POST, url: "https://x.test/debit"}}]
      - {id: no, end: {status: failed}}
mocks: [{step: card, replies: [{}, {status: 422}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect: {runs: [{status: failed}, {status: failed, ended_at: 1m}], calls: [{step: card, times: 2}]}
---
name: the gate that shut a race has its turn in a restart before the winner wins again
workflows:
  - {name: check, steps: [{id: ask, http: {url: "https://x.test/fraud"}}]}
  - name: w
    settings: {restart: 1}
    steps:
      - id: race
        parallel:
          first: true
          branches:
            - steps:
                - {id: fraud, call: {workflow: check}}
                - {id: stop, if: steps.fraud.output.body.fraud, end: {status: cancelled}}
                - {id: go, wait: {event: go}}
            - steps: [{id: timer, wait: {for: 1h}}]
      - {id: pay, http: {method: POST, url: "https://x.test/pay"}}
mocks: [{url: "https://x.test/fraud", replies: [{status: 404}, {json: {fraud: true}, takes: 1s}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect: {calls: [{step: ask, times: 2}], runs: [{status: failed}, {status: failed}, {status: cancelled}, {status: succeeded}]}
---
name: a race keeps its winner through a restart that did not reach it, and a move that reorders its branches
workflows:
  - name: w
    settings: {restart: 1, on_task_failure: stop}
    steps:
      - &look {id: look, http: {url: "https://x.test/look"}}
      - id: race
        parallel:
          first: true
          branches:
            - &yes {steps: [{id: yes, wait: {event: approved}}, {id: pay, http: {method: POST, url: "https://x.test/pay"}}]}
            - &late {steps: [{id: late, wait: {for: 1h}}, {id: refund, http: {method: POST, url: "https://x.test/refund"}}]}
      - {id: no, end: {status: failed}}
mocks: [{step: look, replies: [{}, {status: 404}, {}]}]
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 2h, event: {name: approved}}
  - {at: 2h, apply: {name: w, steps: [*look, {id: race, parallel: {first: true, branches: [*late, *yes]}}]}}
  - {at: 3h, resume: 2, version: current}
expect: {calls: [{step: look}, &refund {step: refund, headers: {idempotency-key: {same: k}}}, {step: look, times: 2}, *refund]}
---
name: a child's callback times out again in a restart if its parent has acted on that, whatever its logs
workflows:
  - {name: asks, settings: {logs: never}, steps: [{id: ok, wait: {callback: ok, timeout: 1h, on_timeout: continue}}]}
  - name: w
    settings: {restart: 1}
    steps:
      - {id: pause, wait: {for: 1h}}
      - {id: c, call: {workflow: asks}}
      - {id: refund, if: steps.c.output.timed_out, http: {method: POST, url: "https://x.test/refund"}}
      - {id: no, end: {status: failed}}
timeline: [{at: 0s, run: {workflow: w}}, {at: 3h30m, callback: {run: 2, name: ok}, refused: true}]
expect: {calls: [{step: refund, at: 2h}, {step: refund, at: 3h1m}]}
---
name: an optional wait whose timeout was handled times out again in a restart
workflows:
  - name: w
    settings: {restart: 1}
    steps:
      - {id: pause, wait: {for: 1h}}
      - {id: ok, optional: true, wait: {callback: ok, timeout: 1h}}
      - {id: pay, if: 'steps.ok.status == "succeeded"', http: {method: POST, url: "https://x.test/pay"}}
      - {id: refund, if: 'steps.ok.status == "failed"', http: {method: POST, url: "https://x.test/refund"}}
      - {id: no, end: {status: failed}}
timeline: [{at: 0s, run: {workflow: w}}, {at: 2h30m, callback: {run: 1, name: ok}, refused: expired}]
expect: {calls: [{step: refund, times: 2}]}
---
name: a restart waits again if nothing was done about the timeout
workflows:
  - name: w
    settings: {restart: 1}
    steps:
      - {id: ask, http: {method: POST, url: "https://x.test/ask"}}
      - {id: ok, wait: {event: approved, timeout: 1h, on_timeout: continue}}
      - {id: no, if: steps.ok.output.timed_out, end: {status: failed}}
timeline: [{at: 0s, run: {workflow: w}}, {at: 90m, event: {name: approved}}]
expect: {runs: [{status: failed}, {status: succeeded, ended_at: 90m}]}
---
name: an event that lost its race cannot turn the decision in a restart
workflows:
  - name: w
    settings: {restart: 1}
    steps:
      - id: race
        parallel:
          first: true
          branches:
            - steps: [{id: no, wait: {event: rejected, key: "1"}}]
            - steps: [{id: yes, wait: {event: approved, key: "1"}}]
      - {id: pay, if: steps.race.output.winner == 1, http: {method: POST, url: "https://x.test/pay"}}
      - {id: refund, if: steps.race.output.winner == 0, http: {method: POST, url: "https://x.test/refund"}}
      - {id: ship, http: {method: POST, url: "https://x.test/ship"}}
mocks: [{url: "https://x.test/ship", replies: [{status: 404}, {status: 200}]}]
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 1h, event: {name: approved, key: "1"}}
  - {at: 1h30s, event: {name: rejected, key: "1"}}
expect: {calls: [{step: pay}, {step: ship}, {step: pay}, {step: ship}]}
---
name: an event that came after a timer had won cannot turn the decision in a restart
workflows:
  - name: w
    settings: {restart: 1}
    steps:
      - id: race
        parallel:
          first: true
          branches:
            - steps: [{id: yes, wait: {event: approved, key: "1"}}]
            - steps: [{id: late, wait: {for: 1h}}]
      - {id: pay, if: steps.race.output.winner == 0, http: {method: POST, url: "https://x.test/pay"}}
      - {id: refund, if: steps.race.output.winner == 1, http: {method: POST, url: "https://x.test/refund"}}
      - {id: ship, http: {method: POST, url: "https://x.test/ship"}}
mocks: [{url: "https://x.test/ship", replies: [{status: 404}, {status: 200}]}]
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 1h30s, event: {name: approved, key: "1"}}
expect: {calls: [{step: refund}, {step: ship}, {step: refund}, {step: ship}]}
---
name: a wait that timed out and went on does the same in a restart
workflows:
  - name: w
    settings: {restart: 1}
    steps:
      - {id: ok, wait: {event: approved, key: "1", timeout: 1h, on_timeout: continue}}
      - {id: pay, if: "!steps.ok.output.timed_out", http: {method: POST, url: "https://x.test/pay"}}
      - {id: refund, if: steps.ok.output.timed_out, http: {method: POST, url: "https://x.test/refund"}}
      - {id: ship, http: {method: POST, url: "https://x.test/ship"}}
mocks: [{url: "https://x.test/ship", replies: [{status: 404}, {status: 200}]}]
timeline: [{at: 0s, run: {workflow: w}}, {at: 90m, event: {name: approved, key: "1"}}]
expect: {calls: [{step: refund}, {step: ship}, {step: refund}, {step: ship}]}
