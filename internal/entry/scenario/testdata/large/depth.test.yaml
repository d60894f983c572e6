name: awaited calls fail at depth 16, and the failure reaches the first run
workflows: [{name: w, steps: [{id: again, call: {workflow: w}}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: failed, reason: {contains: depth 16}}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {status: failed, reason: {contains: depth 16}}]
---
name: a chain of record changes fails at depth 16, even with waits of under an hour
workflows:
  - name: w
    trigger: {record: {type: counter}}
    steps: [{id: pause, wait: {for: 59m}}, {id: bump, record: {key: counter/1, set: {n: "${{ trigger.record.n + 1 }}"}}}]
    settings: {restart: true}
timeline: [{at: 0s, record: {key: counter/1, set: {n: 0}}}]
expect:
  runs: [{}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {status: succeeded}, {status: failed, reason: {contains: depth 16}}]
---
name: a wait of an hour resets the depth, so a workflow can renew itself
workflows:
  - name: w
    steps:
      - {id: pause, wait: {for: 1h}}
      - {id: last, if: trigger.body == 40, http: {url: "https://x.test/last"}}
      - {id: again, if: trigger.body < 40, call: {workflow: w, wait: false, input: "${{ trigger.body + 1 }}"}}
timeline: [{at: 0s, run: {workflow: w, input: 1}}]
expect:
  calls: [{at: 40h}]
