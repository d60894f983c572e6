name: a bulk cancel takes the runs of one workflow, status and age, and a dry run only counts them
until: 12d
workflows:
  - {name: w, steps: &steps [{id: a, wait: {record: deal/1, when: record.signed}}]}
  - {name: other, steps: *steps}
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 0s, run: {workflow: other}}
  - {at: 1d, run: {workflow: w}}
  - {at: 9d, run: {workflow: w}}
  - {at: 10d, bulk: {action: cancel, dry_run: true, filter: &stale {workflow: w, status: waiting, older_than: 5d}}}
  - {at: 11d, bulk: {action: cancel, filter: *stale}}
expect:
  runs: [{status: cancelled, ended_at: 11d}, {status: waiting}, {status: cancelled}, {status: waiting}]
  timeline: [{}, {}, {}, {}, {job: {status: done, matched: 2, done: 0}}, {job: {status: done, matched: 2, done: 2}}]
---
name: a bulk resume is filtered by step and error, and paced
workflows:
  - {name: w, steps: [{id: a, http: {url: "https://x.test/${{ trigger.body.a }}"}}, {id: b, http: {url: "https://x.test/${{ trigger.body.b }}"}}]}
mocks:
  - {url: "https://x.test/403", replies: [{status: 403}]}
  - {url: "https://x.test/404", replies: [{status: 404}]}
timeline:
  - {at: 0s, run: {workflow: w, input: {a: ok, b: 403}}}
  - {at: 0s, run: {workflow: w, input: {a: ok, b: 403}}}
  - {at: 0s, run: {workflow: w, input: {a: ok, b: 404}}}
  - {at: 0s, run: {workflow: w, input: {a: 403, b: ok}}}
  - {at: 1h, bulk: {action: resume, rate: 0.1, filter: {step: b, error: "403"}}}
expect:
  runs: [{ended_at: {between: [1h, 1h10s]}}, {ended_at: {between: [1h, 1h10s]}}, {ended_at: 0s}, {ended_at: 0s}]
  calls: [{}, {}, {}, {}, {}, {}, {}, {}, {at: 1h, step: b}, {at: 1h10s, step: b}]
---
name: a bulk rerun takes each run once, and not the runs that it makes
workflows: [{name: w, steps: [{id: no, if: trigger.body, end: {status: failed}}]}]
timeline:
  - {at: 0s, run: {workflow: w, input: true}}
  - {at: 0s, run: {workflow: w, input: true}}
  - {at: 0s, run: {workflow: w, input: false}}
  - {at: 1h, bulk: {action: rerun, rate: 1, filter: {workflow: w}}}
expect:
  runs: [{}, {}, {}, {source: rerun, started_at: 1h}, {source: rerun, started_at: 1h1s}]
  timeline: [{}, {}, {}, {job: {matched: 2, done: 2}}]
---
name: a bulk release lets held runs go at its rate
workflows: [{name: w, trigger: {webhook: {}}, steps: [{id: a, http: {url: "https://x.test/a"}}], settings: {delayed_start: {name: Later, always: 1d}}}]
timeline:
  - {at: 0s, webhook: {workflow: w}}
  - {at: 0s, webhook: {workflow: w}}
  - {at: 0s, webhook: {workflow: w}}
  - {at: 1h, bulk: {action: release, filter: {status: failed}}, refused: does not apply}
  - {at: 1h, bulk: {action: release, rate: 2}}
expect:
  calls: [{at: 1h}, {at: {between: [1h, 1h1s]}}, {at: 1h1s}]
