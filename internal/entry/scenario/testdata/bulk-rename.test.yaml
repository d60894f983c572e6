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
