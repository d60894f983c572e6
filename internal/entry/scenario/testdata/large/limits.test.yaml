name: a loop takes 10,000 items and no more, and shows the first 100
workflows:
  - name: w
    steps:
      - {id: each, loop: {over: "${{ 1..trigger.body }}", steps: [{id: a, set: "${{ item }}"}]}}
      - {id: total, set: "${{ sum(steps.each.output) }}"}
timeline: [{at: 0s, run: {workflow: w, input: 10000}}, {at: 0s, run: {workflow: w, input: 10001}}]
expect:
  runs:
    - {status: succeeded, steps: [{items: 10000, links: {steps: {contains: from=100}}}, {output: 50005000}]}
    - {status: failed, reason: {contains: "10,000"}, steps: [{status: failed, steps: null}, {status: skipped}]}
---
name: a run fails at 100,000 steps
workflows:
  - name: w
    steps:
      - {id: rows, loop: {over: "${{ 1..11 }}", steps: [{id: cells, loop: {over: "${{ 1..10000 }}", steps: [{id: a, if: "false", set: 1}]}}]}}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: failed, reason: {contains: "100,000 steps"}}]
---
name: a run has at most 100 branches open at once
workflows:
  - name: w
    steps:
      - id: rows
        loop:
          over: ${{ 1..trigger.body }}
          concurrency: 11
          steps: [{id: cells, loop: {over: "${{ 1..10 }}", concurrency: 10, steps: [{id: pause, wait: {for: 1h}}]}}]
timeline: [{at: 0s, run: {workflow: w, input: 10}}, {at: 0s, run: {workflow: w, input: 11}}]
expect:
  runs: [{status: succeeded, ended_at: 1h}, {status: failed, reason: {contains: limit of 100}}]
---
name: a value or request past 4 MB or 100 levels, or a record past 256 KB, fails its step without retry
workflows:
  - name: w
    steps:
      - {id: half, set: '${{ repeat("x", 2200000) }}'}
      - {id: value, set: ["${{ steps.half.output }}", "${{ steps.half.output }}"]}
      - {id: request, http: {url: "https://x.test/a", text: "${{ steps.half.output }}${{ steps.half.output }}"}}
      - {id: event, signal: {name: big, data: ["${{ steps.half.output }}", "${{ steps.half.output }}"]}}
      - {id: deep, set: '${{ fromJSON(repeat("[", 101) + repeat("]", 101)) }}'}
      - {id: too_big, record: {key: deal/1, set: {note: '${{ repeat("x", 262144) }}'}}}
      - {id: stored, record: {key: deal/1}}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs:
    - ended_at: 0s
      steps:
        - {status: succeeded, output: null, links: {output: {contains: /steps/half/output}}}
        - &large {status: failed, error: {transient: false, message: {contains: 4 MB}}}
        - *large
        - *large
        - {status: failed, error: {message: {contains: "100"}}}
        - {status: failed, error: {message: {contains: 256 KB}}}
        - {status: succeeded, output: null}
  calls: []
---
name: a loop's output may be past 4 MB as long as nothing reads it
workflows:
  - name: child
    steps: [{id: each, loop: {over: [1, 2, 3], steps: [{id: a, set: '${{ repeat("x", 1500000) }}'}]}}]
  - name: w
    steps:
      - {id: each, loop: {over: [1, 2, 3], steps: [{id: a, set: '${{ repeat("x", 1500000) }}'}]}}
      - {id: reads, set: "${{ len(steps.each.output) }}"}
      - {id: c, call: {workflow: child}}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs:
    - steps: [{status: succeeded}, {status: failed, error: {message: {contains: 4 MB}}}, {status: succeeded}]
    - {status: succeeded}
---
name: cancelling a parent reaches each of 100 children
workflows:
  - {name: child, steps: [{id: pause, wait: {for: 1d}}, {id: a, http: {url: "https://x.test/a"}}]}
  - {name: w, steps: [{id: each, loop: {over: "${{ 1..200 }}", concurrency: 100, steps: [{id: c, call: {workflow: child}}]}}]}
timeline: [{at: 0s, run: {workflow: w}}, {at: 1h, cancel: 1}, {at: 1h, bulk: {action: rerun, dry_run: true, filter: {status: cancelled}}}]
expect:
  timeline: [{}, {}, {job: {matched: 1, left_out: 100}}]
  calls: []
---
name: one event or record write wakes runs past a page of watchers, and their failures are one digest
workflows:
  - name: child
    steps: [{id: go, wait: {event: go}}, {id: signed, wait: {record: deal/1, when: record.signed}}, {id: no, end: {status: failed}}]
    settings: {notify: {on_failure: [{email: ops@example.com}]}}
  - {name: w, steps: [{id: each, loop: {over: "${{ 1..1100 }}", steps: [{id: c, call: {workflow: child, wait: false}}]}}]}
timeline: [{at: 0s, run: {workflow: w}}, {at: 1h, event: {name: go}}, {at: 2h, record: {key: deal/1, set: {signed: true}}}]
expect:
  notifications: [{at: 2h, count: 1}, {at: 2h15m, count: 1099}]
---
name: a condition that held briefly is found among hundreds of quick changes
workflows:
  - {name: waits, steps: [{id: a, wait: {record: deal/1, when: record.n == 240}}]}
  - {name: w, steps: [{id: each, loop: {over: "${{ 1..250 }}", steps: [{id: write, record: {key: deal/1, set: {n: "${{ item }}"}}}]}}]}
timeline: [{at: 0s, run: {workflow: waits}}, {at: 1h, run: {workflow: w}}]
expect:
  runs: [{ended_at: 1h, steps: [{output: {record: {n: 240}}}]}, {}]
---
name: logs never deletes a journal of many pages
workflows:
  - name: w
    trigger: {webhook: {}}
    steps:
      - {id: each, loop: {over: "${{ map(1..150, trigger.body) }}", steps: [{id: pause, wait: {for: 1s}}, {id: a, set: "${{ item }}"}]}}
      - {id: count, set: "${{ len(steps.each.output) }}"}
    settings: {logs: never}
timeline: [{at: 0s, webhook: {workflow: w, json: forget-me}}]
expect:
  runs: [{status: succeeded}]
---
name: a run is at work for 90 minutes at most
workflows: [{name: w, steps: [{id: each, loop: {over: "${{ 1..7 }}", steps: [{id: a, timeout: 14m, http: {url: "https://x.test/slow"}}]}}]}]
mocks: [{url: "https://x.test/slow", replies: [{takes: 13m}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: timed_out, ended_at: 90m}]
