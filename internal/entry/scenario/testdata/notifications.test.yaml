name: a failure's message names the workflow, step and error, links to the run, and goes to each recipient
vars: {ALERTS: "https://alerts.test/hook"}
workflows:
  - name: w
    steps: [{id: charge, http: {url: "https://x.test/bad"}}]
    settings: {notify: {on_failure: [{email: ops@example.com}, {webhook: "${{ vars.ALERTS }}"}]}}
mocks: [{url: "https://x.test/bad", replies: [{status: 402}]}]
timeline: [{at: 1m, run: {workflow: w}}]
expect:
  runs: [{id: {same: run}}]
  calls: [{step: charge}]
  notifications:
    - at: 1m
      workflow: w
      "on": failure
      count: 1
      run: {same: run}
      step: charge
      reason: Step charge got 402
      link: {contains: "https://bide.invalid/"}
      to: [{email: ops@example.com}, {webhook: "https://alerts.test/hook"}]
---
name: digests follow every 15 minutes until 15 pass with no failure, and then the next is sent at once
workflows:
  - {name: w, steps: [{id: no, end: {status: failed, reason: "Order ${{ trigger.body }}"}}], settings: {notify: {on_failure: [{email: ops@example.com}]}}}
timeline:
  - {at: 0s, run: {workflow: w, input: 1}}
  - {at: 0s, run: {workflow: w, input: 2}}
  - {at: 14m, run: {workflow: w, input: 3}}
  - {at: 29m, run: {workflow: w, input: 4}}
  - {at: 46m, run: {workflow: w, input: 5}}
  - {at: 47m, run: {workflow: w, input: 6}}
expect:
  notifications: [{at: 0s, count: 1}, {at: 15m, count: 2, reason: Order 3}, {at: 30m, count: 1}, {at: 46m, count: 1}, {at: 61m, count: 1}]
---
name: each workflow has its own digest, and a child notifies by its own settings
workflows:
  - {name: child, steps: [{id: no, end: {status: failed}}], settings: &notify {notify: {on_failure: [{email: ops@example.com}]}}}
  - {name: w, steps: [{id: c, call: {workflow: child}}], settings: *notify}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  notifications: [{at: 0s, count: 1}, {at: 0s, count: 1}]
---
name: notify is read from the current version
workflows:
  - {name: added, steps: &steps [{id: a, wait: {event: paid, timeout: 1d}}]}
  - {name: removed, steps: *steps, settings: &notify {notify: {on_failure: [{email: ops@example.com}]}}}
timeline:
  - {at: 0s, run: {workflow: added}}
  - {at: 0s, run: {workflow: removed}}
  - {at: 1h, apply: {name: added, steps: *steps, settings: *notify}}
  - {at: 1h, apply: {name: removed, steps: *steps}}
expect:
  notifications: [{at: 1d, workflow: added}]
---
name: a resumed run that fails again is notified again
workflows: [{name: w, steps: [{id: no, end: {status: failed}}], settings: {notify: {on_failure: [{email: ops@example.com}]}}}]
timeline: [{at: 0s, run: {workflow: w}}, {at: 1h, resume: 1}]
expect:
  notifications: [{at: 0s}, {at: 1h}]
---
name: on_retrying comes once, when a step has been failing for 15 minutes
workflows:
  - name: w
    steps: [{id: a, retry: {count: 3, interval: 10m}, http: {url: "https://x.test/${{ trigger.body }}"}}]
    settings: {notify: {on_retrying: [{email: ops@example.com}]}}
mocks:
  - {url: "https://x.test/brief", replies: [{status: 503}, {status: 200}]}
  - {url: "https://x.test/down", replies: [{status: 503}]}
timeline: [{at: 0s, run: {workflow: w, input: brief}}, {at: 1h, run: {workflow: w, input: down}}]
expect:
  notifications: [{at: 1h15m, "on": retrying, count: 1, step: a, reason: {contains: "503"}}]
  calls: [{}, {}, {at: 1h}, {at: 1h10m}, {at: 1h20m}, {at: 1h30m}]
---
name: on_retrying is gathered into digests, apart from failures
workflows:
  - name: w
    steps: [{id: a, retry: {count: 1, interval: 20m}, http: {url: "https://x.test/down"}}]
    settings: {notify: {on_retrying: [{email: ops@example.com}], on_failure: [{email: ops@example.com}]}}
mocks: [{url: "https://x.test/down", replies: [{status: 503}]}]
timeline: [{at: 0s, run: {workflow: w}}, {at: 1m, run: {workflow: w}}, {at: 2m, run: {workflow: w}}]
expect:
  notifications:
    - {at: 15m, "on": retrying, count: 1}
    - {at: 20m, "on": failure, count: 1}
    - {at: 30m, "on": retrying, count: 2}
    - {at: 35m, "on": failure, count: 2}
---
name: on_retrying that is added later reaches a run that is already suspended
workflows: [{name: w, steps: &steps [{id: a, retry: {count: 1, interval: 60m}, http: {url: "https://x.test/down"}}]}]
mocks: [{url: "https://x.test/down", replies: [{status: 503}]}]
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 5m, apply: {name: w, steps: *steps, settings: {notify: {on_retrying: [{email: ops@example.com}]}}}}
expect:
  notifications: [{at: 15m, "on": retrying}]
  calls: [{at: 0s}, {at: 1h}]
---
name: on_success is refused without a schedule
workflows: [{name: w, steps: &steps [{id: a, set: 1}]}]
timeline: [{at: 0s, refused: schedule, apply: {name: w, steps: *steps, settings: {notify: {on_success: [{email: ops@example.com}]}}}}]
