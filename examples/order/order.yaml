name: order
description: Take an order, reserve its stock, charge for it, and ship it once it is paid.
trigger:
  webhook: {sync: true}
dedupe: trigger.body.id
steps:
  - id: answer
    respond:
      status: 201
      json:
        order: ${{ trigger.body.id }}
        status: received

  - id: reserve
    http:
      method: PUT
      url: ${{ vars.STOCK_URL }}/reservations/${{ trigger.body.id }}
      json:
        items: ${{ trigger.body.items }}

  - id: charge
    needs: [reserve]
    http:
      url: ${{ vars.PAY_URL }}/payments
      headers:
        Authorization: Bearer ${{ secrets.PAY_KEY }}
        # Bide's own key is one run's. This one is the order's, so not even a rerun charges twice.
        Idempotency-Key: order-${{ trigger.body.id }}
      json:
        order: ${{ trigger.body.id }}
        cents: ${{ trigger.body.cents }}
      idempotent: true

  # The provider's webhook may come before its reply to the charge. The event is kept until the run gets here.
  - id: payment
    needs: [charge]
    wait:
      event: payment
      key: ${{ trigger.body.id }}
      timeout: ${{ vars.ORDER_PAY_WITHIN ?? "30m" }}
      on_timeout: continue

  - id: unpaid
    branch:
      # Looking at a status lets this run after a failure too: no stock, or a charge that was refused.
      - if: steps.payment.status != "succeeded" or steps.payment.output.data.paid != true
        steps:
          # A run of its own, so that resuming a failed refund can never charge the order again.
          - id: undo
            call:
              workflow: order-undo
              input:
                id: ${{ trigger.body.id }}
                email: ${{ trigger.body.email }}
              wait: false
          - id: give_up
            needs: [undo]
            end: {status: cancelled, reason: The order was not paid}

  - id: ship
    http:
      method: PUT
      url: ${{ vars.CARRIER_URL }}/shipments/${{ trigger.body.id }}
      json:
        address: ${{ trigger.body.address }}
        on_delivery: ${{ callback_url("delivered") }}

  - id: delivered
    needs: [ship]
    wait: {callback: delivered, timeout: 14d} # past that, the run times out and someone is told
settings:
  on_task_failure: continue # so that `unpaid` can take back what was done
  retry: 15m
  notify:
    on_failure:
      - email: ${{ vars.OPS_EMAIL }}
---
name: order-payment
description: Pass the payment provider's signed webhook on to the order that waits for it.
trigger:
  webhook:
    auth: {signature: standard, secret: PAY_WEBHOOK}
if: trigger.body.type in ["payment.succeeded", "payment.failed"]
steps:
  - id: tell
    signal:
      name: payment
      key: ${{ trigger.body.data.order }}
      data:
        paid: ${{ trigger.body.type == "payment.succeeded" }}
settings:
  on_task_failure: stop
---
name: order-undo
description: Take back whatever an unpaid order has done. A 404 means that there was nothing to take back.
steps:
  # A payment may still be on its way, so it is cancelled, or refunded if it has just come.
  - id: cancel_payment
    http:
      method: DELETE
      url: ${{ vars.PAY_URL }}/payments/${{ trigger.body.id }}
      headers:
        Authorization: Bearer ${{ secrets.PAY_KEY }}
      accept: [404]

  - id: release
    http:
      method: DELETE
      url: ${{ vars.STOCK_URL }}/reservations/${{ trigger.body.id }}
      accept: [404]

  - id: apologise
    needs: [cancel_payment]
    email:
      to: ${{ trigger.body.email }}
      subject: Your order ${{ trigger.body.id }} is cancelled
      text: We could not complete your order. Anything that you have paid is refunded.
settings:
  on_task_failure: continue # the stock is released even if the refund fails
  notify:
    on_failure:
      - email: ${{ vars.OPS_EMAIL }}
