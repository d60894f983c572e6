name: a total that cannot be compared does not skip the approval
workflows:
  - name: t
    steps:
      - {id: approval, if: trigger.body.total > 1000, wait: {callback: ok}}
      - {id: pay, http: {url: "https://api.test/pay", json: {}}}
timeline: [{at: 0s, run: {workflow: t, input: {total: "50000"}}}]
expect: {runs: [{status: failed}], calls: []}
---
name: cancelling a child stops its parent
workflows:
  - {name: check, steps: [{id: w, wait: {for: 5d}}]}
  - name: order
    steps:
      - {id: check, call: {workflow: check}}
      - {id: ship, http: {url: "https://api.test/ship", json: {}}}
timeline: [{at: 0s, run: {workflow: order}}, {at: 1h, cancel: 2}]
expect: {calls: []}
---
name: a wait whose key is missing, whose date is unreadable or whose record is deleted stays shut
workflows:
  - {name: keyless, steps: [{id: approval, wait: {event: ok, key: "${{ trigger.body.id }}"}}, &pay {id: pay, http: {url: "https://x.test/pay", json: {}}}]}
  - {name: undated, steps: [{id: approval, wait: {until: "${{ trigger.body.day }}"}}, *pay]}
  - {name: deleted, steps: [{id: approval, wait: {record: deal/1, when: record.approved}}, *pay]}
timeline:
  - {at: 0s, record: {key: deal/1, set: {approved: false}}}
  - {at: 0s, run: {workflow: keyless, input: {}}}
  - {at: 0s, run: {workflow: undated, input: {day: soon}}}
  - {at: 0s, run: {workflow: deleted}}
  - {at: 1h, record: {key: deal/1, delete: true}}
expect:
  runs:
    - status: failed
      reason: {contains: approval}
      steps: [{status: failed}, {status: skipped, reason: "It comes after step approval, which did not let the run through"}]
      times: 3
  calls: []
---
name: an end that is skipped because its check failed stays shut, and a resume takes it up at the check
workflows:
  - name: w
    steps:
      - {id: check, http: {url: "https://x.test/check"}}
      - {id: fraud, if: steps.check.output.body.fraud, end: {status: cancelled}}
      - {id: pay, http: {url: "https://x.test/pay", json: {}}}
mocks: [{step: check, replies: [{status: 404}, {status: 404}, {json: {fraud: false}}]}]
timeline: [{at: 0s, run: {workflow: w}}, {at: 0s, run: {workflow: w}}, {at: 1h, resume: 2}]
expect:
  runs: [{status: failed, reason: "Step check got 404; the run did not go past step fraud"}, {status: succeeded}]
  calls: [{step: check, times: 3}, {step: pay, at: 1h}]
---
name: a gate that relies on an optional step that failed is shut, and fails the run
workflows:
  - name: w
    steps:
      - {id: check, optional: true, http: {url: "https://x.test/check"}}
      - {id: fraud, if: steps.check.output.body.fraud, end: {status: cancelled}}
      - {id: pay, http: {url: "https://x.test/pay", json: {}}}
