name: a task that is not HTTP succeeds without leaving the simulator, and its input is listed
secrets: {CODE: s3cret-value}
workflows:
  - {name: w, steps: [{id: mail, email: {to: kim@example.com, subject: Your code, text: "It is ${{ secrets.CODE }}"}}]}
mocks: [{url: "https://", replies: [{status: 500}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: succeeded}]
  calls: [{step: mail, kind: email, url: null, input: {subject: Your code, text: It is ***}}]
---
name: a mock by step gives such a task its failures and its output
workflows:
  - name: w
    steps:
      - {id: price, retry: {}, lambda: {function: pricing, payload: {id: 7}}}
      - {id: use, set: "${{ steps.price.output.payload.total }}"}
mocks: [{step: price, replies: [{status: 429}, {json: {payload: {total: 12}}, takes: 2s}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: succeeded, ended_at: 62s, steps: [{attempts: 2}, {output: 12}]}]
---
name: emit reaches the workflows that its event triggers
workflows:
  - {name: w, steps: [{id: tell, emit: {source: shop, detail_type: Order, detail: {id: 7}}}]}
  - {name: listener, trigger: {event: {pattern: {source: [shop]}}}, steps: [{id: a, set: "${{ trigger.event.detail.id }}"}]}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: succeeded}, {source: event, steps: [{output: 7}]}]
  calls: [{kind: emit}]
