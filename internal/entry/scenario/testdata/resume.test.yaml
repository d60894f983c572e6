name: a rerun is a new run from the start, on the current version, with the same data or new input
workflows: [{name: w, trigger: {webhook: {}}, steps: [{id: a, http: {url: "https://x.test/v1/${{ trigger.body }}"}}]}]
timeline:
  - {at: 0s, webhook: {workflow: w, json: old, headers: {Idempotency-Key: k}}}
  - {at: 1h, apply: {name: w, trigger: {webhook: {}}, steps: [{id: a, http: {url: "https://x.test/v2/${{ trigger.body }}"}}]}}
  - {at: 2h, rerun: 1}
  - {at: 3h, rerun: 1, input: new}
expect:
  runs: [{id: {same: first}}, {source: rerun, parent: {same: first}, version: 2, trigger: {headers: {idempotency-key: k}}}, {source: rerun}]
  calls:
    - {url: "https://x.test/v1/old", headers: {idempotency-key: {same: one}}}
    - {url: "https://x.test/v2/old", headers: {idempotency-key: {same: two}}}
    - {url: "https://x.test/v2/new", headers: {idempotency-key: {same: three}}}
---
name: only an ended run is rerun, and only one that failed or timed out is resumed
workflows: [{name: w, steps: [{id: pause, wait: {for: 1d}}]}]
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 1h, rerun: 1, refused: waiting}
  - {at: 1h, resume: 1, refused: waiting}
  - {at: 2h, cancel: 1}
  - {at: 3h, resume: 1, refused: cancelled}
  - {at: 3h, rerun: 1}
expect:
  runs: [{status: cancelled}, {status: succeeded}]
---
name: manual_retry is read from the current version, and resume from the run's own
workflows:
  - {name: w, steps: &steps [{id: no, end: {status: failed}}], settings: {manual_retry: never, resume: false}}
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 1h, rerun: 1, refused: manual_retry}
  - {at: 1h, resume: 1, refused: manual_retry}
  - {at: 2h, apply: {name: w, steps: *steps}}
  - {at: 3h, resume: 1, refused: resume}
  - {at: 3h, rerun: 1}
  - {at: 4h, apply: {name: w, steps: *steps, settings: {manual_retry: 2h}}}
  - {at: 5h, resume: 2}
  - {at: 7h1s, resume: 2, refused: manual_retry}
expect:
  runs: [{}, {status: failed, ended_at: 5h}]
---
name: resume runs what failed and what was skipped for it, and nothing else
workflows:
  - name: w
    steps:
      - {id: first, http: {url: "https://x.test/first"}}
      - {id: off, if: 'now() > date("2027-01-01 00:30")', http: {url: "https://x.test/off"}}
      - {id: bad, http: {url: "https://x.test/bad"}}
      - {id: relies, http: {url: "https://x.test/${{ steps.first.output.body.id }}/${{ steps.bad.output.status }}"}}
      - {id: other, http: {url: "https://x.test/other"}}
      - {id: alert, if: 'steps.bad.status == "failed"', http: {url: "https://x.test/alert"}}
      - {id: cheer, if: 'steps.bad.status == "succeeded"', http: {url: "https://x.test/cheer"}}
mocks:
  - {url: "https://x.test/first", replies: [{json: {id: 7}}]}
  - {url: "https://x.test/bad", replies: [{status: 400}, {status: 201}]}
timeline: [{at: 0s, run: {workflow: w}}, {at: 1h, resume: 1}]
expect:
  runs:
    - status: succeeded
      reason: null
      started_at: 0s
      ended_at: 1h
      steps: [{ended_at: 0s}, {status: skipped}, {status: succeeded, attempts: 2, error: null}, {status: succeeded}, {ended_at: 0s}, {ended_at: 0s}, {}]
  calls: [{step: first}, {step: bad}, {step: other}, {step: alert}, {step: bad}, {url: "https://x.test/7/201"}, {step: cheer}]
