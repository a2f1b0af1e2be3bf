action: approve-invoice
input: { invoiceId: I-08 }
principal: junior-clerk
expect:
  outcome: denied
  errors:
    [
      {
        message: "A clerk may submit a draft, or approve someone else's invoice within their limit",
      },
    ]
