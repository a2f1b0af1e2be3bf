description: Cancel an order that has not shipped, and drop its lines.
input:
  orderId: { ref: Order, as: order }
steps:
  - require: input.order.status == 'open'
    else: Only an open order can be cancelled
  - for: line
    in: input.order.lines
    steps:
      - do: OrderLine.delete
        with: { id: =line.id }
  - do: Order.update
    with: { id: =input.orderId, status: cancelled }
