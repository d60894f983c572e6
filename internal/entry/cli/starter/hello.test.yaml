# `bide test .` plays this through the real engine, with a virtual clock and no network.
# `bide simulate hello.test.yaml` shows what happens, and when.
name: the greeting is sent again when the receiver is down at first
start: 2027-03-01T09:00:00Z
vars: {HELLO_URL: https://chat.test/messages}
workflows: [hello.yaml]
mocks:
  - url: https://chat.test/messages
    replies:
      - {status: 503, headers: {Retry-After: "120"}}
      - {status: 200}
timeline:
  - {at: 0s, webhook: {workflow: hello, json: {name: Ada}}}
expect:
  runs: [{status: succeeded}]
  calls:
    - {at: 2027-03-01T09:00:01Z, status: 503}
    - {at: 2027-03-01T09:02:01Z, status: 200, body: {text: "Hello, Ada!"}}
