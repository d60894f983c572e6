name: export
description: On the month's last business day, load its invoices into the ledger.
timezone: Europe/Berlin
trigger:
  schedule: {cron: "0 18 * * *", calendar: finance-days, days: last_open}
steps:
  # From the time that was due, so that a run that starts late still takes the right month.
  - id: period
    set:
      month: ${{ trigger.body.month ?? format_time(trigger.scheduled_at ?? now(), "2006-01") }}

  - id: pages
    loop:
      until: steps.page.output.body.next == null
      max: 20
      steps:
        - id: page
          http:
            url: ${{ vars.BILLING_URL }}/invoices
            query:
              period: ${{ steps.period.output.month }}
              limit: 500
              after: ${{ previous.body.next ?? "" }}

  # An invoice that fails does not stop the others. It fails the run, and a resume loads it alone.
  - id: invoices
    loop:
      over: ${{ flatten(map(steps.pages.output, .body.invoices)) }}
      concurrency: 4
      steps:
        - id: load
          http:
            method: PUT # by the invoice's own id, so that loading it twice books it once
            url: ${{ vars.LEDGER_URL }}/invoices/${{ item.id }}
            json: ${{ item }}
settings:
  on_task_failure: continue # one invoice that is refused does not hold up the others
  retry: {count: 3, interval: 1m}
  notify:
    on_success:
      - email: ${{ vars.FINANCE_EMAIL }}
    on_failure:
      - email: ${{ vars.OPS_EMAIL }}
