description: Match a draft to its purchase order, and submit it for approval.
input:
  invoiceId: { ref: Invoice, as: invoice }
steps:
  - require: input.invoice.status == 'draft'
    else: Only a draft can be submitted
  - do: Invoice.update
    with: { id: =input.invoiceId, status: submitted }
  - let: order
    be: input.invoice.order
  - require: order.invoiced <= order.amount
    label: Does it fit the order?
    else: "='This would take ' + order.id + ' over by ' + fixed(order.invoiced - order.amount, 2)"
