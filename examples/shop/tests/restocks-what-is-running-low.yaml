action: restock
input: { supplierId: highfield }
principal: buyer
expect:
  outcome: ok
  value: [Assam Breakfast, Darjeeling First Flush]
  calls:
    - { op: mail.send, input: { to: orders@highfield.example, subject: Urgent order } }
  edits:
    - { kind: Product, id: "41", after: { unitsOnOrder: 48 } }
    - { kind: Product, id: "42", after: { unitsOnOrder: 24 } }
