name: a lone expression keeps its type, and integers keep their digits
workflows:
  - name: w
    steps:
      - id: a
        http:
          url: https://x.test/items/${{ trigger.body.n }}/${{ trigger.body.big }}
          json:
            n: ${{ trigger.body.n }}
            big: ${{ trigger.body.big }}
            list: ${{ trigger.body.list }}
            flag: ${{ trigger.body.n > 1 }}
            text: n is ${{ trigger.body.n }}
timeline: [{at: 0s, run: {workflow: w, input: {n: 4500000, big: 123456789012345678901234567890, list: [1, a]}}}]
expect:
  calls:
    - url: https://x.test/items/4500000/123456789012345678901234567890
      body: {n: 4500000, big: 123456789012345678901234567890, list: [1, a], flag: true, text: n is 4500000}
---
name: a 19-digit id crosses a reply, a wait, a loop, a record, an event and a child unchanged
workflows:
  - {name: echo, steps: [{id: a, set: "${{ trigger.body }}"}]}
  - name: w
    steps:
      - {id: get, http: {url: "https://x.test/id"}}
      - {id: pause, wait: {for: 1h}}
      - {id: each, loop: {over: ["${{ steps.get.output.body.id }}"], steps: [{id: nap, wait: {for: 1h}}, {id: it, set: "${{ item }}"}]}}
      - {id: save, record: {key: a/1, set: {id: "${{ steps.each.output[0] }}"}}}
      - {id: send, signal: {name: e, data: "${{ steps.save.output.id }}"}}
      - {id: got, wait: {event: e}}
      - {id: child, call: {workflow: echo, input: "${{ steps.got.output.data }}"}}
      - {id: use, http: {url: "https://x.test/use/${{ steps.child.output }}"}}
mocks: [{url: "https://x.test/id", replies: [{json: {id: 9223372036854775809}}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  calls: [{}, {url: "https://x.test/use/9223372036854775809"}]
---
name: a missing or null value in text fails the step and names the path, unless it has a default
workflows:
  - name: w
    steps:
      - {id: missing, set: "Hello ${{ trigger.body.user.name }}"}
      - {id: is_null, http: {url: "https://x.test/${{ trigger.body.nothing }}"}}
      - {id: default, set: 'Hello ${{ trigger.body.user?.name ?? "you" }}'}
timeline: [{at: 0s, run: {workflow: w, input: {nothing: null}}}]
expect:
  runs:
    - status: failed
      reason: {contains: trigger.body.user}
      steps:
        - {status: failed, error: {transient: false, message: {contains: trigger.body.user}}}
        - {status: failed, error: {message: {contains: trigger.body.nothing}}}
        - {status: succeeded, output: Hello you}
  calls: []
---
name: in a condition a missing field is null, ordering against null is false, and text against a number is an error
workflows:
  - name: w
    steps:
      - {id: is_null, if: trigger.body.a.b == null, set: 1}
      - {id: less, if: trigger.body.age < 18, set: 1}
      - {id: more, if: "${{ trigger.body.age >= 18 }}", set: 1}
      - {id: mixed, if: trigger.body.text > 5, set: 1}
timeline: [{at: 0s, run: {workflow: w, input: {text: "12"}}}]
expect:
  runs:
    - status: failed
      steps: [{status: succeeded}, {status: skipped}, {status: skipped}, {status: failed, error: {message: {contains: number}}}]
---
name: numbers mix, and overflow, division by zero and endless work are errors
workflows:
  - name: w
    steps:
      - {id: mix, set: "${{ trigger.body.price * 2 + 1 }}"}
      - {id: overflow, set: "${{ trigger.body.big ** 6 }}"}
      - {id: zero, set: "${{ 1 / trigger.body.zero }}"}
      - {id: endless, set: "${{ len(1..trigger.body.big) }}"}
timeline: [{at: 0s, run: {workflow: w, input: {price: 1.25, big: 9223372036854775807, zero: 0}}}]
expect:
  runs: [{steps: [{output: 3.5}, {status: failed}, {status: failed, error: {message: {contains: zero}}}, {status: failed}]}]
---
name: run, vars and the functions of time are in scope
start: 2027-03-01T09:00:00Z
vars: {REGION: eu}
workflows:
  - name: w
    timezone: Europe/Berlin
    steps:
      - {id: pause, wait: {for: 1h}}
      - id: a
        set:
          id: ${{ run.id }}
          who: ${{ run.workflow }} ${{ run.version }} ${{ vars.REGION }}
          now: ${{ now() }}
          later: ${{ date_add(now(), "1mo") }}
          shown: ${{ format_time(now(), "15:04", "Asia/Tokyo") }}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs:
    - id: {same: run}
      steps: [{}, {output: {id: {same: run}, who: w 1 eu, now: 2027-03-01T10:00:00Z, later: 2027-04-01T09:00:00Z, shown: "19:00"}}]
---
name: a secret or var that is not set fails the step and names it
workflows:
  - name: w
    steps:
      - {id: a, http: {url: "https://x.test/", headers: {X-Key: "${{ secrets.KEY }}"}}}
      - {id: b, set: "${{ vars.REGION }}"}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: failed, steps: [{error: {message: {contains: KEY}}}, {error: {message: {contains: REGION}}}]}]
  calls: []
---
name: data is never evaluated again, however far it is passed on
secrets: {KEY: s3cret-value}
workflows:
  - {name: child, steps: [{id: a, http: {url: "https://x.test/child", text: "${{ trigger.body }}"}}]}
  - name: w
    steps:
      - {id: a, set: "${{ trigger.body }}"}
      - {id: each, loop: {over: ["${{ steps.a.output }}"], steps: [{id: c, call: {workflow: child, input: "${{ item }}"}}]}}
timeline: [{at: 0s, run: {workflow: w, input: "${{ secrets.KEY }}"}}]
expect:
  calls: [{body: "${{ secrets.KEY }}"}]
---
name: data is encoded in a form and a query, and refused in a header if it holds a line break
workflows:
  - name: w
    steps:
      - {id: form, http: {url: "https://x.test/?fixed=${{ trigger.body.a }}", query: {q: "${{ trigger.body.a }}"}, form: {f: "${{ trigger.body.a }}"}}}
      - {id: header, http: {url: "https://x.test/", headers: {X-Note: "${{ trigger.body.b }}"}}}
timeline: [{at: 0s, run: {workflow: w, input: {a: "x&y=1", b: "a\r\nX-Admin: 1"}}}]
expect:
  runs: [{status: failed, steps: [{status: succeeded}, {status: failed, error: {message: {contains: line break}}}]}]
  calls: [{url: "https://x.test/?fixed=x%26y%3D1&q=x%26y%3D1", body: f=x%26y%3D1, headers: {content-type: application/x-www-form-urlencoded}}]
---
name: a piped path segment that is empty, a dot or two dots fails the step
workflows:
  - name: w
    steps:
      - {id: each, loop: {over: ["", ".", "..", "..."], steps: [{id: a, http: {url: "https://x.test/files/${{ item }}/info"}}]}}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{steps: [{steps: [{status: failed}, {status: failed}, {status: failed}, {status: succeeded}]}]}]
  calls: [{url: "https://x.test/files/.../info"}]
