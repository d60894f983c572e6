shapes:
  # Bide reads a number or true as the text that is written, and an empty value as an empty mapping.
  - &text {type: [string, number, boolean]}
  - &texts {anyOf: [*text, {type: [array, "null"], items: *text}]}
  - &mapping {type: [object, "null"], additionalProperties: false}
  - &flag {type: boolean}
  - &piped {type: string, pattern: '\$\{\{'}
  - &values {anyOf: [{type: [object, "null"]}, *piped]}
  - &condition {type: [string, boolean]}
  - &duration {type: string, examples: [90s, 15m, 1h30m, 3d]}
  - &zone {type: string, examples: [UTC, Europe/Berlin, America/New_York]}
  - &name {type: [string, integer], pattern: '^[a-z0-9-]{1,48}$'}
  - &steps {type: array, minItems: 1, items: {$ref: '#/definitions/step'}}
  - &retry
    <<: *mapping
    type: [string, boolean, object, "null"]
    examples: [24h, 15m, never]
    properties:
      count: {type: integer, minimum: 1, maximum: 180, description: How many retries. The default is 3.}
      interval: {<<: *duration, description: "The time between them, 1m (default) to 60m. count × interval is at most 180m."}
