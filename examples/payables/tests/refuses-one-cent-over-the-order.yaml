action: submit-invoice
input: { invoiceId: I-10 }
principal: junior-clerk
expect:
  outcome: refused
  errors: [{ message: This would take PO-3 over by 0.01 }]
