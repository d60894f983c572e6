name: closed periods that touch hold a run to the end of the last, past 5 days, and then comes its buffer
start: 2027-07-30T16:00:00Z
workflows:
  - {calendar: office, timezone: Europe/Berlin, open: {mon-fri: 09:00-17:00}, closed: [{start: 2027-08-02, end: 2027-08-16}]}
  - {name: w, trigger: {webhook: {}}, steps: [{id: a, set: 1}], settings: {delayed_start: {name: Office, calendar: office}}}
timeline:
  - {at: 0s, webhook: {workflow: w}}
  - {at: 2027-08-16T10:00:00Z, webhook: {workflow: w}}
expect:
  runs: [{started_at: {between: [2027-08-16T07:01:00Z, 2027-08-16T08:00:00Z]}}, {started_at: 2027-08-16T10:00:00Z}]
---
name: a holiday that is added meanwhile holds a run on, and puts off waits
start: 2027-03-01T18:00:00Z
workflows:
  - {calendar: office, open: {mon-fri: 09:00-17:00}}
  - {name: held, trigger: {webhook: {}}, steps: [{id: a, set: 1}], settings: {delayed_start: {name: Office, calendar: office, buffer: none}}}
  - {name: opens, steps: [{id: a, wait: {open: office}}]}
  - {name: counts, steps: [{id: a, wait: {for: 10h, calendar: office}}]}
timeline:
  - {at: 0s, webhook: {workflow: held}}
  - {at: 0s, run: {workflow: opens}}
  - {at: 0s, run: {workflow: counts}}
  - {at: 1h, apply: {calendar: office, open: {mon-fri: 09:00-17:00}, closed: [{start: 2027-03-02, end: 2027-03-03}]}}
  - {at: 2027-03-03T12:00:00Z, run: {workflow: opens}}
expect:
  runs: [{started_at: 2027-03-03T09:00:00Z}, {ended_at: 2027-03-03T09:00:00Z}, {ended_at: 2027-03-04T11:00:00Z}, {ended_at: 2027-03-03T12:00:00Z}]
---
name: a split day counts only its open parts
start: 2027-03-01T11:00:00Z
workflows:
  - {calendar: shop, open: {mon: [09:00-12:00, 14:00-18:00]}}
  - {name: w, steps: [{id: a, wait: {for: 2h, calendar: shop}}]}
timeline:
  - {at: 0s, run: {workflow: w}}
expect:
  runs: [{ended_at: 2027-03-01T15:00:00Z}]
---
name: a missing calendar holds runs until it is there, and one that is closed for 5 years is refused
workflows:
  - {name: w, trigger: {webhook: {}}, steps: [{id: a, set: 1}], settings: {delayed_start: {name: Office, calendar: office}}}
timeline:
  - {at: 0s, webhook: {workflow: w}}
  - {at: 1m, apply: {calendar: office, closed: [{start: 2026-01-01, end: 2033-01-01}]}, refused: 5 years}
  - {at: 58m, apply: {calendar: office}}
expect:
  runs: [{status: succeeded, started_at: 1h}]
---
name: a closed calendar needs a choice, and run_at_end keeps a run to the calendar
start: 2027-03-01T18:00:00Z
workflows:
  - {calendar: office, open: {mon-fri: 09:00-17:00}}
  - {name: w, trigger: {webhook: {}}, steps: [{id: a, set: 1}], settings: {delayed_start: {name: Office, calendar: office, buffer: none}}}
timeline:
  - {at: 0s, disable: w, refused: needs a choice}
  - {at: 0s, webhook: {workflow: w}}
  - {at: 1m, disable: w, held: run_at_end}
  - {at: 1h, apply: {calendar: office, open: {wed: 09:00-17:00}}}
expect:
  runs: [{started_at: 2027-03-03T09:00:00Z}]
---
name: a closure that is shortened or lifted meanwhile brings waits forward
start: 2027-03-01T00:00:00Z
workflows:
  - {calendar: freeze, closed: [{start: 2027-03-01, end: 2027-03-20}]}
  - {name: opens, steps: [{id: a, wait: {open: freeze}}]}
  - {name: counts, steps: [{id: a, wait: {for: 2d, calendar: freeze}}]}
timeline:
  - {at: 0s, run: {workflow: opens}}
  - {at: 0s, run: {workflow: counts}}
  - {at: 1d, apply: {calendar: freeze, closed: [{start: 2027-03-01, end: 2027-03-10}]}}
  - {at: 10d, apply: {calendar: freeze}}
expect:
  runs: [{ended_at: 2027-03-10T00:00:00Z}, {ended_at: 10d}]
---
name: a buffer keeps within a short opening, and one too short for any has none
start: 2027-03-01T18:00:00Z
workflows:
  - {calendar: ten, open: {mon-fri: 09:00-09:10}}
  - {calendar: one, open: {mon-fri: 09:00-09:01}}
  - {name: ten, trigger: {webhook: {}}, steps: [{id: a, set: 1}], settings: {delayed_start: {name: Batch, calendar: ten}}}
  - {name: one, trigger: {webhook: {}}, steps: [{id: a, set: 1}], settings: {delayed_start: {name: Batch, calendar: one}}}
timeline:
  - {at: 0s, webhook: {workflow: ten}}
  - {at: 0s, webhook: {workflow: ten}}
  - {at: 0s, webhook: {workflow: ten}}
  - {at: 0s, webhook: {workflow: one}}
expect:
  runs:
    - {started_at: {between: [2027-03-02T09:01:00Z, 2027-03-02T09:08:00Z]}, times: 3}
    - {started_at: 2027-03-02T09:00:00Z}
