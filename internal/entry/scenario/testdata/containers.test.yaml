name: a branch runs the first case that holds, the last without if, or none
workflows:
  - name: w
    steps:
      - id: size
        branch:
          - {if: trigger.body > 100, steps: [{id: large, set: 1}]}
          - {if: trigger.body > 10, steps: [{id: medium, set: 1}]}
          - steps: [{id: small, set: 1}]
      - {id: none, branch: [{if: trigger.body < 0, steps: [{id: negative, set: 1}]}]}
timeline: [{at: 0s, run: {workflow: w, input: 500}}, {at: 0s, run: {workflow: w, input: 5}}]
expect:
  runs:
    - status: succeeded
      steps:
        - {status: succeeded, steps: [{status: succeeded}, {status: skipped}, {status: skipped}]}
        - {status: succeeded, steps: [{status: skipped}]}
    - steps: [{steps: [{status: skipped}, {status: skipped}, {id: small, status: succeeded}]}, {}]
---
name: a branch whose condition cannot be evaluated fails, and takes no other case
workflows:
  - name: w
    steps:
      - {id: size, branch: [{if: trigger.body > 100, steps: [{id: large, set: 1}]}, {steps: [{id: small, set: 1}]}]}
      - {id: after, set: "${{ steps.small.output }}"}
timeline: [{at: 0s, run: {workflow: w, input: many}}]
expect:
  runs: [{status: failed, steps: [{status: failed, steps: [{status: skipped}, {status: skipped}]}, {status: skipped}]}]
---
name: a loop gives item, index and previous, and its output is each item's last
workflows:
  - name: w
    steps:
      - id: each
        loop:
          over: ${{ trigger.body }}
          steps:
            - {id: pause, wait: {for: 1h}}
            - {id: sum, set: {index: "${{ index }}", total: "${{ (previous?.total ?? 0) + item }}"}}
      - {id: pause_again, wait: {for: 1h}}
      - {id: totals, set: "${{ map(steps.each.output, .total) }}"}
timeline: [{at: 0s, run: {workflow: w, input: [5, 6, 7]}}]
expect:
  runs:
    - ended_at: 4h
      steps:
        - output: [{index: 0}, {index: 1}, {index: 2}]
          steps: [{id: pause, index: 0}, {id: sum, index: 0}, {id: pause, index: 1}, {id: sum, index: 1}, {id: pause, index: 2}, {id: sum, index: 2}]
        - {}
        - {output: [5, 11, 18]}
---
name: a loop over an empty list succeeds, and one over anything else fails
workflows:
  - name: w
    steps:
      - {id: each, loop: {over: "${{ trigger.body.ids }}", steps: [{id: a, set: 1}]}}
      - {id: count, set: "${{ len(steps.each.output) }}"}
timeline:
  - {at: 0s, run: {workflow: w, input: {ids: []}}}
  - {at: 0s, run: {workflow: w, input: {ids: "1,2"}}}
  - {at: 0s, run: {workflow: w, input: {}}}
expect:
  runs:
    - {status: succeeded, steps: [{output: []}, {output: 0}]}
    - {status: failed, reason: {contains: must be a list}}
    - {status: failed, steps: [{status: failed}, {status: skipped}]}
---
name: concurrency bounds the items under way, and the output keeps the list's order
workflows:
  - name: w
    steps:
      - id: each
        loop:
          over: [3h, 1h, 1h, 2h]
          concurrency: 2
          steps:
            - {id: start, http: {url: "https://x.test/${{ index }}"}}
            - {id: pause, wait: {for: "${{ item }}"}}
            - {id: done, set: "${{ index }}"}
      - {id: all, set: "${{ steps.each.output }}"}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{ended_at: 4h, steps: [{}, {output: [0, 1, 2, 3]}]}]
  calls: [{at: 0s}, {at: 0s}, {at: 1h}, {at: 2h}]
---
name: an item whose last step is skipped has a null output, and sees no other item's steps
workflows:
  - name: w
    steps:
      - id: each
        loop:
          over: [1, 2, 3]
          steps:
            - {id: odd, branch: [{if: item % 2 == 1, steps: [{id: mark, set: "${{ item }}"}]}]}
            - {id: last, if: item < 3, set: "${{ steps.mark.output ?? 0 }}"}
      - {id: all, set: "${{ steps.each.output }}"}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{steps: [{output: [1, 0, null]}, {output: [1, 0, null]}]}]
