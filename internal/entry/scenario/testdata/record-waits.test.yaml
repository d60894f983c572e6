name: a condition that already holds ends the wait at once, with the record
workflows: [{name: w, steps: [{id: a, wait: {record: deal/1, when: record.total >= trigger.body}}]}]
timeline: [{at: 0s, record: {key: deal/1, set: {total: 5}}}, {at: 1h, run: {workflow: w, input: 5}}]
expect:
  runs: [{ended_at: 1h, steps: [{output: {record: {total: 5}, timed_out: false}}]}]
---
name: a condition that held only briefly ends the wait, with that version
workflows:
  - {name: w, steps: [{id: a, wait: {record: deal/1, when: record.stage == "won"}}]}
  - {name: flip, steps: [{id: each, loop: {over: [open, won, lost], steps: [{id: write, record: {key: deal/1, set: {stage: "${{ item }}"}}}]}}]}
timeline: [{at: 0s, run: {workflow: w}}, {at: 1h, run: {workflow: flip}}, {at: 2h, run: {workflow: w}}]
expect:
  runs: [{ended_at: 1h, steps: [{output: {record: {stage: won}}}]}, {}, {status: waiting}]
---
name: a run's own branch can satisfy its wait, and so can a write right after it
workflows:
  - name: w
    steps:
      - id: both
        parallel:
          branches:
            - steps: [{id: first, wait: {record: deal/1, when: record.n == 1}}]
            - steps: [{id: second, wait: {record: deal/1, when: record.n == 2}}]
            - steps: [{id: each, loop: {over: [1, 2, 3], steps: [{id: write, record: {key: deal/1, set: {n: "${{ item }}"}}}]}}]
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: [{status: succeeded, ended_at: 0s}]
---
name: a record not yet created, or deleted before the wait, counts as empty
workflows: [{name: w, steps: [{id: a, wait: {record: "deal/${{ trigger.body }}", when: record.blocked == null}}]}]
timeline:
  - {at: 0s, record: {key: deal/2, set: {blocked: true}}}
  - {at: 0s, record: {key: deal/2, delete: true}}
  - {at: 0s, record: {key: deal/2, delete: true}, refused: there is no record}
  - {at: 1m, run: {workflow: w, input: 1}}
  - {at: 1m, run: {workflow: w, input: 2}}
expect:
  runs: [{status: succeeded}, {status: succeeded}]
---
name: deleting the record fails a wait on its condition or its date
workflows:
  - {name: when, steps: [{id: a, wait: {record: deal/1, when: record.signed}}]}
  - {name: date, steps: [{id: a, wait: {record: deal/1, date: due}}]}
timeline:
  - {at: 0s, record: {key: deal/1, set: {due: 2027-01-20}}}
  - {at: 0s, run: {workflow: when}}
  - {at: 0s, run: {workflow: date}}
  - {at: 1d, record: {key: deal/1, delete: true}}
expect:
  runs: [{status: failed, ended_at: 1d, reason: {contains: deleted}}, {status: failed, ended_at: 1d}]
---
name: a condition that cannot be evaluated keeps waiting, and says why
workflows: [{name: w, steps: [{id: a, wait: {record: "deal/${{ trigger.body }}", when: record.total > 100}}]}]
timeline:
  - {at: 0s, run: {workflow: w, input: 1}}
  - {at: 0s, run: {workflow: w, input: 2}}
  - {at: 1h, record: {key: deal/1, set: {total: many}}}
  - {at: 1h, record: {key: deal/2, set: {total: many}}}
  - {at: 2h, record: {key: deal/2, set: {total: 200}}}
expect:
  runs: [{status: waiting, wake_at: null, reason: {contains: cannot be evaluated}}, {status: succeeded, ended_at: 2h}]
---
name: now() in when is refused
workflows: [{name: w, steps: [{id: a, set: 1}]}]
timeline:
  - {at: 0s, refused: now(), apply: {name: w, steps: [{id: a, wait: {record: deal/1, when: record.due < now()}}]}}