---
name: resume renews the idempotency key after each outright refusal, and keeps it for good after a 5xx or a lost answer
workflows: [{name: w, steps: [{id: a, retry: never, http: {url: "https://x.test/a", json: {}}}]}]
mocks: [{url: "https://x.test/a", replies: [{status: 402}, {status: 402}, {status: 500}, {error: dropped}, {status: 402}, {status: 200}]}]
timeline: [{at: 0s, run: {workflow: w}}, {at: 1h, resume: 1}, {at: 2h, resume: 1}, {at: 3h, resume: 1}, {at: 4h, resume: 1}, {at: 5h, resume: 1}]
expect:
  runs: [{status: succeeded}]
  calls:
    - {headers: {idempotency-key: {same: first}}}
    - {headers: {idempotency-key: {same: second}}}
    - {headers: {idempotency-key: {same: third}}, times: 4}
---
name: resume gives a fresh retry period, runtime and wait timeout
workflows:
  - {name: retry, steps: [{id: a, retry: {count: 1}, http: {url: "https://x.test/down"}}]}
  - name: runtime
    steps: [{id: a, http: {url: "https://x.test/slow"}}, {id: b, http: {url: "https://x.test/slow"}}]
    settings: {max_runtime: 30s}
  - {name: timeout, steps: [{id: a, wait: {event: paid, timeout: 1h}}]}
mocks:
  - {url: "https://x.test/down", replies: [{status: 500}]}
  - {url: "https://x.test/slow", replies: [{takes: 20s}]}
timeline:
  - {at: 0s, run: {workflow: retry}}
  - {at: 1h, resume: 1}
  - {at: 2h, run: {workflow: runtime}}
  - {at: 3h, resume: 2}
  - {at: 4h, run: {workflow: timeout}}
  - {at: 6h, resume: 3}
expect:
  runs: [{status: failed, ended_at: 1h1m, steps: [{attempts: 4}]}, {status: succeeded, ended_at: 3h20s}, {status: timed_out, ended_at: 7h}]
  calls: [{}, {}, {}, {}, {step: a}, {step: b, headers: {idempotency-key: {same: b}}}, {step: b, headers: {idempotency-key: {same: b}}}]
---
name: after a resume a late event counts, a consumed one does not, and a callback works again
workflows:
  - name: w
    steps:
      - {id: one, wait: {event: part}}
      - {id: two, wait: {event: part, timeout: 1h}}
      - {id: ok, wait: {callback: ok, timeout: 1h}}
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 0s, event: {name: part, data: a}}
  - {at: 2h, event: {name: part, data: b}}
  - {at: 3h, resume: 1}
  - {at: 5h, callback: {run: 1, name: ok}, refused: expired}
  - {at: 6h, resume: 1}
  - {at: 6h30m, callback: {run: 1, name: ok, json: c}}
expect:
  runs: [{status: succeeded, steps: [{output: {data: a}}, {ended_at: 3h, output: {data: b}}, {output: {data: c}}]}]
---
name: after a resume a callback may again come before its wait
workflows:
  - name: w
    steps:
      - id: both
        parallel:
          branches:
            - steps: [{id: ask, http: {url: "https://x.test/ask", json: '${{ callback_url("ok") }}'}}]
            - steps: [{id: ok, wait: {callback: ok, timeout: 1h}}]
      - {id: pause, wait: {for: 1m}}
    settings: {on_task_failure: stop}
mocks: [{url: "https://x.test/ask", replies: [{status: 400}, {takes: 10s}]}]
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 1h, resume: 1}
  - {at: 1h1s, callback: {run: 1, name: ok}}
expect:
  runs: [{status: succeeded}]
  calls: [{body: {same: url}}, {body: {same: url}}]
---
name: resume stays on the run's own version, unless the current one is asked for
workflows:
  - name: w
    steps:
      - {id: a, http: {url: "https://x.test/a"}}
      - {id: b, http: {url: "https://x.test/bad"}}
      - {id: old, needs: [b], set: 1}
mocks:
  - {url: "https://x.test/a", replies: [{json: {id: 7}}]}
  - {url: "https://x.test/bad", replies: [{status: 404}]}
timeline:
  - {at: 0s, run: {workflow: w}}
  - at: 1h
    apply:
      name: w
      steps:
        - {id: added, http: {url: "https://x.test/added"}}
        - {id: a, http: {url: "https://x.test/changed"}}
        - {id: b, http: {url: "https://x.test/mended/${{ steps.a.output.body.id }}/${{ run.version }}"}}
  - {at: 2h, resume: 1}
  - {at: 3h, resume: 1, version: current}
