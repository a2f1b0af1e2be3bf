description: What is owed, by how long it is overdue.
input:
  asOf: date
steps:
  - let: unpaid
    be: Invoice.filter(i, i.status != 'paid').sortBy(i, i.dueOn)
  - let: bands
    be: >-
      unpaid.groupBy(i,
      i.dueOn >= input.asOf ? 'not due'
      : daysBetween(i.dueOn, input.asOf) <= 30 ? '1 to 30 days'
      : daysBetween(i.dueOn, input.asOf) <= 60 ? '31 to 60 days'
      : 'over 60 days')
return:
  bands: "=bands.map(b, {'overdue': b.key, 'amount': b.items.map(i, i.amount).sum()})"
  total: "=unpaid.map(i, i.amount).sum()"