---
name: a record wait has no timeout unless it sets one, which may be longer than max_wait
until: 2028-01-01
workflows:
  - {name: open, steps: [{id: a, wait: {record: deal/1, when: record.signed}}, {id: b, set: "${{ trigger.body }}"}]}
  - name: bounded
    steps: [{id: a, wait: {record: deal/1, when: record.signed, timeout: 300d, on_timeout: continue}}]
timeline:
  - {at: 0s, run: {workflow: open, input: kept}}
  - {at: 0s, run: {workflow: bounded}}
  - {at: 360d, record: {key: deal/1, set: {signed: true}}}
expect:
  runs:
    - {status: succeeded, ended_at: 360d, steps: [{}, {output: kept}]}
    - {status: succeeded, ended_at: 300d, steps: [{output: {timed_out: true, record: null}}]}
---
name: a date that is empty or no time keeps the run waiting, and says so
workflows: [{name: w, steps: [{id: a, wait: {record: "deal/${{ trigger.body }}", date: due}}]}]
timeline:
  - {at: 0s, record: {key: deal/2, set: {due: soon}}}
  - {at: 0s, record: {key: deal/3, set: {due: 2027-01-05}}}
  - {at: 0s, run: {workflow: w, input: 1}}
  - {at: 0s, run: {workflow: w, input: 2}}
  - {at: 0s, run: {workflow: w, input: 3}}
  - {at: 1d, record: {key: deal/3, set: {due: null}}}
expect:
  runs:
    - {status: waiting, wake_at: null, reason: {contains: due is empty}}
    - {status: waiting, wake_at: null, reason: {contains: due is not a time}}
    - {status: waiting, wake_at: null, reason: {contains: due is empty}}
---
name: a date wait starts when the field is filled, keeps its offset as it moves, and ends at once if moved into the past
workflows:
  - name: w
    timezone: Europe/Berlin
    steps: [{id: a, wait: {record: "deal/${{ trigger.body }}", date: due, offset: -1d, at: "09:00"}}]
timeline:
  - {at: 0s, run: {workflow: w, input: 1}}
  - {at: 0s, run: {workflow: w, input: 2}}
  - {at: 1d, record: {key: deal/1, set: {due: 2027-01-10}}}
  - {at: 1d, record: {key: deal/2, set: {due: 2027-01-10}}}
  - {at: 2d, record: {key: deal/1, set: {due: "2027-01-19T23:30:00Z"}}}
  - {at: 3d, record: {key: deal/1, set: {owner: kim}}}
  - {at: 4d, record: {key: deal/2, set: {due: 2026-12-01}}}
expect:
  runs: [{ended_at: 2027-01-19T08:00:00Z, steps: [{output: {timed_out: false}}]}, {status: succeeded, ended_at: 4d}]
---
name: a date that moves away and back ends the wait once, and a timeout bounds it
workflows:
  - {name: w, steps: [{id: a, wait: {record: "deal/${{ trigger.body }}", date: due, timeout: 10d}}, {id: b, http: {url: "https://x.test/b"}}]}
timeline:
  - {at: 0s, record: {key: deal/1, set: {due: 2027-01-05}}}
  - {at: 0s, record: {key: deal/2, set: {due: 2027-01-05}}}
  - {at: 0s, run: {workflow: w, input: 1}}
  - {at: 0s, run: {workflow: w, input: 2}}
  - {at: 1d, record: {key: deal/1, set: {due: 2027-01-25}}}
  - {at: 1d, record: {key: deal/2, set: {due: 2027-01-25}}}
  - {at: 2d, record: {key: deal/1, set: {due: 2027-01-05}}}
expect:
  runs: [{status: succeeded, ended_at: 4d}, {status: timed_out, ended_at: 10d, steps: [{status: failed}, {status: skipped}]}]
  calls: [{at: 4d}]
