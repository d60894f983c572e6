name: an awaited call obeys the child's concurrency, by queueing whatever on_limit says
workflows:
  - name: child
    steps: [{id: work, http: {url: "https://x.test/work"}}, {id: pause, wait: {for: 1h}}]
    settings: {concurrency: {limit: 1, on_limit: skip}, debounce: {for: 5m}}
  - {name: w, steps: [{id: each, loop: {over: [1, 2, 3], concurrency: 3, steps: [{id: c, call: {workflow: child}}]}}]}
timeline: [{at: 0s, run: {workflow: w}}]
expect: {runs: [{status: succeeded, times: 4}], calls: [{at: 0s}, {at: 1h}, {at: 2h}]}
---
name: an awaited call obeys the child's throttle
workflows:
  - {name: child, steps: [{id: work, http: {url: "https://x.test/work"}}], settings: {throttle: {limit: 1, per: 10m}}}
  - {name: w, steps: [{id: each, loop: {over: [1, 2, 3], steps: [{id: c, call: {workflow: child}}]}}]}
timeline: [{at: 0s, run: {workflow: w}}]
expect: {runs: [{status: succeeded, times: 4}], calls: [{at: 0s}, {at: 10m}, {at: 20m}]}
---
name: a call fails at once if its ancestors hold all the slots, and not for another key
workflows:
  - {name: between, steps: [{id: back, call: {workflow: w, input: "${{ trigger.body }}"}}]}
  - name: w
    steps: [{id: down, if: trigger.body.next != null, call: {workflow: between, input: {key: "${{ trigger.body.next }}"}}}]
    settings: {concurrency: {limit: 1, key: trigger.body.key}}
timeline: [{at: 0s, run: {workflow: w, input: {key: a, next: a}}}, {at: 1h, run: {workflow: w, input: {key: a, next: b}}}]
expect:
  runs: [{status: failed, ended_at: 0s, reason: {contains: hold every slot}, times: 2}, {status: succeeded, times: 3}]
---
name: a call fails after max_wait in the queue, and a resume queues it again
workflows:
  - {name: child, steps: [{id: pause, wait: {for: "${{ trigger.body }}"}}], settings: {concurrency: {limit: 1}}}
  - {name: w, steps: [{id: c, call: {workflow: child, input: 3d}}], settings: {max_wait: 2d}}
timeline: [{at: 0s, run: {workflow: child, input: 4d}}, {at: 0s, run: {workflow: w}}, {at: 3d, resume: 2}]
expect:
  runs:
    - {status: succeeded}
    - {status: succeeded, ended_at: 7d, steps: [{failures: [{code: child_timed_out, at: 2d}]}]}
    - {status: timed_out, ended_at: 2d, reason: {contains: max_wait}}
    - {status: succeeded, started_at: 4d}
