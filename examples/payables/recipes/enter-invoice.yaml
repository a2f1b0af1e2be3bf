description: Enter a vendor's invoice as a draft.
input:
  orderId: { ref: PurchaseOrder, as: order }
  number: string
  amount: { type: decimal, scale: 2 }
  dueOn: date
steps:
  - do: Invoice.create
    with:
      vendorId: =input.order.vendorId
      number: =input.number
      orderId: =input.orderId
      amount: =input.amount
      dueOn: =input.dueOn
      enteredBy: =principal.name
    as: invoiceId
return: =invoiceId
