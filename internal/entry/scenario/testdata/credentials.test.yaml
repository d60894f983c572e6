name: an OAuth token is masked in its reply and wherever it flows, and later steps get the real one
workflows:
  - name: w
    steps:
      - {id: login, http: {url: "https://x.test/token?API_KEY=key-in-query", form: {client_secret: client-secret-1, scope: all}}}
      - {id: pause, wait: {for: 1h}}
      - {id: use, http: {url: "https://x.test/use/${{ steps.login.output.body.accessToken }}", headers: {Authorization: Bearer written-out}}}
      - {id: note, set: 'got ${{ steps.login.output.body.id_token }} ${{ toBase64(steps.login.output.body.accessToken) }}'}
mocks:
  - url: https://x.test/token
    replies: [{json: {accessToken: access-token-1, id_token: short, again: access-token-1, expires_in: 60}, headers: {Set-Cookie: "sid=session-one; Path=/"}}]
  - {url: "https://x.test/use/access-token-1", replies: [{text: "session-one, client-secret-1, key-in-query and written-out"}]}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs:
    - steps:
        - input: {url: "https://x.test/token?API_KEY=***", form: {client_secret: "***", scope: all}}
          output: {body: {accessToken: "***", id_token: "***", again: "***", expires_in: 60}, headers: {set-cookie: "sid=***; Path=/"}}
        - {}
        - {input: {url: "https://x.test/use/***", headers: {Authorization: Bearer ***}}, output: {body: "***, ***, *** and ***"}}
        - {output: got short ***}
  calls: [{}, {url: "https://x.test/use/access-token-1", headers: {authorization: Bearer written-out}}]
---
name: a credential is masked in an error, a reason and a notification, and a search sees only the mask
workflows:
  - name: w
    steps:
      - {id: login, optional: true, http: {url: "https://x.test/token"}}
      - {id: stop, end: {status: failed, reason: "Refused ${{ steps.login.error.body.refresh_token }}"}}
    settings: {notify: {on_failure: [{email: ops@example.com}]}}
mocks: [{url: "https://x.test/token", replies: [{status: 400, json: {refresh_token: refresh-token-1}}]}]
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 1m, bulk: {action: rerun, filter: {workflow: w, error: refresh-token-1}}}
expect:
  runs: [{reason: Refused ***, steps: [{error: {body: {refresh_token: "***"}}}, {error: {message: Refused ***}}]}]
  notifications: [{reason: Refused ***}]
---
name: a trigger's and a callback's credentials are masked in a rerun too, which gets the real ones
workflows:
  - name: w
    trigger: {webhook: {}}
    steps:
      - {id: ok, wait: {callback: ok}}
      - {id: use, http: {url: "https://x.test/${{ trigger.body.password }}/${{ trigger.query.api_key }}/${{ steps.ok.output.query.id_token }}"}}
timeline:
  - {at: 0s, webhook: {workflow: w, json: {password: pass-word-1, copy: pass-word-1}, query: {api_key: query-key-1}, headers: {Stripe-Signature: "t=1,v1=00ff"}}}
  - {at: 1m, callback: {run: 1, name: ok, json: {password: abc}, query: {id_token: id-token-1}}}
  - {at: 1h, rerun: 1}
  - {at: 2h, callback: {run: 2, name: ok, json: {password: abc}, query: {id_token: id-token-1}}}
expect:
  runs:
    - times: 2
      trigger: {body: {password: "***", copy: "***"}, query: {api_key: "***"}, headers: {stripe-signature: "***"}}
      steps: [{output: {data: {password: "***"}, query: {id_token: "***"}}}, {input: {url: "https://x.test/***/***/***"}}]
  calls: [{times: 2, url: "https://x.test/pass-word-1/query-key-1/id-token-1"}]
---
name: credentials too many to remember stay masked through an output, a loop's list and output, waits and a resume
workflows:
  - name: w
    steps:
      - {id: users, http: {url: "https://x.test/users"}}
      - {id: words, set: '${{ map(steps.users.output.body, #.password) }}'}
      - {id: pause, wait: {for: 1m}}
      - id: each
        loop:
          over: ${{ steps.words.output[148:] }}
          steps: [{id: nap, wait: {for: 1m}}, {id: copy, set: "is ${{ item }}"}]
      - {id: again, wait: {for: 1m}}
      - {id: use, http: {url: "https://x.test/use", text: "${{ steps.each.output[1] }}"}}
