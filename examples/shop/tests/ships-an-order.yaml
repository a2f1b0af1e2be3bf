action: ship-order
input: { orderId: "1042" }
principal: north-packer
time: 2026-07-05T09:30:00.000Z
expect:
  outcome: ok
  value: { tracking: GB-1042 }
  calls:
    - { op: carrier.book, input: { orderId: "1042", country: GB } }
  edits:
    - { kind: Product, id: "46", after: { unitsInStock: 92 } }
    - { kind: Product, id: "44", after: { unitsInStock: 36 } }
    - {
        kind: Order,
        id: "1042",
        after: { status: shipped, shippedOn: 2026-07-05, tracking: GB-1042 },
      }
