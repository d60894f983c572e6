name: survey
description: Open a ticket for a low score, and escalate it unless it is closed within four business hours.
timezone: Europe/Berlin
trigger:
  webhook: {}
dedupe: trigger.body.id
if: trigger.body.score <= 6
steps:
  - id: ticket
    http:
      url: ${{ vars.HELPDESK_URL }}/tickets
      headers:
        Authorization: Bearer ${{ secrets.HELPDESK_KEY }}
      json:
        customer: ${{ trigger.body.email }}
        subject: Survey score ${{ trigger.body.score }}
        text: ${{ trigger.body.comment ?? "No comment." }}
      idempotent: true # the helpdesk heeds the Idempotency-Key, so a retry opens no second ticket

  - id: closed_or_overdue
    parallel:
      first: true
      branches:
        - steps:
            - id: closed
              wait:
                record: ticket/${{ steps.ticket.output.body.id }}
                when: record.status == "closed"
        - steps:
            - id: overdue
              wait:
                for: ${{ vars.SURVEY_ESCALATE_AFTER ?? "4h" }}
                calendar: support-hours

  - id: escalate
    if: steps.overdue.status == "succeeded"
    email:
      to: ${{ vars.SUPPORT_LEAD }}
      subject: Ticket ${{ steps.ticket.output.body.id }} is overdue
      text: ${{ trigger.body.email }} gave us a ${{ trigger.body.score }}, and the ticket is still open.
settings:
  on_task_failure: stop
  delayed_start: {name: Office hours, calendar: support-hours}
  notify:
    on_failure:
      - email: ${{ vars.OPS_EMAIL }}
---
name: survey-ticket
description: Keep the helpdesk's word on each ticket in a record, for the survey to wait on.
trigger:
  webhook: {}
steps:
  - id: note
    record:
      key: ticket/${{ trigger.body.id }}
      set:
        status: ${{ trigger.body.status }}
settings:
  on_task_failure: stop
