description: Pay each approved invoice that is due. One that fails does not undo the others.
input:
  dueBy: date
steps:
  - let: due
    be: Invoice.filter(i, i.status == 'approved' && i.dueOn <= input.dueBy)
  - for: invoice
    in: due
    steps:
      - do: bank.pay
        with:
          reference: =invoice.id
          account: =invoice.vendor.bankAccount
          amount: =invoice.amount
        as: payment
        onError:
          - do: Invoice.update
            with: { id: =invoice.id, note: "='Not paid. ' + error.message" }
      - if: payment != null
        then:
          - do: Invoice.update
            with: { id: =invoice.id, status: paid, paymentId: =payment.paymentId, note: null }
return:
  paid: "=fixed(due.filter(i, i.status == 'paid').map(i, i.amount).sum(), 2)"
  failed: "=due.filter(i, i.status != 'paid').map(i, i.id)"
