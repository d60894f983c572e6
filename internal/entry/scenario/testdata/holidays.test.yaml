name: a day that is declared for one year holds a run
start: 2027-04-26T00:00:00Z # the Monday after Anzac Day, at 10:00 in Sydney
workflows:
  - {calendar: sydney, timezone: Australia/Sydney, holidays: [AU-NSW]}
  - {name: w, trigger: {webhook: {}}, steps: [{id: a, set: 1}], settings: {delayed_start: {name: Holidays, calendar: sydney, buffer: none}}}
timeline:
  - {at: 0s, webhook: {workflow: w}}
expect:
  runs: [{started_at: 2027-04-26T14:00:00Z}]
---
name: past the last known holidays a wait fails, and a run is held until the calendar can answer
start: 2027-03-01T09:00:00Z
workflows:
  - {calendar: colombo, holidays: [LK]}
  - {name: held, trigger: {webhook: {}}, steps: [{id: a, set: 1}], settings: {delayed_start: {name: Holidays, calendar: colombo, buffer: none}}}
  - {name: waits, steps: [{id: a, wait: {open: colombo}}]}
timeline:
  - {at: 0s, webhook: {workflow: held}}
  - {at: 0s, run: {workflow: waits}}
  - {at: 12m, apply: {calendar: colombo, closed: [2027-02-04]}}
expect:
  runs: [{started_at: 2027-03-01T09:15:00Z}, {status: failed}]
