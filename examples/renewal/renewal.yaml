name: renewal
description: Remind a customer 60 days before the contract renews, every year.
timezone: Europe/Berlin
trigger:
  record: {type: contract, fields: [status, renews_on]}
# One run looks after one term. A term begins when the contract becomes active, or its date jumps ahead by
# over half a year. A smaller change needs no new run, since the waits below follow the date.
if: >-
  trigger.record.status == "active" and
  (trigger.old.status != "active" or trigger.record.renews_on > date_add(trigger.old.renews_on ?? now(), "6mo"))
steps:
  - id: term
    parallel:
      first: true
      branches:
        - steps:
            - id: cancelled
              wait:
                record: ${{ trigger.key }}
                when: record.status != "active"
            - id: stop
              end: {status: cancelled, reason: The contract is no longer active}
        - steps:
            - id: due
              wait:
                record: ${{ trigger.key }}
                date: renews_on
                offset: -60d
                at: "09:00"
            - id: remind
              # Not for a date that has passed, and not again for a contract that was cancelled and taken up again.
              if: >-
                let contract = steps.due.output.record;
                contract.renews_on > now() and not (contract.reminded_at > date_add(now(), "-6mo"))
              call:
                workflow: renewal-mail
                input: ${{ steps.due.output.record }}
              optional: true # the child reports its own failure, which must not cost next year's reminder
            - id: reminded
              if: steps.remind.status == "succeeded"
              record:
                key: ${{ trigger.key }}
                set:
                  reminded_at: ${{ now() }}
            - id: renewal_day
              wait:
                record: ${{ trigger.key }}
                date: renews_on

  # This change triggers the next term's run, on the workflow's latest version.
  - id: next_year
    record:
      key: ${{ trigger.key }}
      set:
        renews_on: ${{ format_time(date_add(steps.renewal_day.output.record.renews_on, "1y"), "DateOnly") }}
settings:
  on_task_failure: continue # a reminder that fails does not hold up the renewal
  # If the CRM renews a contract early, the new term's run takes the old one's place.
  concurrency: {limit: 1, key: trigger.key, on_limit: replace}
  notify:
    on_failure:
      - email: ${{ vars.OPS_EMAIL }}
---
name: renewal-mail
description: Word and send the reminder. A change here reaches the runs that are already waiting.
timezone: Europe/Berlin
steps:
  # Without `idempotent`, a mail that may have arrived is not sent again.
  - id: send
    email:
      to: ${{ trigger.body.email }}
      subject: Your contract renews on ${{ format_time(trigger.body.renews_on, "2 January 2006") }}
      text: |
        Dear ${{ trigger.body.name ?? "customer" }},

        Your contract will soon renew for another year. If you would like to change it, reply to this mail.
settings:
  on_task_failure: stop
  notify:
    on_failure:
      - email: ${{ vars.OPS_EMAIL }}
