name: a fixed time in a repeated hour fires once
start: 2027-11-07T00:00:00Z
until: 1d
workflows:
  - {name: w, timezone: America/New_York, trigger: {schedule: {cron: "30 1 * * *"}}, steps: [{id: a, set: 1}]}
expect:
  runs: [{source: schedule, started_at: 2027-11-07T05:30:00Z, trigger: {scheduled_at: 2027-11-07T05:30:00Z}}]
---
name: a step in the minute fires in both passes of a repeated hour
start: 2027-10-30T23:59:00Z
until: 2027-10-31T01:59:00Z
workflows:
  - {name: w, timezone: Europe/London, trigger: {schedule: {cron: "*/20 * * * *"}}, steps: [{id: a, set: 1}]}
expect:
  runs: [{started_at: 1m}, {started_at: 21m}, {started_at: 41m}, {started_at: 61m}, {started_at: 81m}, {started_at: 101m}]
---
name: a skipped time fires when the gap ends
until: 100d
workflows:
  - {name: w, timezone: Europe/Lisbon, trigger: {schedule: {cron: "0 1 28 3 *"}}, steps: [{id: a, set: 1}]}
expect:
  runs: [{started_at: 2027-03-28T01:00:00Z}]
---
name: a leap day may be eight years off, and a schedule that never fires or fires too often is refused
start: 2096-03-01T00:00:00Z
until: 2104-03-01T00:00:00Z
workflows:
  - {name: w, trigger: {schedule: {cron: "0 6 29 2 *"}}, steps: [{id: a, set: 1}]}
timeline:
  - {at: 0s, refused: never, apply: {name: x, trigger: {schedule: {cron: "0 6 30 2 *"}}, steps: [{id: a, set: 1}]}}
  - {at: 0s, refused: 1m, apply: {name: x, trigger: {schedule: {every: 59s}}, steps: [{id: a, set: 1}]}}
expect:
  runs: [{started_at: 2104-02-29T06:00:00Z}]
---
name: with both day fields set either may match
until: 12d
workflows:
  - {name: w, trigger: {schedule: {cron: "0 9 6 * mon"}}, steps: [{id: a, set: 1}]}
expect:
  runs: [{started_at: 2027-01-04T09:00:00Z}, {started_at: 2027-01-06T09:00:00Z}, {started_at: 2027-01-11T09:00:00Z}]
---
name: a new version between two ticks neither adds nor moves one
start: 2027-03-01T10:00:00Z
until: 90s
workflows:
  - {name: c, trigger: {schedule: {cron: "* * * * *"}}, steps: [{id: a, set: 1}]}
  - {name: e, trigger: {schedule: {every: 1m}}, steps: [{id: a, set: 1}]}
timeline:
  - {at: 30s, apply: {name: c, trigger: {schedule: {cron: "* * * * *"}}, steps: [{id: a, set: 2}]}}
  - {at: 30s, apply: {name: e, trigger: {schedule: {every: 1m}}, steps: [{id: a, set: 2}]}}
expect:
  runs: [{version: 2, started_at: 1m}, {version: 2, started_at: 1m}]
---
name: a schedule follows each change, and makes up no time from while it was disabled, deleted or another trigger
until: 12h
workflows:
  - {name: w, trigger: {schedule: {cron: "0 * * * *"}}, steps: [{id: a, set: 1}]}
timeline:
  - {at: 70m, apply: {name: w, trigger: {schedule: {cron: "30 * * * *"}}, steps: [{id: a, set: 1}]}}
  - {at: 2h, disable: w}
  - {at: 4h, enable: w}
  - {at: 5h, delete: w}
  - {at: 7h, apply: {name: w, trigger: {schedule: {cron: "30 * * * *"}}, steps: [{id: a, set: 1}]}}
  - {at: 8h, apply: {name: w, steps: [{id: a, set: 1}]}}
expect:
  runs: [{started_at: 1h}, {started_at: 90m}, {started_at: 4h30m}, {started_at: 7h30m}]
---
name: each held tick is a run of its own, and a false if skips a tick
until: 4h
workflows:
  - name: w
    trigger: {schedule: {every: 1h}}
    if: trigger.scheduled_at != "2027-01-01T02:00:00Z"
    steps: [{id: a, set: 1}]
    settings: {delayed_start: {name: Freeze, buffer: none, window: {start: 2027-01-01, end: "2027-01-01T03:30"}}}
expect:
  runs:
    - {started_at: 3h30m, trigger: {scheduled_at: 2027-01-01T01:00:00Z}}
    - {started_at: 3h30m, trigger: {scheduled_at: 2027-01-01T03:00:00Z}}
    - {started_at: 4h}
---
name: days open keeps the ticks on a calendar's open days, as it is on the day
start: 2027-03-25T00:00:00Z
until: 2027-04-02T00:00:00Z
workflows:
  - {calendar: office, open: {mon-fri: 09:00-17:00}, holidays: [DE]}
  - {name: w, trigger: {schedule: {cron: "0 6 * * *", calendar: office, days: open}}, steps: [{id: a, set: 1}]}
timeline:
  - {at: 2027-03-30T12:00:00Z, apply: {calendar: office, open: {mon-fri: 09:00-17:00}, closed: [{start: 2027-03-31, end: 2027-04-01}]}}
expect:
  runs: [{started_at: 2027-03-25T06:00:00Z}, {started_at: 2027-03-30T06:00:00Z}, {started_at: 2027-04-01T06:00:00Z}]
---
name: first_open and last_open keep one day of each month
start: 2026-12-31T12:00:00Z
until: 2027-03-01T00:00:00Z
workflows:
  - {calendar: office, open: {mon-fri: 09:00-17:00}, holidays: [DE]}
  - {name: first, trigger: {schedule: {cron: "0 6 * * *", calendar: office, days: first_open}}, steps: [{id: a, set: 1}]}
  - {name: last, trigger: {schedule: {cron: "0 6 * * *", calendar: office, days: last_open}}, steps: [{id: a, set: 1}]}
expect:
  runs:
    - {workflow: first, started_at: 2027-01-04T06:00:00Z}
    - {workflow: last, started_at: 2027-01-29T06:00:00Z}
    - {workflow: first, started_at: 2027-02-01T06:00:00Z}
    - {workflow: last, started_at: 2027-02-26T06:00:00Z}
---
name: a tick whose calendar is missing is a failed run
until: 1d
workflows:
  - {name: w, trigger: {schedule: {cron: "0 6 * * *", calendar: office}}, steps: [{id: a, set: 1}]}
expect:
  runs: [{status: failed, reason: {contains: no calendar}}]
