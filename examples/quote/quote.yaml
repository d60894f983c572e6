name: quote
description: Price a cart, in cents, while the caller waits.
trigger:
  # So that curl works at once. Without auth: none the URL gets a secret token.
  webhook: {auth: none, sync: true}
steps:
  - id: goods
    set:
      total: ${{ sum(trigger.body.items, .price * .quantity) }}
  - id: shipping
    set:
      fee: "${{ steps.goods.output.total >= 5000 ? 0 : 490 }}"
  - id: answer
    respond:
      json:
        goods: ${{ steps.goods.output.total }}
        shipping: ${{ steps.shipping.output.fee }}
        total: ${{ steps.goods.output.total + steps.shipping.output.fee }}
settings:
  on_task_failure: stop
