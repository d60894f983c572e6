name: a renamed step is not done again, by id or in bulk, and a count leaves out the runs that cannot move
workflows:
  - name: w
    steps:
      - {id: charge, http: {method: POST, url: "https://x.test/pay"}}
      - {id: note, http: {method: POST, url: "https://x.test/note"}}
      - {id: ship, http: {method: POST, url: "https://x.test/old"}}
mocks: [{url: "https://x.test/old", replies: [{status: 404}]}]
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 0s, run: {workflow: w}}
  - at: 1h
    apply:
      name: w
      steps:
        - {id: take_payment, http: {method: POST, url: "https://x.test/pay"}}
        - {id: ship, http: {method: POST, url: "https://x.test/new"}}
  - {at: 2h, resume: 1, version: current, rename: {charge: take_payment}, refused: note}
  - {at: 2h, resume: 1, version: current, rename: &rename {charge: take_payment, note: null}}
  - {at: 3h, bulk: {action: resume, rename: *rename}, refused: current}
  - {at: 3h, bulk: {action: resume, version: current}}
  - {at: 4h, bulk: {action: resume, version: current, rename: *rename}}
expect:
  runs: [{status: succeeded, version: 2}, {status: succeeded, version: 2}]
  calls: [{}, {}, {}, {}, {}, {}, {at: 2h, step: ship}, {at: 4h, step: ship}]
  timeline: [{}, {}, {}, {}, {}, {}, {job: {matched: 0, left_out: 1}}, {job: {matched: 1, done: 1}}]
---
name: a step keeps its key and body through two renames and a restart
workflows:
  - name: w
    steps:
      - {id: charge, http: {url: "https://x.test/pay", json: {u: "${{ uuid() }}", t: "${{ now() }}"}}}
mocks: [{url: "https://x.test/pay", replies: [{error: dropped, times: 3}, {status: 200}]}]
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 1h, apply: {name: w, steps: [{id: take, http: {url: "https://x.test/pay", json: {u: "${{ uuid() }}", t: "${{ now() }}"}}}]}}
  - {at: 1h, resume: 1, version: current, rename: {charge: take}}
  - {at: 2h, apply: {name: w, settings: {restart: 1}, steps: [{id: pay, http: {url: "https://x.test/pay", json: {u: "${{ uuid() }}", t: "${{ now() }}"}}}]}}
  - {at: 2h, resume: 1, version: current, refused: take}
  - {at: 2h, resume: 1, version: current, rename: {take: pay}}
expect: {calls: [{times: 4, headers: {idempotency-key: {same: k}}, body: {same: b}}]}
---
name: a move is refused where a task that succeeded has become a container
workflows:
  - name: w
    steps:
      - {id: charge, http: {method: POST, url: "https://x.test/pay"}}
      - {id: ship, http: {method: POST, url: "https://x.test/old"}}
mocks: [{url: "https://x.test/old", replies: [{status: 404}]}]
timeline:
  - {at: 0s, run: {workflow: w}}
  - at: 1h
    apply:
      name: w
      steps:
        - id: charge
          branch:
            - {if: 'trigger.body.method == "invoice"', steps: [{id: invoice, set: 1}]}
            - {steps: [{id: card, http: {method: POST, url: "https://x.test/pay"}}]}
        - {id: ship, http: {method: POST, url: "https://x.test/new"}}
  - {at: 2h, resume: 1, version: current, refused: charge}
---
name: a move is refused where a task that succeeded has become a wait
workflows:
  - {name: w, steps: [{id: approval, http: {method: POST, url: "https://x.test/ask"}}, {id: pay, http: {method: POST, url: "https://x.test/old"}}]}
mocks: [{url: "https://x.test/old", replies: [{status: 404}]}]
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 1h, apply: {name: w, steps: [{id: approval, wait: {event: ok, key: "1"}}, {id: pay, http: {method: POST, url: "https://x.test/new"}}]}}
  - {at: 2h, resume: 1, version: current, refused: approval}
---
name: a move is refused where a call whose child has acted names another workflow
workflows:
  - {name: charge, steps: [{id: pay, http: {method: POST, url: "https://x.test/pay"}}, {id: n, http: {url: "https://x.test/n"}}]}
  - {name: charge-v2, steps: [{id: take, http: {method: POST, url: "https://x.test/pay"}}]}
  - {name: w, steps: [{id: c, call: {workflow: charge}}]}
mocks: [{url: "https://x.test/n", replies: [{status: 404}]}]
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 1h, apply: {name: w, steps: [{id: c, call: {workflow: charge-v2}}]}}
  - {at: 2h, resume: 1, version: current, refused: true}
---
name: a race keeps its winner when a move reorders its branches
workflows:
  - name: w
    steps:
      - id: race
        parallel:
          first: true
          branches:
            - &card {steps: [{id: by_card, wait: {event: card, key: "1"}}, {id: charge, http: {method: POST, url: "https://x.test/pay"}}]}
            - &late {steps: [{id: late, wait: {for: 1d}}, {id: debit, http: {method: POST, url: "https://x.test/debit"}}]}
      - {id: ship, http: {method: POST, url: "https://x.test/old"}}
mocks: [{url: "https://x.test/old", replies: [{status: 404}]}]
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 1m, event: {name: card, key: "1"}}
  - at: 1h
    apply:
      name: w
      steps:
        - {id: race, parallel: {first: true, branches: [*late, *card]}}
        - {id: ship, http: {method: POST, url: "https://x.test/new"}}
  - {at: 2h, resume: 1, version: current}
expect: {calls: [{step: charge}, {step: ship}, {step: ship}]}
