# yaml-language-server: $schema=bide.schema.json
#
#   bide run hello.yaml --input '{"name": "Ada"}'    # once, with no server
#   bide test .                                      # hello.test.yaml, on a virtual clock
#   bide serve .                                     # prints the webhook's URL
name: hello
description: Greet whoever signs up, and pass the greeting on.
trigger:
  webhook: {}
steps:
  - id: greet
    set:
      text: Hello, ${{ trigger.body.name ?? "world" }}!
  # A wait survives a restart, and may as well be 30d.
  - id: pause
    wait: {for: 1s}
  # Skipped until it has somewhere to go: bide vars set HELLO_URL https://…
  # A 429, a 5xx or a failure to connect is retried for as long as settings.retry says.
  - id: send
    if: (vars.HELLO_URL ?? "") != ""
    http:
      url: ${{ vars.HELLO_URL ?? "" }}
      json:
        text: ${{ steps.greet.output.text }}
settings:
  retry: 15m
