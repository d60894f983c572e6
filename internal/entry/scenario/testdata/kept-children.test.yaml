name: a resumed parent does not repeat a child that succeeded meanwhile, though the child is past its retention
workflows:
  - name: child
    steps: [{id: charge, http: {url: "https://x.test/charge"}}, {id: ship, http: {url: "https://x.test/ship"}}, {id: done, set: shipped}]
    settings: {retention: 1h}
  - {name: parent, steps: [{id: order, call: {workflow: child}}]}
mocks:
  - {step: ship, replies: [{status: 400}, {status: 200}]}
timeline:
  - {at: 0s, run: {workflow: parent}}
  - {at: 1m, resume: 2}
  - {at: 2d, resume: 1}
expect:
  runs: [{status: succeeded, steps: [{output: shipped}]}]
  calls: [{step: charge}, {step: ship}, {step: ship}]
