description: Order more of each of a supplier's products that is running low.
input:
  supplierId: { ref: Supplier, as: supplier }
steps:
  - let: low
    be: input.supplier.products.filter(p, p.runningLow)
  - require: size(low) > 0
    else: Nothing from this supplier is running low
  - for: product
    in: low
    steps:
      - run: reorder-quantity
        with: { productId: =product.id }
        as: quantity
      - do: Product.update
        with: { id: =product.id, unitsOnOrder: =product.unitsOnOrder + quantity }
  - if: low.exists(p, p.unitsInStock == 0)
    label: Is anything sold out?
    then:
      - do: mail.send
        with: { to: =input.supplier.email, subject: Urgent order }
    else:
      - do: mail.send
        with: { to: =input.supplier.email, subject: Order for the next delivery }
return: =low.map(p, p.name)
