action: submit-invoice
input: { invoiceId: I-11 }
principal: junior-clerk
expect:
  outcome: ok
  edits: [{ kind: Invoice, id: I-11, after: { status: submitted } }]