---
name: loops inside loops keep their own items, and see the outer item's steps
workflows:
  - name: w
    steps:
      - id: rows
        loop:
          over: [[a, b], [], [c]]
          concurrency: 3
          steps:
            - {id: row, set: "${{ index }}"}
            - id: cells
              loop:
                over: ${{ item }}
                steps: [{id: pause, wait: {for: 1h}}, {id: cell, set: "${{ steps.row.output }}${{ item }}${{ index }}"}]
      - {id: all, set: "${{ steps.rows.output }}"}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{ended_at: 2h, steps: [{output: [[0a0, 0b1], [], [2c0]]}, {output: [[0a0, 0b1], [], [2c0]]}]}]
---
name: a loop repeats until its condition holds, and pages by previous
workflows:
  - name: w
    steps:
      - id: pages
        loop:
          until: steps.page.output.body.next == null
          max: 3
          steps:
            - {id: pause, wait: {for: 1m}}
            - {id: page, http: {url: 'https://x.test/list/${{ previous?.body.next ?? "first" }}'}}
      - {id: count, set: "${{ len(steps.pages.output) }}"}
mocks: [{url: "https://x.test/list", replies: [{json: {next: b}}, {json: {next: c}}, {json: {}}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: succeeded, steps: [{}, {output: 3}]}]
  calls: [{url: "https://x.test/list/first"}, {url: "https://x.test/list/b"}, {url: "https://x.test/list/c", at: 3m}]
---
name: a loop with until runs at most max times, and ends when what its until reads has failed
workflows:
  - name: w
    steps:
      - {id: poll, loop: {until: steps.a.output.body.done, max: 2, steps: [{id: a, http: {url: "https://x.test/a"}}]}}
      - {id: broken, loop: {until: steps.b.output.body.done, max: 5, steps: [{id: b, http: {url: "https://x.test/bad"}}]}}
mocks: [{url: "https://x.test/bad", replies: [{status: 400}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{steps: [{error: {message: {contains: max}}}, {status: failed}]}]
  calls: [{step: a}, {step: a}, {step: b}]
---
name: parallel branches run side by side, and the next step waits for all
workflows:
  - name: w
    steps:
      - id: all
        parallel:
          branches:
            - steps: [{id: a, http: {url: "https://x.test/slow"}}, {id: b, http: {url: "https://x.test/slow"}}]
            - steps: [{id: c, http: {url: "https://x.test/slow"}}]
      - {id: d, http: {url: "https://x.test/d"}}
mocks: [{url: "https://x.test/slow", replies: [{takes: 5s}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  calls: [{step: a, at: 0s}, {step: c, at: 0s}, {step: b, at: 5s}, {step: d, at: 10s}]
---
name: the winner of a race cancels attempts, retries, loops, callbacks and children of the others
workflows:
  - {name: child, steps: [{id: pause, wait: {for: 1d}}]}
  - name: w
    steps:
      - id: race
        parallel:
          first: true
          branches:
            - steps: [{id: slow, http: {url: "https://x.test/slow"}}, {id: never, set: 1}]
            - steps: [{id: flaky, retry: {}, http: {url: "https://x.test/flaky"}}]
            - steps: [{id: soon, wait: {for: 10s}}]
            - steps: [{id: each, loop: {over: [1, 2], steps: [{id: c, call: {workflow: child}}]}}]
            - steps: [{id: ok, wait: {callback: ok}}]
      - {id: after, wait: {for: 1h}}
      - {id: told, set: ["${{ steps.race.output.winner }}", "${{ steps.slow.status }}", "${{ steps.slow.output }}"]}
mocks:
  - {url: "https://x.test/slow", replies: [{takes: 20s}]}
  - {url: "https://x.test/flaky", replies: [{status: 500}]}
timeline: [{at: 0s, run: {workflow: w}}, {at: 1m, callback: {run: 1, name: ok}, refused: true}]
expect:
  runs:
    - status: succeeded
      steps:
        - output: {winner: 2}
          ended_at: 10s
          steps: [{status: cancelled}, {status: skipped}, {status: cancelled}, {status: succeeded}, {status: cancelled}, {status: cancelled}]
        - {}
        - {output: [2, cancelled, null]}
    - {status: cancelled, ended_at: 10s}
  calls: [{step: slow, status: null}, {step: flaky}]
---
name: a branch that fails does not win a race, which fails only if all do
workflows:
  - name: w
    steps:
      - id: race
        parallel:
          first: true
          branches:
            - steps: [{id: a, http: {url: "https://x.test/bad"}}]
            - steps: [{id: pause, wait: {for: 1m}}, {id: b, http: {url: "https://x.test/${{ trigger.body }}"}}]
mocks: [{url: "https://x.test/bad", replies: [{status: 400}]}]
timeline: [{at: 0s, run: {workflow: w, input: good}}, {at: 0s, run: {workflow: w, input: bad}}]
expect:
  runs: [{status: succeeded, steps: [{output: {winner: 1}}]}, {status: failed, steps: [{status: failed}]}]
---
name: each item of a loop has its own race
workflows:
  - name: w
    steps:
      - id: each
        loop:
          over: [a, b]
          concurrency: 2
          steps:
            - id: race
              parallel:
                first: true
                branches: [{steps: [{id: paid, wait: {event: paid, key: "${{ item }}"}}]}, {steps: [{id: late, wait: {for: 1d}}]}]
      - {id: winners, set: "${{ map(steps.each.output, .winner) }}"}
timeline: [{at: 0s, run: {workflow: w}}, {at: 1h, event: {name: paid, key: b}}]
expect:
  runs: [{ended_at: 1d, steps: [{}, {output: [1, 0]}]}]
---
name: open containers show what is open inside them, and the run is suspended if any step is
until: 30s
workflows:
  - name: w
    steps:
      - id: both
        parallel:
          branches:
            - steps: [{id: each, loop: {over: [1, 2], steps: [{id: pause, wait: {for: 40s}}, {id: next, set: 1}]}}]
            - steps: [{id: a, retry: {}, http: {url: "https://x.test/a"}}]
mocks: [{url: "https://x.test/a", replies: [{status: 500}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs:
    - status: suspended
      wake_at: 40s
      steps: [{status: suspended, steps: [{status: waiting, steps: [{status: waiting, index: 0}, {status: pending}]}, {status: suspended}]}]
---
name: end stops the run with its status and reason
workflows:
  - name: w
    steps:
      - {id: done, if: trigger.body == 1, end: {status: succeeded}}
      - {id: bad, if: trigger.body == 2, end: {status: failed, reason: "Order ${{ trigger.body }} is out of stock"}}
      - {id: off, if: trigger.body == 3, end: {status: cancelled}}
      - {id: a, http: {url: "https://x.test/a"}}
    settings: {notify: {on_failure: [{email: ops@example.com}]}}
timeline: [{at: 0s, run: {workflow: w, input: 1}}, {at: 0s, run: {workflow: w, input: 2}}, {at: 0s, run: {workflow: w, input: 3}}]
expect:
  runs:
    - {status: succeeded, steps: [{status: succeeded}, {status: skipped}, {status: skipped}, {status: skipped}]}
    - {status: failed, reason: Order 2 is out of stock}
    - {status: cancelled, reason: {contains: "off"}}
  calls: []
  notifications: [{step: bad, count: 1}]
---
name: end deep inside containers ends the whole run, and cancels what is open
workflows:
  - {name: child, steps: [{id: pause, wait: {for: 1d}}]}
  - name: w
    steps:
      - id: both
        parallel:
          branches:
            - steps: [{id: c, call: {workflow: child}}]
            - steps:
                - id: each
                  loop:
                    over: [1, 2, 3]
                    steps: [{id: pause, wait: {for: 1h}}, {id: check, branch: [{if: item == 2, steps: [{id: stop, end: {status: succeeded}}]}]}]
      - {id: after, set: 1}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs:
    - {status: succeeded, ended_at: 2h, steps: [{steps: [{status: cancelled}, {}]}, {status: skipped}]}
    - {status: cancelled, ended_at: 2h}
---
name: a record step merges fields, and without set it reads
workflows:
  - name: w
    steps:
      - {id: absent, record: {key: deal/2}}
      - {id: write, record: {key: "deal/${{ trigger.body }}", set: {stage: won, owner: null, address: {zip: "01067"}}}}
      - {id: read, record: {key: deal/1}}
timeline:
  - {at: 0s, record: {key: deal/1, set: {stage: open, owner: kim, total: 5, address: {city: Dresden}}}}
  - {at: 0s, run: {workflow: w, input: 1}}
expect:
  runs:
    - status: succeeded
      steps: [{output: null}, {output: {stage: won, total: 5}}, {output: {stage: won, owner: null, total: 5, address: {city: Dresden, zip: "01067"}}}]
