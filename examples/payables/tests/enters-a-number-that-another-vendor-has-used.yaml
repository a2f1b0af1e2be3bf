action: enter-invoice
input: { orderId: PO-3, number: A-2291, amount: 0.30, dueOn: 2026-07-20 }
principal: junior-clerk
expect:
  outcome: ok
  edits:
    - {
        kind: Invoice,
        after: { vendorId: bolt, amount: 0.3, status: draft, enteredBy: junior-clerk },
      }
