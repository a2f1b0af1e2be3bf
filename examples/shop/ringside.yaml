format: 1
name: Shop
description: A tea wholesaler's orders and stock.

kinds:
  Customer:
    from: data/customers.csv
    props:
      name: string
      country: string
      onHold: { type: boolean, default: false, description: Nothing ships while this is set. }
    derived:
      revenue: { type: number, expr: "round(self.orders.map(o, o.total).sum(), 2)" }

  Supplier:
    from: data/suppliers.csv
    props:
      name: string
      email: string

  Product:
    from: data/products.csv
    props:
      name: string
      supplierId: { ref: Supplier, as: supplier, inverse: products }
      price: { type: decimal, scale: 2, min: 0 }
      unitsInStock: { type: integer, min: 0 }
      unitsOnOrder: { type: integer, min: 0, default: 0 }
      reorderLevel: { type: integer, min: 0 }
    derived:
      runningLow:
        { type: boolean, expr: self.unitsInStock + self.unitsOnOrder <= self.reorderLevel }

  Order:
    from: data/orders.csv
    props:
      customerId: { ref: Customer, as: customer, inverse: orders }
      warehouse: { enum: [north, south] }
      placedOn: date
      status: { enum: [open, shipped, cancelled], default: open }
      shippedOn: date?
      tracking: string?
    derived:
      total: { type: number, expr: "round(self.lines.map(l, l.amount).sum(), 2)" }

  OrderLine:
    from: data/order-lines.csv
    key: [orderId, productId]
    props:
      orderId: { ref: Order, as: order, inverse: lines }
      productId: { ref: Product, as: product, inverse: lines }
      quantity: { type: integer, min: 1 }
    derived:
      amount: { type: number, expr: "round(self.quantity * self.product.price, 2)" }

functions:
  ship-order:
    description: Take an order's lines out of stock, book a carrier and mark the order shipped.
    input:
      orderId: { ref: Order, as: order }
    output: { props: { tracking: string } }
    # The capabilities of the code. Remove one, and it no longer compiles.
    caps:
      [
        Order.read,
        Order.update,
        OrderLine.read,
        Customer.read,
        Product.read,
        Product.update,
        carrier.book,
      ]

  reorder-quantity:
    description: Enough for the open orders and twice the reorder level, in cases of twelve.
    input:
      productId: { ref: Product }
    output: integer
    caps: [Product.read, OrderLine.read, Order.read]
    pure: true

actions:
  ship-order:
    function: ship-order
    validate:
      - require: input.order.status == 'open'
        else: "='Order ' + input.orderId + ' is already ' + input.order.status"
      - require: "!input.order.customer.onHold"
        else: "=input.order.customer.name + ' is on hold'"
  restock:
    recipe: restock
  cancel-order:
    recipe: cancel-order
    versioned: true # History can return to the snapshot before it.

drivers:
  carrier:
    ops:
      book:
        description: Book a parcel's collection.
        input: { orderId: string, country: string }
        output: { props: { tracking: string } }
        mock: { tracking: "=input.country + '-' + input.orderId" }
  mail:
    ops:
      send:
        input: { to: string, subject: string }
        output: { props: { accepted: boolean } }
        mock: { accepted: true }

roles:
  packer:
    description: Ships the orders of one warehouse.
    exports: [ship-order, Order.read, OrderLine.read, Product.read]
    grants:
      - "*.read"
      - Product.update
      - carrier.book
      - allow: Order.update
        where: self.warehouse == principal.attrs.warehouse
        else: That order belongs to another warehouse
  buyer:
    description: Keeps the shelves full.
    exports: [restock, Product.read, Supplier.read]
    grants: ["*.read", Product.update, mail.send]
  auditor:
    description: Sees everything and changes nothing.
    exports: ["*.read"]
    grants: ["*.read"]

principals:
  north-packer: { role: packer, attrs: { warehouse: north } }
  south-packer: { role: packer, attrs: { warehouse: south } }
  buyer: { role: buyer }
  auditor: { role: auditor }
