action: ship-order
input: { orderId: "1043" }
expect:
  outcome: refused
  errors: [{ message: Darjeeling First Flush is 4 short }]
  calls: []
  edits: []
