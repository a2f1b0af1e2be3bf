description: Change an invoice's amount. A clerk can ask for this, and their grant says no.
input:
  invoiceId: { ref: Invoice, as: invoice }
  amount: { type: decimal, scale: 2 }
steps:
  - require: input.invoice.status in ['draft', 'submitted']
    else: The amount was approved, so it stands
  - do: Invoice.update
    with: { id: =input.invoiceId, amount: =input.amount }
