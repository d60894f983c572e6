name: a sync webhook is answered by its respond step, and the run goes on
workflows:
  - name: w
    trigger: {webhook: {sync: true}}
    steps:
      - {id: a, http: {url: "https://x.test/slow"}}
      - {id: answer, respond: {status: 201, json: {id: "${{ trigger.body.id }}"}}}
      - {id: again, respond: {status: 500}}
      - {id: b, http: {url: "https://x.test/slow"}}
mocks: [{url: "https://x.test/slow", replies: [{takes: 2s}]}]
timeline: [{at: 0s, webhook: {workflow: w, json: {id: 7}}}]
expect:
  timeline: [{answer: {at: 2s, status: 201, body: {id: 7}}}]
  runs: [{status: succeeded, ended_at: 4s}]
---
name: a respond step right before a wait still answers
workflows:
  - name: w
    trigger: {webhook: {sync: true}}
    steps: [{id: answer, respond: {json: {thanks: true}}}, {id: pause, wait: {for: 1d}}]
timeline: [{at: 0s, webhook: {workflow: w}}]
expect:
  timeline: [{answer: {at: 0s, status: 200, body: {thanks: true}}}]
  runs: [{status: succeeded, ended_at: 1d}]
---
name: without respond the answer is 200 if the run succeeded, and else 500
workflows:
  - name: w
    trigger: {webhook: {sync: true}}
    if: trigger.body.to != "nobody"
    steps: [{id: a, http: {url: "https://x.test/${{ trigger.body.to }}"}}]
mocks: [{url: "https://x.test/bad", replies: [{status: 400}]}]
timeline:
  - {at: 0s, webhook: {workflow: w, json: {to: good}}}
  - {at: 0s, webhook: {workflow: w, json: {to: bad}}}
  - {at: 0s, webhook: {workflow: w, json: {to: nobody}}}
expect:
  timeline:
    - {run: {same: first}, answer: {status: 200, body: {run: {same: first}, status: succeeded}}}
    - {answer: {status: 500, body: {status: failed}}}
    - {answer: {status: 200, body: {run: null}}}
---
name: a run that waits, is suspended or is held first gets 202, and its respond does nothing
workflows:
  - {name: waits, trigger: {webhook: {sync: true}}, steps: [{id: pause, wait: {for: 1s}}, {id: answer, respond: {status: 201}}]}
  - {name: retries, trigger: {webhook: {sync: true}}, steps: [{id: a, http: {url: "https://x.test/a"}}, {id: answer, respond: {status: 201}}]}
  - {name: held, trigger: {webhook: {sync: true}}, steps: [{id: answer, respond: {status: 201}}], settings: {delayed_start: {name: Later, always: 15m}}}
mocks: [{url: "https://x.test/a", replies: [{status: 503}, {status: 200}]}]
timeline: [{at: 0s, webhook: {workflow: waits}}, {at: 0s, webhook: {workflow: retries}}, {at: 0s, webhook: {workflow: held}}]
expect:
  timeline: [{answer: {at: 0s, status: 202}}, {answer: {at: 0s, status: 202}}, {answer: {at: 0s, status: 202}}]
  runs: [{status: succeeded}, {status: succeeded}, {status: succeeded}]
---
name: one branch responds while another waits
workflows:
  - name: w
    trigger: {webhook: {sync: true}}
    steps:
      - id: both
        parallel:
          branches:
            - steps: [{id: pause, wait: {for: 1d}}]
            - steps: [{id: a, http: {url: "https://x.test/a"}}, {id: answer, respond: {status: 204}}]
timeline: [{at: 0s, webhook: {workflow: w}}]
expect:
  timeline: [{answer: {status: 204, body: null}}]
---
name: a sync run is cut off after 6 minutes
workflows:
  - {name: w, trigger: {webhook: {sync: true}}, steps: [{id: a, timeout: 14m, http: {url: "https://x.test/slow"}}]}
mocks: [{url: "https://x.test/slow", replies: [{takes: 10m}]}]
timeline: [{at: 0s, webhook: {workflow: w}}]
expect:
  timeline: [{answer: {at: 6m, status: 500, body: {status: timed_out}}}]
