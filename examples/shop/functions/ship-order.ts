import { refuse, sys, type Fn } from "ringside:sdk";

// Preview runs this and shows what it would change. Nothing is stored until Apply.
const shipOrder: Fn<"ship-order"> = async ({ orderId }, caps) => {
  const order = sys.Order.get(caps, orderId, { include: ["lines", "customer"] });

  for (const line of order.lines) {
    const product = sys.Product.get(caps, line.productId);
    const left = product.unitsInStock - line.quantity;
    if (left < 0) refuse(`${product.name} is ${-left} short`);
    sys.Product.update(caps, product.id, { unitsInStock: left });
  }
  sys.Order.update(caps, orderId, { status: "shipped", shippedOn: sys.today() });

  // A Call is external I/O. Its result is recorded, so a replay never books twice.
  const { country } = order.customer;
  const { tracking } = await sys.carrier.book(caps, { orderId, country });
  sys.Order.update(caps, orderId, { tracking });
  return { tracking };
};

export default shipOrder;
