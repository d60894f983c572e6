name: an event starts each enabled workflow that it matches, once for its id
workflows:
  - {name: by-source, trigger: {event: {pattern: {source: [shop]}}}, steps: [{id: a, set: 1}]}
  - {name: by-detail, trigger: {event: {pattern: {detail: {total: [{numeric: [">", 5]}]}}}}, steps: [{id: a, set: 1}]}
  - {name: disabled, trigger: {event: {pattern: {source: [shop]}}}, steps: [{id: a, set: 1}]}
timeline:
  - {at: 0s, disable: disabled}
  - {at: 1m, bus: {id: one, source: shop, detail-type: order, detail: {total: 9}}}
  - {at: 2m, bus: {id: one, source: shop, detail-type: order, detail: {total: 9}}}
  - {at: 3m, bus: {source: shop, detail-type: order, detail: {}}}
  - {at: 4m, bus: {source: shop, detail-type: order, detail: {}}}
  - {at: 5m, bus: {source: shop, detail: {}}, refused: detail-type}
expect:
  runs:
    - {workflow: by-source, source: event, trigger: {event: {id: one, detail-type: order, detail: {total: 9}}}}
    - {workflow: by-detail, started_at: 1m}
    - {workflow: by-source, started_at: 3m}
    - {workflow: by-source, started_at: 4m}
---
name: events follow a change of pattern, and a workflow that is deleted and made again
workflows:
  - {name: w, trigger: {event: {pattern: {source: [a]}}}, steps: [{id: a, set: 1}]}
timeline:
  - {at: 0s, apply: {name: w, trigger: {event: {pattern: {source: [{prefix: b}]}}}, steps: [{id: a, set: 1}]}}
  - {at: 1m, bus: {source: a, detail-type: t, detail: {}}}
  - {at: 2m, bus: {source: bb, detail-type: t, detail: {}}}
  - {at: 3m, delete: w}
  - {at: 4m, bus: {source: bb, detail-type: t, detail: {}}}
  - {at: 5m, apply: {name: w, trigger: {event: {pattern: {source: [a, bb]}}}, steps: [{id: a, set: 1}]}}
  - {at: 6m, bus: {source: a, detail-type: t, detail: {}}}
expect:
  runs: [{version: 2, started_at: 2m}, {version: 3, started_at: 6m}]
---
name: a workflow's own dedupe takes the place of the event's id, and the delayed start holds events
workflows:
  - name: w
    trigger: {event: {pattern: {source: [shop]}}}
    dedupe: trigger.event.detail.order
    steps: [{id: a, set: 1}]
    settings: {delayed_start: {name: Later, always: 1h}}
timeline:
  - {at: 0s, bus: {id: one, source: shop, detail-type: t, detail: {order: 1}}}
  - {at: 1m, bus: {id: two, source: shop, detail-type: t, detail: {order: 1}}}
  - {at: 2m, bus: {id: one, source: shop, detail-type: t, detail: {order: 2}}}
expect:
  runs: [{started_at: 1h}, {started_at: 62m}]
---
name: a run by hand has no event for a flow control's key to read, and so shares none
workflows:
  - name: w
    trigger: {event: {pattern: {source: [shop]}}}
    steps: [{id: a, set: 1}]
    settings: {concurrency: {limit: 1, key: trigger.event.detail.order}}
timeline:
  - {at: 0s, run: {workflow: w}}
expect:
  runs: [{status: succeeded}]
---
name: an emit step's event that was put twice makes one run, although EventBridge gave each put an id
workflows: [{name: w, trigger: {event: {pattern: {source: [shop]}}}, steps: [{id: a, set: 1}]}]
timeline:
  - {at: 0s, bus: {id: a, source: shop, detail-type: t, detail: {}, resources: ["bide:depth:1", "bide:key:k1"]}}
  - {at: 1m, bus: {id: b, source: shop, detail-type: t, detail: {}, resources: ["bide:depth:1", "bide:key:k1"]}}
  - {at: 2m, bus: {id: c, source: shop, detail-type: t, detail: {}, resources: ["bide:depth:1", "bide:key:k2"]}}
expect: {runs: [{trigger: {event: {id: a, resources: ["bide:depth:1"]}}}, {trigger: {event: {id: c}}}]}
