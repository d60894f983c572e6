name: an event wakes every run that waits for its name and key, and keys compare as text
workflows: [{name: w, steps: [{id: a, wait: {event: paid, key: "${{ trigger.body }}"}}]}]
until: 1d
timeline:
  - {at: 0s, run: {workflow: w, input: 7}}
  - {at: 0s, run: {workflow: w, input: "7"}}
  - {at: 0s, run: {workflow: w, input: 70}}
  - {at: 1m, event: {name: refunded, key: 70}}
  - {at: 1m, event: {name: paid}}
  - {at: 1h, event: {name: paid, key: 7, data: {total: 5}}}
expect:
  runs:
    - {ended_at: 1h, steps: [{output: {data: {total: 5}, timed_out: false}}]}
    - {ended_at: 1h}
    - {status: waiting, wake_at: 25d, reason: {contains: paid}}
---
name: a run consumes each event once, oldest first
workflows:
  - name: w
    steps:
      - {id: pause, wait: {for: 1h}}
      - {id: each, loop: {over: [1, 2, 3, 4], steps: [{id: got, wait: {event: part, timeout: 1d, on_timeout: continue}}]}}
timeline:
  - {at: 0s, event: {name: part, data: before}}
  - {at: 0s, run: {workflow: w}}
  - {at: 0s, event: {name: part, data: a}}
  - {at: 1m, event: {name: part, data: b}}
  - {at: 2h, event: {name: part, data: c}}
expect:
  runs: [{ended_at: 26h, steps: [{}, {output: [{data: a}, {data: b}, {data: c}, {data: null, timed_out: true}]}]}]
---
name: two branches that wait for the same event need one each
workflows:
  - name: w
    steps: [{id: each, loop: {over: [1, 2], concurrency: 2, steps: [{id: got, wait: {event: vote}}]}}]
timeline: [{at: 0s, run: {workflow: w}}, {at: 1h, event: {name: vote, data: a}}, {at: 2h, event: {name: vote, data: b}}]
expect:
  runs: [{ended_at: 2h, steps: [{output: [{data: a}, {data: b}]}]}]
---
name: an early event counts for 30 days
until: 40d
workflows:
  - {name: w, steps: [{id: pause, wait: {for: "${{ trigger.body }}"}}, {id: a, wait: {event: paid, timeout: 1h}}]}
timeline:
  - {at: 0s, run: {workflow: w, input: 30d}}
  - {at: 0s, run: {workflow: w, input: 30d2s}}
  - {at: 1s, event: {name: paid}}
expect:
  runs: [{status: succeeded}, {status: timed_out}]
---
name: an event counts that came while the run was held
workflows:
  - {name: w, trigger: {webhook: {}}, steps: [{id: a, wait: {event: paid}}], settings: {delayed_start: {name: Later, always: 1h}}}
timeline: [{at: 0s, webhook: {workflow: w}}, {at: 1m, event: {name: paid}}]
expect:
  runs: [{status: succeeded, ended_at: 1h}]
---
name: a signal step wakes other runs, and a child can answer its parent before the wait
workflows:
  - {name: waits, steps: [{id: a, wait: {event: done, key: 7}}]}
  - {name: child, steps: [{id: tell, signal: {name: done, key: "${{ trigger.body }}", data: {by: child}}}]}
  - {name: parent, steps: [{id: c, call: {workflow: child, input: 7}}, {id: a, wait: {event: done, key: 7}}]}
timeline: [{at: 0s, run: {workflow: waits}}, {at: 1h, run: {workflow: parent}}]
expect:
  runs: [{ended_at: 1h, steps: [{output: {data: {by: child}}}]}, {status: succeeded, ended_at: 1h}, {}]
---
name: an event that a run sends right after a record write reaches the run that the write triggers
workflows:
  - {name: watch, trigger: {record: {type: deal}}, steps: [{id: a, wait: {event: ready}}]}
  - {name: w, steps: [{id: write, record: {key: deal/1, set: {a: 1}}}, {id: tell, signal: {name: ready}}]}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{}, {status: succeeded, ended_at: 0s}]
---
name: max_wait is the default timeout, and the longest
workflows:
  - name: w
    steps: [{id: a, wait: {event: paid, on_timeout: continue}}, {id: b, wait: {event: paid, timeout: "${{ trigger.body }}"}}, {id: c, if: steps.b.status == "failed", wait: {callback: ok}}]
    settings: {max_wait: 2d}
