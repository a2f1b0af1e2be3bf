action: ship-order
input: { orderId: "1044" }
expect:
  outcome: refused
  errors: [{ message: Dune Hotels is on hold }]