expect:
  runs: [{version: 2, status: succeeded, steps: [{id: added}, {id: a, ended_at: 0s}, {id: b, attempts: 3}]}]
  calls: [{step: a}, {step: b}, {at: 2h, url: "https://x.test/bad"}, {step: added}, {url: "https://x.test/mended/7/2"}]
---
name: resume repeats only what failed in loops inside parallel inside a loop, and the output is whole
workflows:
  - name: w
    steps:
      - id: rows
        loop:
          over: [[a, bad], [c]]
          steps:
            - id: both
              parallel:
                branches:
                  - steps: [{id: pause, wait: {for: 1m}}]
                  - steps: [{id: cells, loop: {over: "${{ item }}", steps: [{id: cell, http: {url: "https://x.test/${{ item }}"}}]}}]
            - {id: row, set: "${{ map(steps.cells.output, .status) }}"}
      - {id: all, set: "${{ steps.rows.output }}"}
mocks: [{url: "https://x.test/bad", replies: [{status: 400}, {status: 201}]}]
timeline: [{at: 0s, run: {workflow: w}}, {at: 1h, resume: 1}]
expect:
  runs: [{status: succeeded, ended_at: 1h, steps: [{output: [[200, 201], [200]]}, {output: [[200, 201], [200]]}]}]
  calls: [{index: [0, 0]}, {index: [0, 1]}, {index: [1, 0]}, {at: 1h, index: [0, 1]}]
---
name: a resumed loop keeps its list and its previous, and a resumed branch its case
workflows:
  - name: w
    steps:
      - id: choose
        branch:
          - if: now().Hour() == 0
            steps:
              - id: each
                loop:
                  over: ["a${{ now().Hour() }}", "bad${{ now().Hour() }}"]
                  steps: [{id: send, http: {url: "https://x.test/${{ item }}/${{ previous?.status ?? 0 }}"}}]
          - steps: [{id: other, http: {url: "https://x.test/other"}}]
mocks: [{url: "https://x.test/bad", replies: [{status: 400}, {status: 200}]}]
timeline: [{at: 0s, run: {workflow: w}}, {at: 1h, resume: 1}]
expect:
  runs: [{status: succeeded}]
  calls: [{url: "https://x.test/a0/0"}, {url: "https://x.test/bad0/200"}, {url: "https://x.test/bad0/200"}]
---
name: resume keeps the case and the list even if the first step in them failed
workflows:
  - name: w
    steps:
      - id: choose
        if: now().Hour() == 0
        branch:
          - {if: now().Hour() == 0, steps: [{id: each, loop: {over: ["${{ now().Hour() }}"], steps: [{id: send, http: {url: "https://x.test/${{ item }}", json: {}}}]}}]}
          - steps: [{id: other, http: {url: "https://x.test/other"}}]
      - {id: plain, if: now().Hour() == 0, http: {url: "https://x.test/0", json: {}}}
mocks: [{url: "https://x.test/0", replies: [{error: dropped}, {error: dropped}, {status: 200}]}]
timeline: [{at: 0s, run: {workflow: w}}, {at: 1h, resume: 1}]
expect:
  runs: [{status: succeeded}]
  calls: [{step: send}, {step: plain}, {step: send, url: "https://x.test/0"}, {step: plain}]
---
name: a resumed loop with until goes on from the pass that failed
workflows:
  - name: w
    steps:
      - id: pages
        loop:
          until: steps.page.output.body.next == null
          steps: [{id: page, http: {url: 'https://x.test/list/${{ previous?.body.next ?? "first" }}'}}]
      - {id: count, set: "${{ len(steps.pages.output) }}"}
mocks: [{url: "https://x.test/list", replies: [{json: {next: b}}, {status: 400}, {json: {next: c}}, {json: {}}]}]
timeline: [{at: 0s, run: {workflow: w}}, {at: 1h, resume: 1}]
expect:
  runs: [{status: succeeded, steps: [{}, {output: 3}]}]
  calls: [{url: "https://x.test/list/first"}, {url: "https://x.test/list/b"}, {url: "https://x.test/list/b"}, {url: "https://x.test/list/c"}]