timeline:
  - {at: 0s, run: {workflow: w, input: 3d}}
  - {at: 0s, refused: max_wait, apply: {name: w, steps: [{id: a, wait: {event: paid, timeout: 26d}}]}}
expect:
  runs: [{status: timed_out, ended_at: 4d, steps: [{ended_at: 2d}, {status: failed, error: {message: {contains: max_wait}}}, {}]}]
---
name: a timeout deep inside ends the whole run, even with continue, and an event at that instant is too late
workflows:
  - name: w
    steps:
      - id: both
        parallel:
          branches:
            - steps: [{id: each, loop: {over: [1, 2], steps: [{id: paid, wait: {event: paid, timeout: 1h}}]}}]
            - steps: [{id: pause, wait: {for: 1d}}]
      - {id: after, set: 1}
timeline: [{at: 0s, run: {workflow: w}}, {at: 1h, event: {name: paid}}]
expect:
  runs: [{status: timed_out, ended_at: 1h, reason: {contains: paid}, steps: [{steps: [{status: failed}, {status: cancelled}]}, {status: skipped}]}]
---
name: a callback ends its wait with the body and the query, and the first wins
workflows:
  - name: w
    steps:
      - {id: ask, http: {url: "https://x.test/ask", json: {reply_to: '${{ callback_url("ok") }}'}}}
      - {id: ok, wait: {callback: ok}}
      - {id: pause, wait: {for: 1d}}
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 1h, callback: {run: 1, name: ok, json: {by: kim}, query: {choice: "yes"}}}
  - {at: 1h, callback: {run: 1, name: ok, json: {by: lee}}, refused: already been answered}
expect:
  runs: [{status: succeeded, steps: [{}, {ended_at: 1h, output: {data: {by: kim}, query: {choice: "yes"}, timed_out: false}}, {}]}]
  calls: [{body: {reply_to: {contains: "https://bide.invalid/callbacks/"}}}]
---
name: a callback that comes before the step that sent it has returned is accepted, and used once
workflows:
  - name: w
    steps:
      - {id: ask, http: {url: "https://x.test/ask", json: {reply_to: '${{ callback_url("ok") }}'}}}
      - {id: ok, wait: {callback: ok}}
      - {id: go, http: {url: "https://x.test/go/${{ steps.ok.output.data }}"}}
mocks: [{url: "https://x.test/ask", replies: [{takes: 10s}]}]
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 1s, callback: {run: 1, name: ok, json: first}}
  - {at: 2s, callback: {run: 1, name: ok, json: second}, refused: true}
expect:
  calls: [{step: ask}, {at: 10s, url: "https://x.test/go/first"}]
---
name: a callback after its timeout is told that it expired, and changes nothing
workflows:
  - {name: fails, steps: [{id: ok, wait: {callback: ok, timeout: 1h}}]}
  - {name: goes-on, steps: [{id: ok, wait: {callback: ok, timeout: 1h, on_timeout: continue}}, {id: pause, wait: {for: 1d}}]}
timeline:
  - {at: 0s, run: {workflow: fails}}
  - {at: 0s, run: {workflow: goes-on}}
  - {at: 2h, callback: {run: 1, name: ok}, refused: expired}
  - {at: 2h, callback: {run: 2, name: ok}, refused: expired}
expect:
  runs: [{status: timed_out, ended_at: 1h}, {status: succeeded, ended_at: 25h, steps: [{output: {timed_out: true}}, {}]}]
---
name: each item of a loop has its own callback, which may come before the item starts
workflows:
  - name: w
    steps:
      - id: each
        loop:
          over: [a, b]
          steps: [{id: ask, http: {url: "https://x.test/ask", json: '${{ callback_url("ok") }}'}}, {id: ok, wait: {callback: ok}}]
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 1h, callback: {run: 1, name: ok, index: 1, json: second}}
  - {at: 2h, callback: {run: 1, name: ok, index: 0, json: first}}
expect:
  runs: [{ended_at: 2h, steps: [{output: [{data: first}, {data: second}]}]}]
  calls: [{body: {same: first}}, {body: {same: second}}]
---
name: the callback of a cancelled run is gone
workflows: [{name: w, steps: [{id: pause, wait: {for: 1d}}, {id: ok, wait: {callback: ok}}]}]
timeline: [{at: 0s, run: {workflow: w}}, {at: 1h, cancel: 1}, {at: 2h, callback: {run: 1, name: ok}, refused: nothing waits}]