mocks:
  - {url: "https://x.test/users", replies: [{generate: 'map(1000..1149, ({password: "word-" + string(#)}))'}]}
  - {url: "https://x.test/use", replies: [{status: 400}, {status: 200}]}
timeline: [{at: 0s, run: {workflow: w}}, {at: 1h, resume: 1}]
expect:
  runs: [{status: succeeded, steps: [{}, {}, {}, {output: [is ***, is ***]}, {}, {input: {text: is ***}}]}]
  calls: [{}, {times: 2, body: is word-1149}]
---
name: a credential stays masked in a child, and a child's in its parent, though the child logs nothing
workflows:
  - name: quiet
    steps: [{id: login, http: {url: "https://x.test/token"}}, {id: pause, wait: {for: 1m}}, {id: give, set: "${{ steps.login.output.body.access_token }}"}]
    settings: {logs: never}
  - {name: loud, steps: [{id: pause, wait: {for: 1m}}, {id: show, set: "is ${{ trigger.body }}"}]}
  - name: w
    steps:
      - {id: get, call: {workflow: quiet}}
      - {id: pass, call: {workflow: loud, input: "${{ steps.get.output }}"}}
      - {id: use, http: {url: "https://x.test/use", text: "${{ steps.pass.output }}"}}
mocks: [{url: "https://x.test/token", replies: [{json: {access_token: access-token-1}}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs:
    - {steps: [{output: "***"}, {input: {input: "***"}, output: is ***}, {input: {text: is ***}}]}
    - {}
    - {trigger: {body: "***"}, steps: [{}, {output: is ***}]}
  calls: [{}, {body: is access-token-1}]
---
name: a credential stays masked in the runs that read a record, wait for it or are triggered by it
workflows:
  - name: writer
    steps: [{id: save, record: {key: account/1, set: {session: "${{ trigger.body.password }}"}}}]
  - name: waiter
    steps: [{id: change, wait: {record: account/1, when: record.session != null}}]
  - name: reader
    steps: [{id: read, record: {key: account/1}}, {id: use, http: {url: "https://x.test/${{ steps.read.output.session }}"}}]
  - name: triggered
    trigger: {record: {type: account, fields: [session]}}
    steps: [{id: note, set: "is ${{ trigger.record.session }}"}]
timeline:
  - {at: 0s, run: {workflow: waiter}}
  - {at: 1m, run: {workflow: writer, input: {password: first-word}}}
  - {at: 2m, record: {key: account/1, set: {other: 1}}}
  - {at: 3m, run: {workflow: reader}}
  - {at: 4m, run: {workflow: writer, input: {password: second-word}}}
expect:
  runs:
    - {steps: [{output: {record: {session: "***"}}}]}
    - {steps: [{output: {session: "***"}}]}
    - {trigger: {record: {session: "***"}}, steps: [{output: is ***}]}
    - {steps: [{output: {session: "***", other: 1}}, {input: {url: "https://x.test/***"}}]}
    - {}
    - {trigger: {record: {session: "***"}, old: {session: "***"}}}
  calls: [{url: "https://x.test/first-word"}]
---
name: a credential stays masked in the wait that takes a signal, and in the run that an emitted event starts
workflows:
  - name: sender
    steps:
      - {id: tell, signal: {name: login, data: {session: "${{ trigger.body.password }}"}}}
      - {id: put, emit: {source: shop, detail_type: Login, detail: {note: "is ${{ trigger.body.password }}", basic: "${{ toBase64('me:' + trigger.body.api_key) }}"}}}
  - name: waiter
    steps: [{id: hear, wait: {event: login}}, {id: use, http: {url: "https://x.test/${{ steps.hear.output.data.session }}"}}]
  - name: started
    trigger: {event: {pattern: {source: [shop]}}}
    steps:
      - {id: pause, wait: {for: 1m}}
      - {id: use, http: {url: "https://x.test/b", json: ["${{ trigger.event.detail.note }}", "${{ fromBase64(trigger.event.detail.basic) }}"]}}
timeline:
  - {at: 0s, run: {workflow: waiter}}
  - {at: 1m, run: {workflow: sender, input: {password: pass-word-1, api_key: api-key-1}}}
expect:
  runs:
    - {steps: [{output: {data: {session: "***"}}}, {input: {url: "https://x.test/***"}}]}
    - {}
    - trigger: {event: {resources: ["bide:depth:1"], detail: {note: is ***, basic: bWU6***}}}
      steps: [{}, {input: {json: [is ***, "me:***"]}}]
  calls: [{step: put}, {url: "https://x.test/pass-word-1"}, {body: [is pass-word-1, "me:api-key-1"]}]
