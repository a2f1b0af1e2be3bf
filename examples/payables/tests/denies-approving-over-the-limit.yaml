action: approve-invoice
input: { invoiceId: I-09 }
principal: junior-clerk
expect: { outcome: denied }