mocks: [{step: check, replies: [{status: 404}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: failed, reason: {contains: fraud}}]
  calls: [{step: check}]
---
name: a gate that its own if turns off is open, and so is the way past a task or a call that is not awaited
workflows:
  - name: w
    steps:
      - {id: approval, if: "false", wait: {callback: ok}}
      - {id: task, http: {url: "https://x.test/bad"}}
      - {id: alone, call: {workflow: nowhere, wait: false}}
      - {id: pay, http: {url: "https://x.test/pay", json: {}}}
mocks: [{step: task, replies: [{status: 400}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect: {calls: [{step: task}, {step: pay}]}
---
name: other items and sibling branches go on, and the steps after their container do not
workflows:
  - name: w
    steps:
      - id: both
        parallel:
          branches:
            - steps:
                - id: each
                  loop:
                    over: [1h, soon, 1h]
                    steps: [{id: pause, wait: {for: "${{ item }}"}}, {id: pay, http: {url: "https://x.test/pay/${{ index }}"}}]
                - {id: after_loop, http: {url: "https://x.test/no"}}
            - steps: [{id: later, wait: {for: 1d}}, {id: sibling, http: {url: "https://x.test/sibling"}}]
      - {id: after_both, http: {url: "https://x.test/no"}}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: failed, reason: {contains: pause}}]
  calls: [{url: "https://x.test/pay/0"}, {url: "https://x.test/pay/2"}, {step: sibling}]
---
name: a loop with until makes no pass after one whose gate is shut
workflows:
  - name: w
    steps:
      - id: monthly
        loop:
          until: index >= 11
          steps: [{id: charge, http: {url: "https://x.test/charge", json: {}}}, {id: month, wait: {for: "${{ trigger.body.every }}"}}]
timeline: [{at: 0s, run: {workflow: w, input: {}}}]
expect: {runs: [{status: failed}], calls: [{step: charge}]}
---
name: a container that holds a gate and cannot start or choose is shut, and one that holds none is not
workflows:
  - name: by-if
    steps:
      - {id: c, if: trigger.body.n > 1, parallel: {branches: [{steps: &gate [{id: g, wait: {for: 1h}}]}]}}
      - &pay {id: pay, http: {url: "https://x.test/pay/${{ run.workflow }}"}}
  - {name: by-case, steps: [{id: c, branch: [{if: trigger.body.n > 1, steps: *gate}]}, *pay]}
  - {name: by-list, steps: [{id: c, loop: {over: "${{ trigger.body.n }}", steps: *gate}}, *pay]}
  - {name: by-until, steps: [{id: c, loop: {until: trigger.body.n > 1, steps: *gate}}, *pay]}
  - {name: by-max, steps: [{id: c, loop: {until: "false", max: 2, steps: *gate}}, *pay]}
  - {name: by-need, steps: [{id: bad, set: "${{ trigger.body.n + 1 }}"}, {id: c, needs: [bad], loop: {over: [1], steps: *gate}}, *pay]}
  - {name: gateless, steps: [{id: c, branch: [{if: trigger.body.n > 1, steps: [{id: g, optional: true, wait: {for: 1h}}]}]}, *pay]}
timeline:
  - {at: 0s, run: {workflow: by-if, input: &text {n: text}}}
  - {at: 0s, run: {workflow: by-case, input: *text}}
  - {at: 0s, run: {workflow: by-list, input: *text}}
  - {at: 0s, run: {workflow: by-until, input: *text}}
  - {at: 0s, run: {workflow: by-max, input: *text}}
  - {at: 0s, run: {workflow: by-need, input: *text}}
  - {at: 0s, run: {workflow: gateless, input: *text}}
expect: {runs: [{status: failed, times: 7}], calls: [{url: "https://x.test/pay/gateless"}]}
---
name: optional leaves the steps after a gate or container open, and not those after the gate inside it
workflows:
  - name: w
    steps:
      - {id: first, optional: true, wait: {for: "${{ trigger.body.none }}"}}
      - id: c
        optional: true
        parallel: {branches: [{steps: [{id: second, wait: {event: ok, timeout: 1h}}, {id: inside, http: {url: "https://x.test/no"}}]}]}
      - {id: after, http: {url: "https://x.test/after"}}
timeline: [{at: 0s, run: {workflow: w}}]
expect: {runs: [{status: succeeded}], calls: [{step: after, at: 1h}]}
---
name: a race with a shut wait is shut whoever wins, and on resume that wait has its turn
workflows:
  - name: w
    steps:
      - {id: ask, http: {url: "https://x.test/ask"}}
      - id: race
        parallel:
          first: true
          branches:
            - steps: [{id: cool_off, wait: {for: 1d}}]
            - steps:
                - {id: veto, wait: {event: veto, key: "${{ steps.ask.output.body.id }}"}}
                - {id: vetoed, end: {status: cancelled}}
      - {id: pay, http: {url: "https://x.test/pay", json: {}}}
mocks: [{step: ask, replies: [{status: 400, times: 3}, {json: {id: 2}}, {json: {id: 3}}]}]
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 0s, run: {workflow: w}}
  - {at: 0s, run: {workflow: w}}
  - {at: 1h, event: {name: veto, key: 2}}
  - {at: 2d, resume: 2}
  - {at: 3d, resume: 3}
expect:
  runs:
    - {status: failed, ended_at: 1d, reason: {contains: veto}, steps: [{}, {status: failed}, {status: skipped}]}
    - {status: cancelled}
    - {status: succeeded, ended_at: 3d, steps: [{}, {output: {winner: 0}}, {}]}
  calls: [{step: ask, times: 5}, {step: pay, at: 3d}]
---
name: a race may be won without a call that failed, but not by nobody
workflows:
  - {name: quote, steps: [{id: think, wait: {for: 1m}}, {id: no, if: trigger.body.refuse, end: {status: failed}}]}
  - name: w
    steps:
      - id: race
        parallel:
          first: true
          branches:
            - steps: [{id: a, call: {workflow: quote, input: {refuse: true}}}]
            - steps: [{id: b, call: {workflow: quote, input: {refuse: "${{ trigger.body }}"}}}]
      - {id: book, http: {url: "https://x.test/book/${{ trigger.body }}"}}
timeline: [{at: 0s, run: {workflow: w, input: false}}, {at: 1h, run: {workflow: w, input: true}}]
expect: {runs: [{status: succeeded}, {}, {}, {status: failed}, {}, {}], calls: [{url: "https://x.test/book/false"}]}
---
name: a handler of the gate, of its container or of the failure that shut it runs, and opens nothing
workflows:
  - name: w
    steps:
      - {id: other, http: {url: "https://x.test/other"}}
      - {id: check, http: {url: "https://x.test/check"}}
      - {id: key, set: "${{ steps.check.output.body.id }}"}
      - {id: c, parallel: {branches: [{steps: [{id: approval, wait: {event: ok, key: "${{ steps.key.output }}"}}]}]}}
      - {id: of_gate, if: steps.approval.status != "succeeded", http: {url: "https://x.test/tell"}}
      - {id: of_container, if: steps.c.error != null, http: {url: "https://x.test/tell"}}
      - {id: of_failure, if: steps.check.error.status == 404, http: {url: "https://x.test/tell"}}
      - {id: untrue, if: steps.approval.status == "succeeded", http: {url: "https://x.test/no"}}
      - {id: unrelated, if: steps.other.status == "succeeded", http: {url: "https://x.test/no"}}
      - {id: in_need, if: steps.check.status == "failed", needs: [check], http: {url: "https://x.test/no"}}
      - {id: second, wait: {callback: second}}
      - {id: of_second, if: steps.second.status != "failed", http: {url: "https://x.test/no"}}
      - {id: plain, http: {url: "https://x.test/no"}}
mocks: [{step: check, replies: [{status: 404}]}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: failed}]
  calls: [{step: other}, {step: check}, {step: of_gate}, {step: of_container}, {step: of_failure}]