---
name: data inside a written host is only letters, digits and hyphens, and a URL that begins with data is taken as given
vars: {API: "https://api.test/v1"}
workflows:
  - name: w
    steps:
      - {id: each, loop: {over: [shop-1, "other.test/"], steps: [{id: a, http: {url: "https://${{ item }}.x.test/"}}]}}
      - {id: whole, http: {url: "${{ trigger.body.url }}"}}
      - {id: base, http: {url: "${{ vars.API }}/people/${{ trigger.body.name }}"}}
timeline: [{at: 0s, run: {workflow: w, input: {url: "https://y.test/a/b?c=d", name: a/b}}}]
expect:
  calls: [{url: "https://shop-1.x.test/"}, {url: "https://y.test/a/b?c=d"}, {url: "https://api.test/v1/people/a%2Fb"}]
---
name: a step sees those inside an earlier branch or parallel
workflows:
  - name: w
    steps:
      - id: choose
        branch:
          - {if: "false", steps: [{id: first, set: 1}]}
          - steps:
              - {id: both, parallel: {branches: [{steps: [{id: left, set: L}]}, {steps: [{id: nap, wait: {for: 1h}}, {id: right, set: R}]}]}}
      - {id: later, wait: {for: 1h}}
      - {id: sum, set: ["${{ steps.left.output }}", "${{ steps.right.output }}", "${{ steps.first.output }}", "${{ steps.first.status }}"]}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: succeeded, steps: [{}, {}, {output: [L, R, null, skipped]}]}]
---
name: a step sees none inside a loop, in a sibling branch or after itself
workflows: [{name: w, steps: [{id: a, set: 1}]}]
timeline:
  - at: 0s
    refused: inside loop each
    apply: {name: w, steps: [{id: each, loop: {over: [1], steps: [{id: a, set: 1}]}}, {id: b, set: "${{ steps.a.output }}"}]}
  - at: 0s
    refused: sibling branch
    apply: {name: w, steps: [{id: p, parallel: {branches: [{steps: [{id: a, set: 1}]}, {steps: [{id: b, set: "${{ steps.a.output }}"}]}]}}]}
  - {at: 0s, refused: only earlier steps, apply: {name: w, steps: [{id: a, needs: [b], set: 1}, {id: b, set: 1}]}}
  - {at: 0s, run: {workflow: w}}
expect:
  runs: [{version: 1}]
