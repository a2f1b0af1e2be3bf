action: correct-amount
input: { invoiceId: I-10, amount: 699.45 }
principal: senior-clerk
expect: { outcome: denied, edits: [] }
