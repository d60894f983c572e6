step:
  <<: *mapping
  description: An id and one kind of step.
  required: [id]
  properties:
    <<: *tasks
    id: {type: [string, integer], pattern: '^[a-z0-9_]{1,64}$', description: "a-z, 0-9 and _, unique in the workflow. Later steps read steps.ID."}
    if: {<<: *condition, description: An expression. The step is skipped unless it holds.}
    needs: {<<: *texts, description: The ids of earlier steps whose failure makes this one skip.}
    optional: {<<: *flag, description: Whether the run goes on and can succeed if this step fails.}
    retry: {<<: *retry, description: "For a task, in place of settings.retry."}
    timeout: {<<: *duration, description: "For a task, the longest time of each attempt: by default 30s, and at most 14m."}
    set: {description: "Computes values, which are its output."}
    record:
      <<: *mapping
      description: Reads or changes a record, which is its output.
      required: [key]
      properties:
        key: {type: string, description: type/id}
        set: {<<: *values, description: Fields to merge in; null removes one. Without set the step only reads.}
    signal:
      <<: *mapping
      description: Sends an event to the runs that wait for it.
      required: [name]
      properties:
        name: {<<: *text, description: The event that the waits name.}
        key: {<<: *text, description: The key that the waits name.}
        data: {description: "Any JSON, which the waits get as data."}
    wait:
      <<: *mapping
      description: Parks the run. It takes one of for, until, open, record, event and callback.
      properties:
        for: {<<: *duration, description: Waits that long.}
        calendar: {<<: *name, description: "With for, counts only this calendar's open time."}
        until: {<<: *text, description: "Waits until a time, such as 2027-12-24T12:00."}
        open: {<<: *name, description: Waits until this calendar is open.}
        record: {type: string, description: "Waits on the record type/id, with date or when."}
        date: {<<: *text, description: "The record's field that holds the time. When it changes, the wait moves."}
        when: {<<: *condition, description: An expression on record. The wait ends as soon as it holds.}
        event: {<<: *text, description: Waits for the event of this name. The output has data.}
        key: {<<: *text, description: "With event, the key to wait for. Keys compare as text."}
        callback: {<<: *text, description: Waits for a POST to callback_url(NAME). The output has data and query.}
        offset: {type: string, examples: [-2h, 3d, 1mo], description: "Moves the time of until or date. Days count from 00:00, or from at."}
        at: {type: string, examples: ["09:00"], description: "With until or date, the time of day."}
        timezone: {<<: *zone, description: "With until or date, in place of the workflow's zone."}
        timeout: {<<: *duration, description: "Bounds a wait for a record, an event or a callback."}
        on_timeout: {enum: [fail, continue], description: "fail (default) ends the run as timed_out. continue goes on, with timed_out in the output."}
    branch:
      type: array
      description: Runs the first case whose if holds.
      minItems: 1
      items:
        <<: *mapping
        required: [steps]
        properties:
          if: {<<: *condition, description: An expression. The last case may go without.}
          steps: {<<: *steps, description: The steps of this case.}
    loop:
      <<: *mapping
      description: Repeats steps, over a list or until a condition holds. The output has each item's last output.
      required: [steps]
      properties:
        over: {anyOf: [{type: array}, *piped], description: "A list of up to 10,000. The steps read item and index."}
        concurrency: {type: integer, minimum: 1, maximum: 100, description: "With over, how many items run at once. The default is 1."}
        until: {<<: *condition, description: "An expression, evaluated after each pass."}
        max: {type: integer, minimum: 1, maximum: 10000, description: "With until, the most passes before the loop fails."}
        steps: {<<: *steps, description: The steps of each item or pass.}
    parallel:
      <<: *mapping
      description: Runs lists of steps side by side.
      required: [branches]
      properties:
        first: {<<: *flag, description: Whether the first branch to succeed wins and cancels the others. The output has winner.}
        branches:
          type: array
          description: The lists of steps.
          minItems: 1
          items:
            <<: *mapping
            required: [steps]
            properties:
              steps: {<<: *steps, description: The steps of this branch.}
    call:
      <<: *mapping
      description: Starts a child run. The output is that of its last step.
      required: [workflow]
      properties:
        workflow: {<<: *text, description: The workflow whose latest version runs.}
        input: {description: "Any JSON, which the child gets as trigger.body."}
        wait: {<<: *flag, description: Whether to wait for the child's end. The default is true.}
    respond:
      <<: *mapping
      description: Answers the caller of a sync webhook. The run goes on.
      properties:
        status: {anyOf: [*status, *piped], description: The HTTP status. The default is 200.}
        json: {description: The answer's body.}
    end:
      <<: *mapping
      description: Ends the run here.
      properties:
        status: {enum: [succeeded, failed, cancelled], description: How it ends.}
        reason: {<<: *text, description: One sentence that the run shows.}
