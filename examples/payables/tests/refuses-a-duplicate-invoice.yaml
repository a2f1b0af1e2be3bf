action: enter-invoice
input: { orderId: PO-2, number: A-2291, amount: 212.70, dueOn: 2026-07-20 }
principal: junior-clerk
expect: { outcome: refused, edits: [] }
