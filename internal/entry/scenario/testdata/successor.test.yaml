name: a failed run that was rerun names its successor, and is retried again only with force
workflows: [{name: w, steps: [{id: pay, http: {method: POST, url: "https://x.test/pay"}}]}]
mocks: [{url: "https://x.test/pay", replies: [{status: 402}, {status: 200}]}]
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 1h, rerun: 1}
  - {at: 2h, rerun: 1, refused: force}
  - {at: 2h, resume: 1, refused: force}
  - {at: 3h, bulk: {action: rerun}}
  - {at: 3h, bulk: {action: resume}}
  - {at: 4h, rerun: 1, force: true}
  - {at: 5h, resume: 1, force: true}
expect:
  runs: [{status: succeeded, successor: {same: forced}}, {source: rerun}, {id: {same: forced}}]
  calls: [{at: 0s}, {at: 1h}, {at: 4h}, {at: 5h}]
  timeline: [{}, {}, {}, {}, {job: {matched: 0, left_out: 1}}, {job: {matched: 0, left_out: 1}}, {}, {}]
---
name: of a line of restarts and reruns, a bulk job takes only the last
workflows: [{name: w, steps: [{id: pay, http: {method: POST, url: "https://x.test/pay"}}], settings: {restart: 2}}]
mocks: [{url: "https://x.test/pay", replies: [{status: 402}, {status: 402}, {status: 402}, {status: 200}]}]
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 1h, resume: 1, refused: successor}
  - {at: 1h, bulk: {action: rerun}}
expect:
  runs:
    - {successor: {same: second}}
    - {id: {same: second}, successor: {same: third}}
    - {id: {same: third}, successor: {same: fourth}}
    - {id: {same: fourth}, source: rerun, status: succeeded}
  timeline: [{}, {}, {job: {matched: 1, done: 1, left_out: 2}}]
---
name: a run that is resumed by force does not restart beside its successor
workflows: [{name: w, steps: [{id: pay, http: {method: POST, url: "https://x.test/pay"}}], settings: {restart: 1}}]
mocks: [{url: "https://x.test/pay", replies: [{status: 402}, {status: 200}, {status: 402}]}]
timeline: [{at: 0s, run: {workflow: w}}, {at: 1h, resume: 1, force: true}]
expect:
  runs: [{status: failed, ended_at: 1h}, {source: restart, status: succeeded}]
---
name: two jobs at once rerun each run once
workflows: [{name: w, steps: [{id: pay, http: {method: POST, url: "https://x.test/pay"}}]}]
mocks: [{url: "https://x.test/pay", replies: [{status: 402}, {status: 402}, {status: 200}]}]
timeline:
  - {at: 0s, run: {workflow: w}}
  - {at: 0s, run: {workflow: w}}
  - {at: 1h, bulk: {action: rerun, rate: 0.1}}
  - {at: 1h1s, bulk: {action: resume}}
expect:
  runs: [{status: succeeded}, {status: failed}, {source: rerun, status: succeeded}]
  calls: [{}, {}, {at: 1h}, {at: 1h1s}]
---
name: a bulk rerun leaves an awaited child to its parent, and the child is then not resumed either
workflows:
  - {name: order, steps: [{id: c, call: {workflow: middle}}]}
  - {name: middle, steps: [{id: c, call: {workflow: charge}}]}
  - {name: charge, steps: [{id: pay, http: {method: POST, url: "https://x.test/pay"}}]}
mocks: [{url: "https://x.test/pay", replies: [{status: 402}, {status: 200}]}]
timeline:
  - {at: 0s, run: {workflow: order}}
  - {at: 1h, bulk: {action: rerun}}
  - {at: 2h, bulk: {action: resume}}
  - {at: 3h, resume: 3, refused: is a part of run}
  - {at: 3h, rerun: 3, refused: force}
expect:
  calls: [{at: 0s}, {at: 1h}]
  timeline: [{}, {job: {matched: 1, done: 1, left_out: 2}}, {job: {matched: 0, left_out: 3}}, {}, {}]
---
name: a bulk resume of a parent and its child pays once
workflows:
  - {name: order, steps: [{id: c, call: {workflow: charge}}]}
  - {name: charge, steps: [{id: pay, http: {method: POST, url: "https://x.test/pay"}}]}
