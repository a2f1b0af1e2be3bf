/** Recipes over the shop fixture, by name. */
export const SAMPLE_RECIPES = {
  "sees-its-edits": `
input:
  customerId: { ref: Customer, as: customer }
  step: { type: integer, default: 2 }
steps:
  - let: small
    be: input.customer.orders.filter(o, o.units < 5)
  - let: first
    be: small[0]
  - for: order
    in: small
    steps:
      - do: Order.update
        with: { id: =first.id, units: =first.units + input.step, amount: =first.amount + 0.1 }
      - if: order.units > 3
        label: Ship the large ones
        then:
          - do: Order.update
            with: { id: =order.id, status: shipped, shipped: =today }
        else:
          - let: unused
            be: "[]"
return: { units: "=small.map(o, o.units)", spent: =input.customer.spent, first: =first, all: "={'of': small}" }
`,
  "pays-what-it-can": `
steps:
  - for: order
    in: Order.sortBy(o, -o.amount)
    steps:
      - do: bank.pay
        with: { amount: =order.amount }
        as: paid
        onError:
          - do: Customer.update
            with: { id: =order.customerId, extra: { status: =error.status, why: =error.message, op: =error.op } }
      - if: paid != null
        then:
          - do: Customer.update
            with: { id: =order.customerId, tags: "=order.customer.tags + [paid.receipt]" }
`,
  "makes-and-deletes": `
steps:
  - do: Customer.create
    with: { name: ==Cy, tags: [] }
    as: new
  - do: Order.create
    with: { customerId: =new, status: "=size(Order) > 9 ? 'shipped' : 'open'", amount: "=Customer[0].extra.size", units: 1, placed: =today }
  - for: sum
    in: Order.filter(o, o.shipped != null)
    steps:
      - do: Order.delete
        with: { id: =sum.id }
return: =Order.map(o, o.units).sum()
`,
  refuses: `
steps:
  - do: Order.delete
    with: { id: "1" }
  - require: size(Order) > 2
    else: ='Only ' + string(size(Order)) + ' would be left'
    field: orderId
`,
  "fails-on-null": `
steps:
  - for: order
    in: Order.filter(o, !(o.shipped > today))
    steps:
      - do: Order.delete
        with: { id: =order.id }
`,
};