---
name: behind a shut gate a branch takes only a case that handles it
workflows:
  - name: w
    steps:
      - {id: approval, wait: {for: "${{ trigger.body.none }}"}}
      - id: handled
        branch:
          - {if: "true", steps: [{id: plain, http: {url: "https://x.test/no"}}]}
          - {if: steps.approval.status == "failed", steps: [{id: tell, http: {url: "https://x.test/tell"}}]}
      - id: unhandled
        branch:
          - {if: steps.approval.status == "succeeded", steps: [{id: approved, http: {url: "https://x.test/no"}}]}
          - steps: [{id: otherwise, http: {url: "https://x.test/no"}}]
timeline: [{at: 0s, run: {workflow: w}}]
expect: {runs: [{status: failed, steps: [{}, {status: succeeded}, {status: skipped}]}], calls: [{step: tell}]}
---
name: a handler that is a gate and fails shuts the list anew, and with stop no handler runs
workflows:
  - name: twice
    steps: &steps
      - {id: first, wait: {for: "${{ trigger.body.none }}"}}
      - {id: second, if: steps.first.status == "failed", wait: {for: "${{ trigger.body.none }}"}}
      - {id: pay, if: steps.first.status == "failed", http: {url: "https://x.test/no"}}
      - {id: tell, if: steps.second.status == "failed", http: {url: "https://x.test/${{ run.workflow }}"}}
  - {name: stops, steps: *steps, settings: {on_task_failure: stop}}
timeline: [{at: 0s, run: {workflow: twice}}, {at: 0s, run: {workflow: stops}}]
expect: {calls: [{url: "https://x.test/twice"}]}
---
name: only a handler can end a run with a shut gate as a success
workflows:
  - name: handler
    steps:
      - &gate {id: approval, wait: {for: "${{ trigger.body.none }}"}}
      - {id: fine, if: steps.approval.status == "failed", end: {status: succeeded}}
  - name: sibling
    steps: [{id: p, parallel: {branches: [{steps: [*gate]}, {steps: [&pause {id: pause, wait: {for: 1h}}, {id: fine, end: {status: succeeded}}]}]}}]
  - name: racer
    steps: [{id: p, parallel: {first: true, branches: [{steps: [*gate]}, {steps: [*pause, {id: fine, end: {}}]}]}}]
