action: ship-order
input: { orderId: "1042" }
calls:
  - { op: carrier.book, error: { status: 503, message: Try again later } }
expect:
  outcome: failed
  edits: []