mocks: [{url: "https://x.test/pay", replies: [{status: 402}, {status: 402}, {status: 200}]}]
timeline:
  - {at: 0s, run: {workflow: order}}
  - {at: 1h, bulk: {action: resume, filter: {workflow: order}}}
  - {at: 2h, bulk: {action: resume}}
expect:
  runs: [{status: succeeded}, {status: succeeded}]
  calls: [{at: 0s}, {at: 1h}, {at: 2h}]
  timeline: [{}, {}, {job: {matched: 2, done: 2, refused: 0}}]
---
name: a parent does not resume a child that has been rerun by itself
workflows:
  - {name: order, steps: [{id: c, call: {workflow: charge}}]}
  - {name: charge, steps: [{id: pay, http: {method: POST, url: "https://x.test/pay"}}]}
mocks: [{url: "https://x.test/pay", replies: [{status: 402}, {status: 200}]}]
timeline:
  - {at: 0s, run: {workflow: order}}
  - {at: 1h, rerun: 2}
  - {at: 2h, resume: 1, refused: has already been rerun}
  - {at: 2h, resume: 1, force: true}
  - {at: 3h, resume: 2, force: true}
  - {at: 4h, resume: 1, force: true}
expect:
  runs: [{status: succeeded, ended_at: 4h}, {status: succeeded}, {source: rerun}]
  calls: [{at: 0s}, {at: 1h}, {at: 3h}]
---
name: a count has only the runs that the action can take
workflows:
  - {name: fine, steps: &fails [{id: no, end: {status: failed}}]}
  - {name: never, steps: *fails, settings: {manual_retry: never}}
  - {name: unlogged, trigger: {webhook: {}}, steps: *fails, settings: {logs: never}}
  - {name: fresh-only, steps: *fails, settings: {resume: false}}
  - {name: switched-off, steps: *fails}
timeline:
  - {at: 0s, run: {workflow: fine}}
  - {at: 0s, run: {workflow: never}}
  - {at: 0s, webhook: {workflow: unlogged}}
  - {at: 0s, run: {workflow: fresh-only}}
  - {at: 0s, run: {workflow: switched-off}}
  - {at: 1m, disable: switched-off}
  - {at: 1h, bulk: {action: resume, dry_run: true}}
  - {at: 1h, bulk: {action: rerun}}
expect:
  timeline: [{}, {}, {}, {}, {}, {}, {job: {matched: 2, left_out: 3}}, {job: {matched: 2, left_out: 3, done: 2, refused: 0}}]
---
name: a rerun's new input replaces the event or the record
workflows:
  - {name: on-event, trigger: {event: {pattern: {source: [shop]}}}, steps: [{id: a, set: "${{ trigger.event.detail.total }}"}]}
  - {name: on-record, trigger: {record: {type: deal}}, steps: [{id: a, set: "${{ [trigger.key, trigger.record.total] }}"}]}
timeline:
  - {at: 0s, bus: {source: shop, detail-type: Order, detail: {total: 1}}}
  - {at: 1s, record: {key: deal/1, set: {total: 2}}}
  - {at: 1h, rerun: 1, input: {detail: {total: 3}}}
  - {at: 2h, rerun: 2, input: {total: 4}}
  - {at: 3h, rerun: 2, input: 5, refused: trigger.record}
expect:
  runs: [{steps: [{output: 1}]}, {steps: [{output: [deal/1, 2]}]}, {steps: [{output: 3}]}, {steps: [{output: [deal/1, 4]}]}]
---
name: a dedupe that gives no key falls back on the delivery's own, which is no value of dedupe
workflows:
  - {name: hook, trigger: {webhook: {}}, dedupe: trigger.body.order, steps: [{id: a, set: 1}]}
  - {name: on-event, trigger: {event: {pattern: {source: [shop]}}}, dedupe: trigger.event.detail.order, steps: [{id: a, set: 1}]}