timeline: [{at: 0s, run: {workflow: handler}}, {at: 0s, run: {workflow: sibling}}, {at: 0s, run: {workflow: racer}}]
expect: {runs: [{status: succeeded}, {status: failed, reason: {contains: approval}, times: 2}]}
---
name: a gate deep in one item holds back only that item and what follows the loop, through two resumes
workflows:
  - name: w
    steps:
      - {id: check, http: {url: "https://x.test/fraud"}}
      - {id: l, loop: {over: "${{ [1, 2] }}", steps: [{id: par, parallel: {branches: [{steps: [{id: b, branch: [{if: "item == 2", steps: [{id: stop, if: steps.check.output.body.fraud, end: {status: cancelled}}]}]}]}, {steps: [{id: sib, http: {url: "https://x.test/sib"}}]}]}}, {id: pay, http: {method: POST, url: "https://x.test/pay"}}]}}
      - {id: after, http: {url: "https://x.test/after"}}
mocks: [{url: "https://x.test/fraud", replies: [{status: 404}, {status: 404}, {json: {fraud: false}}]}, {url: "https://x.test/", replies: [{}]}]
timeline: [{at: 0s, run: {workflow: w}}, {at: 1h, resume: 1}, {at: 2h, resume: 1}]
expect: {runs: [{status: succeeded}], calls: [{step: check}, {step: sib}, {step: pay, index: [0]}, {step: sib}, {step: check, at: 1h}, {step: check, at: 2h}, {step: pay, index: [1]}, {step: after}]}
---
name: after a resume a branch chooses anew, although a case of it had handled the gate
workflows:
  - name: w
    steps:
      - {id: check, http: {url: "https://x.test/check"}}
      - {id: stop, if: steps.check.output.body.fraud, end: {status: cancelled}}
      - id: b
        branch:
          - {if: "trigger.body.vip", steps: [{id: vip, http: {method: POST, url: "https://x.test/vip"}}]}
          - {if: 'steps.check.status == "failed"', steps: [{id: tell, http: {method: POST, url: "https://x.test/tell"}}]}
          - {steps: [{id: pay, http: {method: POST, url: "https://x.test/pay"}}]}
mocks: [{url: "https://x.test/check", replies: [{status: 404}, {json: {fraud: false}}]}]
timeline: [{at: 0s, run: {workflow: w, input: {vip: true}}}, {at: 1h, resume: 1}]
expect: {runs: [{status: succeeded}], calls: [{step: check}, {step: tell}, {step: check}, {step: vip}]}
---
name: an until that reads a shut gate lets the loop make another pass, and the loop stays shut
workflows:
  - name: w
    steps:
      - {id: l, loop: {until: 'steps.ok.status == "succeeded"', max: 3, steps: [{id: ask, http: {method: POST, url: "https://x.test/ask"}}, {id: ok, wait: {for: "${{ index == 0 ? trigger.body.none : '1h' }}"}}]}}
      - {id: pay, http: {method: POST, url: "https://x.test/pay"}}
timeline: [{at: 0s, run: {workflow: w, input: {}}}]
expect: {runs: [{status: failed, ended_at: 1h}], calls: [{step: ask, times: 2}]}
---
name: a race stays shut by its wait although a handler that is a call fails too
workflows:
  - {name: alert, steps: [{id: no, end: {status: failed}}]}
  - name: w
    steps:
      - id: race
        parallel:
          first: true
          branches:
            - steps:
                - {id: veto, wait: {event: veto, key: "${{ trigger.body.id }}"}}
                - {id: tell, if: 'steps.veto.status == "failed"', call: {workflow: alert}}
            - steps: [{id: timer, wait: {for: 1h}}]
      - {id: pay, http: {method: POST, url: "https://x.test/pay"}}
timeline: [{at: 0s, run: {workflow: w, input: {}}}]
expect: {calls: []}
---
name: a resumed race is not won again before the call that shut it has had its turn
workflows:
  - {name: check, steps: [{id: ask, http: {url: "https://x.test/fraud"}}]}
  - name: w
    steps:
      - id: race
        parallel:
          first: true
          branches:
            - steps:
                - {id: fraud, call: {workflow: check}}
                - {id: stop, if: steps.fraud.output.body.fraud, end: {status: cancelled}}
                - {id: go, wait: {event: go, key: "1"}}
            - steps: [{id: timer, wait: {for: 1h}}]
      - {id: pay, http: {method: POST, url: "https://x.test/pay"}}
mocks: [{url: "https://x.test/fraud", replies: [{status: 404}, {json: {fraud: true}, takes: 1s}]}]
timeline: [{at: 0s, run: {workflow: w}}, {at: 2h, resume: 1}]
expect: {calls: [{step: ask}, {step: ask}], runs: [{status: cancelled}, {}]}
