action: cancel-order
input: { orderId: "1046" }
expect:
  outcome: ok
  edits:
    - { kind: OrderLine, id: 1046/41, after: null }
    - { kind: Order, id: "1046", after: { status: cancelled } }