timeline:
  - {at: 0s, webhook: {workflow: hook, json: {order: 7}}}
  - {at: 1s, webhook: {workflow: hook, json: {}, headers: {Idempotency-Key: "7"}}}
  - {at: 2s, webhook: {workflow: hook, json: {order: ""}, headers: {Idempotency-Key: "7"}}}
  - {at: 3s, bus: {id: e1, source: shop, detail-type: Order, detail: {}}}
  - {at: 4s, bus: {id: e1, source: shop, detail-type: Order, detail: {}}}
expect:
  runs: [{triggered_at: 0s}, {triggered_at: 1s}, {triggered_at: 3s}]
---
name: a parent does not restart beside the rerun of its child
workflows:
  - {name: charge, steps: [{id: pay, http: {method: POST, url: "https://x.test/pay"}}]}
  - {name: order, settings: {restart: 1}, steps: [{id: c, call: {workflow: charge}}]}
mocks: [{url: "https://x.test/pay", replies: [{status: 402}, {status: 200}]}]
timeline: [{at: 0s, run: {workflow: order}}, {at: 30s, rerun: 2}]
expect: {calls: [{}, {}]}
---
name: a bulk job leaves out a parent whose child has been rerun
workflows:
  - {name: charge, steps: [{id: pay, http: {method: POST, url: "https://x.test/pay"}}]}
  - {name: order, steps: [{id: c, call: {workflow: charge}}]}
mocks: [{url: "https://x.test/pay", replies: [{status: 402}, {status: 200}]}]
timeline: [{at: 0s, run: {workflow: order}}, {at: 30s, rerun: 2}, {at: 1h, bulk: {action: resume, dry_run: true}}, {at: 1h, bulk: {action: rerun}}]
expect: {calls: [{}, {}], timeline: [{}, {}, {job: {matched: 0}}, {job: {matched: 0}}]}
---
name: a bulk rerun does not pay both by a child that was not awaited and by its parent
workflows:
  - {name: charge, steps: [{id: pay, http: {method: POST, url: "https://x.test/pay"}}]}
  - {name: order, steps: [{id: c, call: {workflow: charge, wait: false}}, {id: n, http: {url: "https://x.test/n"}}]}
mocks: [{url: "https://x.test/pay", replies: [{status: 402}, {status: 200}]}, {url: "https://x.test/n", replies: [{status: 404}, {status: 200}]}]
timeline: [{at: 0s, run: {workflow: order}}, {at: 1h, bulk: {action: rerun}}]
expect: {calls: [{}, {}, {}, {}]}
---
name: a run whose grandchild has been rerun is notified in place of its restart, and it and its child need force
workflows:
  - {name: charge, steps: [{id: pay, http: {method: POST, url: "https://x.test/pay"}}]}
  - {name: between, steps: [{id: c, call: {workflow: charge}}]}
  - {name: order, settings: {restart: 1, notify: {on_failure: [{email: ops@example.com}]}}, steps: [{id: c, call: {workflow: between}}]}
mocks: [{step: pay, replies: [{status: 402}, {}]}]
timeline:
  - {at: 0s, run: {workflow: order}}
  - {at: 30s, rerun: 3}
  - {at: 1h, rerun: 1, refused: waited for run}
  - {at: 1h, resume: 1, refused: waited for run}
  - {at: 1h, rerun: 2, refused: waited for run}
  - {at: 2h, rerun: 1, force: true}
expect: {calls: [{at: 0s}, {at: 30s}, {at: 2h}], notifications: [{}]}
---
name: a child that was not awaited is retried after its parent's restart, but needs force after its parent's rerun
workflows:
  - {name: charge, steps: [{id: pay, http: {method: POST, url: "https://x.test/pay"}}]}
  - {name: order, settings: {restart: 1}, steps: [{id: c, call: {workflow: charge, wait: false}}, {id: no, end: {status: failed}}]}
mocks: [{step: pay, replies: [{status: 402}, {}]}]
timeline:
  - {at: 0s, run: {workflow: order}}
  - {at: 1h, bulk: {action: rerun, filter: {workflow: charge}, dry_run: true}}
  - {at: 2h, rerun: 3}
  - {at: 3h, bulk: {action: rerun, filter: {workflow: charge}}}
  - {at: 3h, resume: 2, refused: has already been rerun}
expect: {calls: [{at: 0s}, {at: 2h}], timeline: [{}, {job: {matched: 1}}, {}, {job: {matched: 0}}, {}]}