---
name: a loop with until that had ended makes no further pass on a resume
workflows:
  - name: w
    steps:
      - {id: poll, loop: {until: now().Hour() == 0, max: 3, steps: [{id: a, http: {url: "https://x.test/a"}}]}}
      - {id: remind, loop: {until: 'now() >= date("2027-01-01 00:02")', steps: [{id: pause, wait: {for: 1m}}]}}
      - {id: b, http: {url: "https://x.test/bad"}}
      - {id: count, needs: [b], set: "${{ len(steps.remind.output) }}"}
mocks: [{url: "https://x.test/bad", replies: [{status: 400}, {status: 200}]}]
timeline: [{at: 0s, run: {workflow: w}}, {at: 1h, resume: 1}]
expect:
  runs: [{status: succeeded, steps: [{started_at: 0s, ended_at: 0s}, {ended_at: 2m}, {}, {output: 2}]}]
  calls: [{step: a}, {step: b}, {step: b}]
---
name: resume does not run a race again, nor repeat a record write, a signal or a child that was not awaited
workflows:
  - {name: child, steps: [{id: a, set: 1}]}
  - {name: listener, steps: [{id: one, wait: {event: hello}}, {id: two, wait: {event: hello, timeout: 1d}}]}
  - name: w
    steps:
      - id: race
        parallel:
          first: true
          branches: [{steps: [{id: early, set: kept}, {id: loser, http: {url: "https://x.test/slow"}}]}, {steps: [{id: soon, wait: {for: 1s}}]}]
      - {id: write, record: {key: deal/1, set: {stage: open}}}
      - {id: tell, signal: {name: hello}}
      - {id: c, call: {workflow: child, wait: false}}
      - {id: bad, http: {url: "https://x.test/bad"}}
      - {id: read, needs: [bad], record: {key: deal/1}}
      - {id: told, needs: [bad], set: ["${{ steps.race.output.winner }}", "${{ steps.loser.status }}", "${{ steps.early.output }}"]}
mocks:
  - {url: "https://x.test/slow", replies: [{takes: 20s}]}
  - {url: "https://x.test/bad", replies: [{status: 400}, {status: 200}]}
timeline:
  - {at: 0s, run: {workflow: listener}}
  - {at: 0s, run: {workflow: w}}
  - {at: 1m, record: {key: deal/1, set: {stage: won}}}
  - {at: 1h, resume: 2}
expect:
  runs:
    - {status: timed_out}
    - {status: succeeded, steps: [{ended_at: 1s, steps: [{}, {status: cancelled}, {}]}, {}, {}, {}, {}, {output: {stage: won}}, {output: [1, cancelled, kept]}]}
    - {workflow: child}
  calls: [{step: loser}, {step: bad}, {step: bad}]
---
name: resuming a parent resumes its child and grandchild where they failed
workflows:
  - name: grandchild
    steps: [{id: a, http: {url: "https://x.test/a"}}, {id: b, retry: never, http: {url: "https://x.test/bad"}}]
  - {name: child, steps: [{id: c, call: {workflow: grandchild}}]}
  - {name: w, steps: [{id: c, call: {workflow: child}}, {id: use, set: "${{ steps.c.output.status }}"}]}
mocks: [{url: "https://x.test/bad", replies: [{status: 500}, {status: 201}]}]
timeline: [{at: 0s, run: {workflow: w}}, {at: 1h, resume: 1}]
expect:
  runs: [{status: succeeded, steps: [{}, {output: 201}]}, {status: succeeded}, {status: succeeded, ended_at: 1h}]
  calls: [{step: a}, {step: b, headers: {idempotency-key: {same: b}}}, {step: b, headers: {idempotency-key: {same: b}}}]
---
name: resume takes up a child that a stop had cancelled, and a wait that it had cut off
workflows:
  - {name: child, steps: [{id: a, http: {url: "https://x.test/a"}}, {id: pause, wait: {for: 1h}}]}
  - name: w
    steps:
      - id: all
        parallel:
          branches:
            - steps: [{id: c, call: {workflow: child}}]
            - steps: [{id: paid, wait: {event: paid}}]
            - steps: [{id: bad, http: {url: "https://x.test/bad"}}]
    settings: {on_task_failure: stop}
