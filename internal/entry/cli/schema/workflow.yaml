workflow:
  <<: *mapping
  title: Workflow
  required: [name, steps]
  properties:
    name: {<<: *name, description: "The workflow's name: a-z, 0-9 and -, up to 48 characters."}
    description: &description {type: [string, number, boolean, "null"], description: For whoever reads it.}
    timezone: {<<: *zone, description: Every time without an offset is read in it. The default is UTC.}
    trigger: {description: What starts a run. The default is manual., allOf: [$ref: '#/definitions/trigger']}
    if: {<<: *condition, description: "An expression on trigger. Unless it holds, there is no run."}
    dedupe: {<<: *text, description: "An expression. For 7 days, a trigger with the same result makes no second run."}
    steps: {<<: *steps, description: "What a run does, in order."}
    settings: {description: "Retries, limits, logs, notifications, the delayed start and flow control.", allOf: [$ref: '#/definitions/settings']}

trigger:
  <<: *mapping
  maxProperties: 1
  properties:
    webhook:
      <<: *mapping
      description: A POST to the workflow's URL. trigger has body, headers and query.
      properties:
        sync: {<<: *flag, description: "Whether the caller waits for a respond step, or the run's end."}
        auth:
          description: How the caller is known. The default is token, a generated secret in the URL.
          anyOf:
            - enum: [token, none]
            - <<: *mapping
              required: [signature, secret]
              properties:
                signature: {enum: [standard, github, stripe, slack, shopify], description: The provider's way of signing.}
                secret: {type: string, description: "The name of the signing secret, not its value."}
    event:
      <<: *mapping
      description: An EventBridge event that matches a pattern. trigger has event.
      required: [pattern]
      properties:
        pattern: {type: object, description: "The event's shape, with a list in place of each value: {source: [shop]}."}
    schedule:
      <<: *mapping
      description: Set times, by cron or every. trigger has scheduled_at.
      properties:
        cron: {type: string, examples: [30 8 * * mon-fri], description: "Minute, hour, day of month, month and day of week, in the workflow's zone."}
        every: {<<: *duration, description: "An interval of at least 1m, counted from when the schedule was applied or enabled."}
        calendar: {<<: *name, description: Keeps only the times on this calendar's days.}
        days: {enum: [open, first_open, last_open], description: "With calendar: every open day (default), or the month's first or last."}
    record:
      <<: *mapping
      description: A record that is created or changes. trigger has key, record and old.
      required: [type]
      properties:
        type: {<<: *text, description: The part of a record's key before the slash.}
        fields: {<<: *texts, description: The fields whose change counts. The default is any.}
    manual: {<<: *mapping, description: "Only by hand, or by a call step. trigger has body."}

settings:
  <<: *mapping
  properties:
    on_task_failure: {enum: [continue, stop], description: "continue (default) runs the steps that do not rely on the failed one. stop starts no more."}
    retry: {<<: *retry, description: "How transient failures are retried: for a period of up to 24h (default), never, or {count, interval}."}
    manual_retry:
      type: [string, boolean]
      examples: [allow, never, 7d]
      description: "Whether an ended run may be rerun or resumed: allow (default), never, or for how long."
    resume: {<<: *flag, description: Whether a failed run may go on from where it failed. The default is true where logs allows.}
    restart: {type: [boolean, integer], minimum: 1, maximum: 5, description: "How often a failed run starts over by itself: false (default), true for once, or up to 5."}
    max_runtime: {<<: *duration, description: "The longest time at work, waits not counted: up to 90m (default), or 6m if sync."}
    max_wait: {<<: *duration, description: "The longest wait for an event or a callback, up to 25d (default)."}
    expire_waiting_after: {<<: *duration, type: [string, "null"], description: "Cancels a run that has been that long in one wait for a condition, an event or a callback."}
    logs: {enum: [always, never, top-level, on-error], description: Whose trigger data and steps' data is kept. The default is always.}
    retention: {<<: *duration, description: How long an ended run is kept. The default is 90d.}
    live_view: {<<: *flag, description: "Whether the canvas follows triggered runs, and not only those by hand."}
    auto_connect: {<<: *flag, description: Whether a step added on the canvas is joined to the one before it. The default is true.}
    notify:
      <<: &optional {<<: *mapping, type: [object, string, "null"], pattern: ^none$}
      description: Whom to tell.
      properties:
        on_failure:
          description: When a run ends failed or timed_out.
          anyOf: &recipients
            - &recipient
              <<: *mapping
              maxProperties: 1
              properties:
                email: {type: string, description: A mail address.}
                slack: {type: string, description: The URL of a Slack incoming webhook.}
                webhook: {type: string, description: A URL that gets a POST.}
                sns: {type: string, description: A topic's ARN.}
            - {type: array, items: *recipient}
        on_success: {anyOf: *recipients, description: When a run succeeds. Only with a schedule trigger.}
        on_retrying: {anyOf: *recipients, description: When a step has been failing for 15 minutes.}
    delayed_start:
      <<: *optional
      description: Holds triggered runs back. It takes one of always, window and calendar.
      required: [name]
      properties:
        name: {<<: *text, description: What a held run's reason calls it.}
        description: *description
        always: {<<: *duration, description: "Holds every run for that long, 15m to 5d."}
        calendar: {<<: *name, description: Holds runs while this calendar is closed.}
        window:
          <<: *mapping
          description: Holds the runs that are triggered in a period of at most 5 days.
          required: [start, end]
          properties:
            start: {type: string, description: "A time, such as 2027-12-24T12:00."}
            end: {type: string, description: The first time that is not held.}
            timezone: {<<: *zone, description: In place of the workflow's zone.}
            repeat: {enum: [none, weekly, monthly, yearly], description: How the window comes round. The default is none.}
        buffer:
          anyOf: [{enum: [random, none]}, *flag]
          description: random (default) spreads held runs over the hour after the end. none starts them all at once.
    concurrency:
      <<: *optional
      description: Bounds how many runs with one key have started and not ended.
      required: [limit]
      properties:
        limit: {type: integer, minimum: 1, maximum: 1000, description: How many.}
        key: &key {<<: *text, description: An expression on trigger. Without it all runs share a key.}
        on_limit: {enum: [queue, skip, replace], description: "A further run waits (default), is cancelled, or cancels the oldest."}
    throttle:
      <<: *optional
      description: Starts the runs with one key evenly spaced.
      required: [limit, per]
      properties:
        limit: {type: integer, minimum: 1, maximum: 1000000, description: How many start in each period.}
        per: {<<: *duration, description: The period.}
        key: *key
    debounce:
      <<: *optional
      description: Keeps a run queued for a while, in which a newer one with the same key takes its place.
      required: [for]
      properties:
        for: {<<: *duration, description: How long.}
        key: *key
