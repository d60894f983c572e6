name: expire_waiting_after cancels a run in an event, a callback or an empty date, and no other wait
workflows:
  - {name: event, steps: [{id: a, wait: {event: paid, on_timeout: continue}}], settings: &expire {expire_waiting_after: 2d}}
  - {name: callback, steps: [{id: a, wait: {callback: ok}}], settings: *expire}
  - {name: date, steps: [{id: a, wait: {record: "deal/${{ trigger.body }}", date: due}}], settings: *expire}
  - {name: child, steps: [{id: a, wait: {for: 5d}}], settings: *expire}
  - {name: parent, steps: [{id: a, call: {workflow: child}}], settings: *expire}
timeline:
  - {at: 0s, record: {key: deal/2, set: {due: 2027-01-06}}}
  - {at: 0s, run: {workflow: event}}
  - {at: 0s, run: {workflow: callback}}
  - {at: 0s, run: {workflow: date, input: 1}}
  - {at: 0s, run: {workflow: date, input: 2}}
  - {at: 0s, run: {workflow: parent}}
  - {at: 3d, callback: {run: 2, name: ok}, refused: true}
expect:
  runs:
    - {status: cancelled, ended_at: 2d, reason: {contains: expire_waiting_after}}
    - {status: cancelled, ended_at: 2d}
    - {status: cancelled, ended_at: 2d}
    - {status: succeeded, ended_at: 5d}
    - {status: succeeded}
    - {status: succeeded}
---
name: it counts for each wait apart, from when a date became empty, and is not reset by other changes
workflows:
  - {name: twice, steps: [{id: a, wait: {event: one}}, {id: b, wait: {event: two}}], settings: &expire {expire_waiting_after: 2d}}
  - {name: date, steps: [{id: a, wait: {record: deal/1, date: due}}], settings: *expire}
  - {name: when, steps: [{id: a, wait: {record: deal/1, when: record.signed}}], settings: *expire}
timeline:
  - {at: 0s, record: {key: deal/1, set: {due: 2027-01-20}}}
  - {at: 0s, run: {workflow: twice}}
  - {at: 0s, run: {workflow: date}}
  - {at: 0s, run: {workflow: when}}
  - {at: 1d, event: {name: one}}
  - {at: 1d, record: {key: deal/1, set: {owner: kim}}}
  - {at: 5d, record: {key: deal/1, set: {due: ""}}}
  - {at: 6d, record: {key: deal/1, set: {owner: lee}}}
expect:
  runs: [{status: cancelled, ended_at: 3d}, {status: cancelled, ended_at: 7d}, {status: cancelled, ended_at: 2d}]
---
name: added later, it reaches runs that already wait
workflows: [{name: w, steps: &steps [{id: a, wait: {record: deal/1, when: record.signed}}]}]
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 9d, run: {workflow: w}}
  - {at: 10d, apply: {name: w, steps: *steps, settings: {expire_waiting_after: 5d}}}
expect:
  runs: [{status: cancelled, version: 1, ended_at: 10d}, {status: cancelled, ended_at: 14d}]
---
name: lengthened or removed later, it lets runs wait on
workflows:
  - {name: longer, steps: &steps [{id: a, wait: {record: deal/1, when: record.signed}}], settings: {expire_waiting_after: 2d}}
  - {name: removed, steps: *steps, settings: {expire_waiting_after: 2d}}
timeline:
  - {at: 0s, run: {workflow: longer}}
  - {at: 0s, run: {workflow: removed}}
  - {at: 1d, apply: {name: longer, steps: *steps, settings: {expire_waiting_after: 5d}}}
  - {at: 1d, apply: {name: removed, steps: *steps}}
expect:
  runs: [{status: cancelled, ended_at: 5d}, {status: waiting, wake_at: null}]
---
name: an ended run is kept for 90 days, or its retention, and a live one for as long as it lives
until: 100d
workflows:
  - {name: usual, steps: [{id: a, set: "${{ trigger.body }}"}]}
  - {name: brief, steps: [{id: a, wait: {for: "${{ trigger.body.wait }}"}}], settings: {retention: 1d}}
timeline:
  - {at: 0s, run: {workflow: brief, input: {wait: 1h, note: forget-me}}}
  - {at: 0s, run: {workflow: brief, input: {wait: 99d12h}}}
  - {at: 26h, rerun: 1, refused: retention}
  - {at: 9d, run: {workflow: usual, input: forget-me}}
  - {at: 11d, run: {workflow: usual}}
expect:
  runs: [{workflow: brief, status: succeeded, trigger: {body: {wait: 99d12h}}}, {workflow: usual, triggered_at: 11d}]
---
name: a child that failed is kept for as long as its parent could resume it
workflows:
  - name: child
    steps: [{id: a, http: {url: "https://x.test/a"}}, {id: b, http: {url: "https://x.test/bad"}}]
    settings: {retention: 1h}
  - {name: w, steps: [{id: c, call: {workflow: child}}, {id: pause, if: steps.c.status == "failed", wait: {for: 40d}}]}
until: 110d
mocks: [{url: "https://x.test/bad", replies: [{status: 400}, {status: 200}]}]
timeline: [{at: 0s, run: {workflow: w}}, {at: 100d, resume: 1}]
expect:
  runs: [{workflow: w, status: succeeded}]
  calls: [{step: a}, {step: b}, {step: b, at: 100d}]
---
name: a failed child goes when its parent does
workflows:
  - {name: grandchild, steps: [{id: no, end: {status: failed}}], settings: {retention: 1h}}
  - {name: child, steps: [{id: c, call: {workflow: grandchild}}], settings: {retention: 1h}}
  - {name: w, steps: [{id: c, call: {workflow: child}}], settings: {retention: 2d}}
timeline: [{at: 0s, run: {workflow: w}}]
expect:
  runs: []
---
name: a parent keeps the output of a child that is gone
workflows:
  - {name: child, steps: [{id: a, set: 42}], settings: {retention: 1h}}
  - {name: w, steps: [{id: c, call: {workflow: child}}, {id: use, http: {url: "https://x.test/${{ steps.c.output }}"}}]}
mocks: [{url: "https://x.test/42", replies: [{status: 400}, {status: 200}]}]
timeline: [{at: 0s, run: {workflow: w}}, {at: 5d, resume: 1}]
expect:
  runs: [{status: succeeded}]
  calls: [{}, {url: "https://x.test/42"}]
---
name: a resumed run is kept from its new end
until: 200d
workflows:
  - name: w
    steps: [{id: a, set: early}, {id: b, http: {url: "https://x.test/bad"}}, {id: pause, needs: [b], wait: {for: 60d}}, {id: c, needs: [b], set: "${{ steps.a.output }}"}]
mocks: [{url: "https://x.test/bad", replies: [{status: 400}, {status: 200}]}]
timeline: [{at: 0s, run: {workflow: w}}, {at: 89d, resume: 1}]
expect:
  runs: [{status: succeeded, ended_at: 149d, steps: [{output: early}, {}, {}, {output: early}]}]
