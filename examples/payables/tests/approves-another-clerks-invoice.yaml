action: approve-invoice
input: { invoiceId: I-08 }
principal: senior-clerk
expect:
  outcome: ok
  edits: [{ kind: Invoice, id: I-08, after: { status: approved, approvedBy: senior-clerk } }]