mocks: [{url: "https://x.test/bad", replies: [{status: 400, takes: 1s}, {status: 200}]}]
timeline: [{at: 0s, run: {workflow: w}}, {at: 1d, resume: 1}, {at: 2d, event: {name: paid}}]
expect:
  runs: [{status: succeeded, ended_at: 2d}, {status: succeeded, ended_at: 25h}]
  calls: [{at: 0s}, {at: 0s}, {step: bad, at: 1d}]
---
name: a child that was resumed by itself is not repeated when its parent is
workflows:
  - {name: child, steps: [{id: a, http: {url: "https://x.test/bad"}}, {id: pause, needs: [a], wait: {for: 1h}}, {id: b, needs: [a], set: 42}]}
  - {name: w, steps: [{id: each, loop: {over: [1, 2], steps: [{id: c, call: {workflow: child}}]}}]}
mocks: [{url: "https://x.test/bad", replies: [{status: 400}, {status: 400}, {status: 200}]}]
timeline: [{at: 0s, run: {workflow: w}}, {at: 1h, resume: 2}, {at: 3h, resume: 3}, {at: 3h30m, resume: 1}]
expect:
  runs: [{status: succeeded, ended_at: 4h, steps: [{output: [42, 42]}]}, {ended_at: 2h}, {ended_at: 4h}]
  calls: [{}, {}, {at: 1h}, {at: 3h}]
---
name: a resume on the current version moves the child too, and one on its own does not
workflows:
  - {name: child, steps: [{id: a, http: {url: "https://x.test/bad"}}]}
  - {name: w, steps: [{id: c, call: {workflow: child}}]}
mocks: [{url: "https://x.test/bad", replies: [{status: 404}]}]
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 1h, apply: {name: child, steps: [{id: a, http: {url: "https://x.test/mended"}}]}}
  - {at: 2h, resume: 1}
  - {at: 3h, resume: 1, version: current}
expect:
  runs: [{status: succeeded}, {version: 2, status: succeeded}]
  calls: [{}, {url: "https://x.test/bad"}, {url: "https://x.test/mended"}]
---
name: a call that found its workflow disabled starts the child on a resume
workflows:
  - {name: child, steps: [{id: a, set: 1}]}
  - {name: w, steps: [{id: c, call: {workflow: child}}]}
timeline: [{at: 0s, disable: child}, {at: 0s, run: {workflow: w}}, {at: 1h, enable: child}, {at: 2h, resume: 1}]
expect:
  runs: [{status: succeeded}, {triggered_at: 2h}]
---
name: while a resumed run waits, what it has yet to run is pending again
until: 2h
workflows:
  - name: w
    steps:
      - {id: bad, http: {url: "https://x.test/bad"}}
      - {id: pause, needs: [bad], wait: {for: 1d}}
      - {id: each, loop: {over: [1], steps: [{id: inner, needs: [bad], set: 1}]}}
      - {id: done, if: steps.bad.status == "failed", set: 1}
      - {id: last, needs: [pause], set: 1}
mocks: [{url: "https://x.test/bad", replies: [{status: 400}, {status: 200}]}]
timeline: [{at: 0s, run: {workflow: w}}, {at: 1h, resume: 1}]
expect:
  runs: [{status: waiting, ended_at: null, steps: [{status: succeeded}, {status: waiting}, {status: pending}, {status: succeeded}, {status: pending}]}]
---
name: a loop keeps its list once an item may have had its effect
workflows:
  - name: w
    steps:
      - {id: due, http: {url: "https://x.test/due"}}
      - {id: l, loop: {over: "${{ steps.due.output.body.ids ?? ['b'] }}", steps: [{id: pay, http: {url: "https://x.test/pay", json: {id: "${{ item }}"}}}]}}
mocks: [{url: "https://x.test/due", replies: [{status: 404}, {json: {ids: [a, b]}}]}, {url: "https://x.test/pay", replies: [{error: dropped}, {status: 200}]}]
timeline: [{at: 0s, run: {workflow: w}}, {at: 1h, resume: 1}]
expect: {calls: [{}, {body: {id: b}, headers: {idempotency-key: {same: k}}}, {}, {body: {id: b}, headers: {idempotency-key: {same: k}}}]}
