tasks: &tasks
  http:
    <<: *mapping
    description: Makes an HTTP request. The output has status, headers and body.
    required: [url]
    properties:
      url: {type: string, description: "Piped data is percent-encoded, unless the URL begins with it."}
      method:
        anyOf: [{enum: [GET, POST, PUT, PATCH, DELETE, HEAD, OPTIONS]}, *piped]
        description: The default is GET, or POST with a body.
      query: {<<: *values, description: Names and values for the URL's query. A list repeats the name.}
      headers: {<<: *values, description: Names and values. A list repeats the name.}
      json: {description: A body of any JSON.}
      form: {<<: *values, description: A form-encoded body.}
      text: {<<: *text, description: A body of plain text.}
      accept:
        anyOf: [&status {type: integer, minimum: 200, maximum: 599}, {type: array, items: *status}]
        description: "Statuses that count as success besides 2xx, such as [404]."
      idempotent: &idempotent {<<: *flag, description: "Whether it may be sent again when it was sent, but no answer came."}
  email:
    <<: *mapping
    description: Sends a mail, to all its recipients or to none. The output has message_id.
    required: [to, subject]
    properties:
      to: {<<: *texts, description: An address or a list. At most 50 recipients in all.}
      cc: {<<: *texts, description: An address or a list that gets a copy.}
      bcc: {<<: *texts, description: An address or a list that gets a copy which the others do not see.}
      reply_to: {<<: *texts, description: Where replies go.}
      subject: {<<: *text, description: One line of at most 900 characters.}
      text: {<<: *text, description: The mail as plain text.}
      html: {<<: *text, description: The mail as HTML. Piped data is escaped.}
      idempotent: *idempotent
  slack:
    <<: *mapping
    description: Posts a message to Slack.
    required: [url, text]
    properties:
      url: {type: string, description: "An incoming webhook. It is a credential, so keep it in a secret."}
      text: {<<: *text, description: The message. Piped data is escaped.}
      idempotent: *idempotent
  lambda:
    <<: *mapping
    description: Invokes an AWS Lambda function. The output has status and payload.
    required: [function]
    properties:
      function: {<<: *text, description: "A name or ARN, which may end in a version or alias."}
      payload: {description: "Any JSON. The default is {}."}
      async: {<<: *flag, description: Whether the step ends once Lambda has queued the payload.}
      idempotent: *idempotent
  sqs:
    <<: *mapping
    description: Sends a message to an SQS queue. The output has message_id.
    required: [queue]
    properties:
      queue: {<<: *text, description: "A name, ARN or URL."}
      body: &message {<<: *text, description: The message as text.}
      json: &json {description: The message as any JSON.}
      delay: {<<: *duration, description: "Up to 15m, and not on a FIFO queue."}
      group: &group {<<: *text, description: "The message group, which FIFO requires."}
      dedupe: &dedupe {<<: *text, description: "On FIFO, the id for duplicates. The default is the step's idempotency key."}
      idempotent: *idempotent
  sns:
    <<: *mapping
    description: Publishes to an SNS topic. The output has message_id.
    required: [topic]
    properties:
      topic: {<<: *text, description: A name or ARN.}
      message: *message
      json: *json
      subject: {<<: *text, description: One line of at most 99 characters.}
      group: *group
      dedupe: *dedupe
      idempotent: *idempotent
  emit:
    <<: *mapping
    description: Puts an EventBridge event on a bus. The output has event_id.
    required: [source, detail_type]
    properties:
      source: {<<: *text, description: 'Who sends it. It may not begin with "aws.".'}
      detail_type: {<<: *text, description: What kind of event it is.}
      detail: {<<: *values, description: "The event's data. The default is {}."}
      bus: {<<: *text, description: "A name or ARN. The default is Bide's own bus, which event triggers listen to."}
      idempotent: *idempotent
