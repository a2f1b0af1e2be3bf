action: ship-order
input: { orderId: "1042" }
principal: south-packer
expect:
  outcome: denied
  calls: []
  edits: []
