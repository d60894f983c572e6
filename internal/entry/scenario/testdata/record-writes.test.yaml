name: in a set, record is the record as it is in that commit
workflows:
  - name: w
    steps:
      - {id: each, loop: {over: "${{ 1..50 }}", concurrency: 50, steps: [{id: add, record: {key: count/1, set: {n: "${{ (record.n ?? 0) + 1 }}"}}}]}}
      - {id: read, record: {key: count/1}}
timeline: [{at: 0s, run: {workflow: w}}, {at: 1s, run: {workflow: w}}]
expect: {runs: [{steps: [{}, {output: {n: 50}}]}, {steps: [{}, {output: {n: 100}}]}]}
---
name: writing back a read that is out of date is a conflict, and a resume repeats the read but not its write
workflows:
  - name: w
    steps:
      - {id: read, record: {key: count/1, set: {visits: "${{ (record.visits ?? 0) + 1 }}"}}}
      - {id: pause, wait: {for: 1m}}
      - {id: write, record: {key: count/1, set: {n: "${{ (steps.read.output.n ?? 0) + 1 }}"}}}
timeline: [{at: 0s, run: {workflow: w}}, {at: 0s, run: {workflow: w}}, {at: 0s, run: {workflow: w}}, {at: 1h, resume: 2}]
expect:
  runs:
    - {status: succeeded, steps: [{}, {}, {output: {n: 1}}]}
    - {status: succeeded, ended_at: 1h, steps: [{output: {n: 1}}, {}, {output: {n: 2, visits: 3}}]}
    - {status: failed, steps: [{}, {}, {error: {code: conflict, message: {contains: "(record.n ?? 0) + 1"}}}]}
---
name: no conflict comes of another field, another record, a field that is only read, or the run's own write
workflows:
  - name: w
    steps:
      - {id: read, record: {key: deal/1}}
      - {id: pause, wait: {for: 1h}}
      - {id: nested, record: {key: deal/1, set: {stats: {own: "${{ steps.read.output.stats.own + 1 }}"}}}}
      - {id: again, record: {key: deal/1, set: {stats: {own: "${{ steps.read.output.stats.own + 2 }}"}}}}
      - {id: only_read, record: {key: deal/1, set: {was: "${{ steps.read.output.stage }}"}}}
      - {id: other, record: {key: deal/2, set: {stage: "${{ steps.read.output.stage }}"}}}
      - {id: whole, record: {key: deal/1, set: "${{ merge(steps.read.output, {seen: true}) }}"}}
timeline:
  - {at: 0s, record: {key: deal/1, set: {stage: new, stats: {own: 1, theirs: 1}}}}
  - {at: 0s, run: {workflow: w}}
  - {at: 1m, record: {key: deal/1, set: {stage: won, stats: {theirs: 2}}}}
expect:
  runs: [{steps: [{status: succeeded, times: 4}, {output: {was: new, stats: {own: 3, theirs: 2}}}, {status: succeeded}, {error: {code: conflict}}]}]
---
name: a path that is absent leaves its field alone, and a null that is written or really held deletes it
workflows:
  - name: w
    steps:
      - {id: off, if: "false", set: 1}
      - id: write
        record:
          key: contact/1
          set:
            absent: ${{ trigger.body.absent }}
            deep: ${{ trigger.body.held.deeper }}
            either: ${{ trigger.body.absent ?? trigger.body.missing }}
            chosen: "${{ true ? trigger.body.list[3] : 1 }}"
            found: ${{ find(trigger.body.list, false) }}
            skipped: ${{ steps.off.output }}
            address: {city: "${{ trigger.body.city }}"}
            built: "${{ {a: trigger.body.absent, b: trigger.body.held} }}"
            merged: "${{ merge({c: 3}, {a: trigger.body.absent}) }}"
            list: ["${{ trigger.body.absent }}"]
            held: ${{ trigger.body.held }}
            indexed: ${{ trigger.body.list[0] }}
            written: null
            defaulted: ${{ trigger.body.absent ?? null }}
      - {id: all, set: "${{ toJSON(steps.write.output) }}"}
timeline:
  - at: 0s
    record:
      key: contact/1
      set: {absent: 1, deep: 1, either: 1, chosen: 1, found: 1, skipped: 1, address: none, built: {a: 1, b: 2}, merged: {a: 1}, held: 1, indexed: 1, written: 1, defaulted: 1}
  - {at: 0s, run: {workflow: w, input: {held: null, list: [null]}}}
expect:
  runs:
    - steps:
        - {times: 2}
        - output: '{"absent":1,"address":"none","built":{"a":1},"chosen":1,"deep":1,"either":1,"found":1,"list":[null],"merged":{"a":1,"c":3},"skipped":1}'
---
name: a resume repeats only the read of the item that met a conflict
workflows:
  - name: w
    steps:
      - id: each
        loop:
          over: ${{ ["a", "b"] }}
          steps:
            - {id: read, record: {key: "stock/${{ item }}"}}
            - {id: nap, wait: {for: 1h}}
            - {id: write, record: {key: "stock/${{ item }}", set: {n: "${{ steps.read.output.n - 1 }}"}}}
timeline:
  - {at: 0s, record: {key: stock/a, set: {n: 10}}}
  - {at: 0s, record: {key: stock/b, set: {n: 10}}}
  - {at: 0s, run: {workflow: w}}
  - {at: 90m, record: {key: stock/b, set: {n: 50}}}
  - {at: 3h, resume: 1}
expect: {runs: [{status: succeeded, ended_at: 3h, steps: [{output: [{n: 9}, {n: 49}]}]}]}
---
name: an end decides anew on a read that a resume repeats
workflows:
  - name: w
    steps:
      - {id: read, record: {key: a/1}}
      - {id: low, if: steps.read.output.n < 10, end: {status: cancelled, reason: too little}}
      - {id: nap, wait: {for: 1h}}
      - {id: write, record: {key: a/1, set: {n: "${{ steps.read.output.n - 10 }}"}}}
timeline:
  - {at: 0s, record: {key: a/1, set: {n: 10}}}
  - {at: 0s, run: {workflow: w}}
  - {at: 1m, record: {key: a/1, set: {n: 5}}}
  - {at: 3h, resume: 1}
expect: {runs: [{status: cancelled}]}
---
name: the run's own write does not hide an earlier change by someone else
workflows:
  - name: w
    steps:
      - {id: read, record: {key: a/1}}
      - {id: nap, wait: {for: 1h}}
      - {id: fee, record: {key: a/1, set: {n: "${{ record.n - 1 }}"}}}
      - {id: write, record: {key: a/1, set: {n: "${{ steps.read.output.n - 11 }}"}}}
timeline:
  - {at: 0s, record: {key: a/1, set: {n: 100}}}
  - {at: 1s, run: {workflow: w}}
  - {at: 1m, record: {key: a/1, set: {n: 500}}}
expect: {runs: [{status: failed}]}
