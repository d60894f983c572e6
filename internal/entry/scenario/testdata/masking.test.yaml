# The tests also search every report for its scenario's secrets.
name: a secret is masked plain, percent-encoded and in base64, also when echoed back, and other text is whole
secrets: {KEY: k3y/+x9, EMPTY: ""}
workflows:
  - name: w
    steps:
      - id: a
        http:
          url: https://x.test/a?key=${{ secrets.KEY }}&none=${{ secrets.EMPTY }}
          headers: {Authorization: 'Basic ${{ toBase64("me:" + secrets.KEY) }}'}
mocks:
  - url: https://x.test/a?key=k3y%2F%2Bx9
    replies: [{status: 400, json: {plain: bad key k3y/+x9 given, query: k3y%2F%2Bx9, basic: bWU6azN5Lyt4OQ==, other: k3y}}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs:
    - steps:
        - input: {url: "https://x.test/a?key=***&none=", headers: {Authorization: {contains: "***"}}}
          error: {body: {plain: bad key *** given, query: "***", basic: {contains: "***"}, other: k3y}}
  calls: [{url: "https://x.test/a?key=***&none=", headers: {authorization: Basic bWU6azN5Lyt4OQ==}}]
---
name: later steps get the real value, across a wait, a loop, a child and a resume
secrets: {KEY: s3cret-value}
workflows:
  - {name: child, steps: [{id: a, set: {key: "${{ trigger.body }}"}}]}
  - name: w
    steps:
      - {id: echo, http: {url: "https://x.test/echo"}}
      - {id: pause, wait: {for: 1h}}
      - {id: each, loop: {over: ["${{ steps.echo.output.body }}"], steps: [{id: c, call: {workflow: child, input: "${{ item }}"}}]}}
      - {id: use, http: {url: "https://x.test/use/${{ steps.each.output[0].key }}"}}
mocks:
  - {url: "https://x.test/echo", replies: [{text: s3cret-value}]}
  - {url: "https://x.test/use/s3cret-value", replies: [{status: 400}, {status: 201}]}
timeline: [{at: 0s, run: {workflow: w}}, {at: 2h, resume: 1}]
expect:
  runs:
    - steps: [{output: {body: "***"}}, {}, {output: [{key: "***"}]}, {output: {status: 201}}]
    - {trigger: {body: "***"}}
---
name: a secret URL whose server drops the connection is in no error or notification
secrets: {HOOK: "https://hooks.test/services/T0/hidden-path"}
workflows:
  - name: w
    steps: [{id: a, http: {url: "${{ secrets.HOOK }}", json: {}}}]
    settings: {notify: {on_failure: [{slack: "${{ secrets.HOOK }}"}]}}
mocks: [{url: "https://hooks.test/", replies: [{error: dropped}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: failed, steps: [{input: {url: "***"}}]}]
  notifications: [{to: [{slack: "***"}]}]
---
name: a secret is masked in reasons, in JSON-escaped text and in the errors of expressions
secrets: {KEY: 'quo"ted-s3cret'}
workflows:
  - {name: ends, steps: [{id: a, end: {status: failed, reason: "Key ${{ secrets.KEY }} is wrong"}}], settings: {notify: {on_failure: [{email: ops@example.com}]}}}
  - {name: waits, steps: [{id: a, wait: {record: "deal/${{ secrets.KEY }}", when: record.signed}}]}
  - {name: escapes, steps: [{id: a, set: "${{ toJSON([secrets.KEY]) }}"}, {id: b, set: "${{ int(secrets.KEY) }}"}]}
timeline: [{at: 0s, run: {workflow: ends}}, {at: 0s, run: {workflow: waits}}, {at: 0s, run: {workflow: escapes}}]
expect:
  runs:
    - {reason: Key *** is wrong}
    - {reason: {contains: deal/***}}
    - {steps: [{output: '["***"]'}, {status: failed}]}
  notifications: [{reason: Key *** is wrong}]
---
name: inbound credentials are masked wherever they go, in a child and a rerun too, and steps can use them
workflows:
  - {name: child, steps: [{id: a, set: "${{ trigger.body }}"}]}
  - name: w
    trigger: {webhook: {}}
    steps:
      - {id: pause, wait: {for: 1m}}
      - {id: pass, http: {url: "https://x.test/a", headers: {X-Passed: "${{ trigger.headers.authorization }}"}}}
      - {id: c, call: {workflow: child, input: "${{ trigger.headers.cookie }}"}}
timeline:
  - {at: 0s, webhook: {workflow: w, headers: {Authorization: Bearer caller-token-123, Cookie: session=abcdef123456}}}
  - {at: 1h, rerun: 1}
expect:
  runs:
    - &parent
      trigger: {headers: {authorization: {contains: "***"}, cookie: {contains: "***"}}}
      steps: [{}, {input: {headers: {X-Passed: {contains: "***"}}}}, {output: {contains: "***"}}]
    - &child {trigger: {body: {contains: "***"}}, steps: [{output: {contains: "***"}}]}
    - *parent
    - *child
  calls: [{headers: {x-passed: Bearer caller-token-123}}, {headers: {x-passed: Bearer caller-token-123}}]
---
name: a callback's token is masked in the history
until: 1h
workflows: [{name: w, steps: [{id: link, set: '${{ callback_url("ok") }}'}, {id: ok, wait: {callback: ok}}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{steps: [{output: {contains: /ok/***}}, {}]}]
