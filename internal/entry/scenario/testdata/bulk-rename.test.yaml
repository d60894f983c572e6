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
