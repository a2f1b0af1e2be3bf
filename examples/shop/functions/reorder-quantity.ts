import { sys, type Fn } from "ringside:sdk";

const CASE = 12;

// A pure Function only reads, so it can also back a derived prop or a validation.
const reorderQuantity: Fn<"reorder-quantity"> = ({ productId }, caps) => {
  const product = sys.Product.get(caps, productId);
  const promised = sys.OrderLine.list(caps, { where: { productId }, include: ["order"] })
    .filter((line) => line.order.status === "open")
    .reduce((units, line) => units + line.quantity, 0);

  const required = promised + 2 * product.reorderLevel;
  const missing = required - product.unitsInStock - product.unitsOnOrder;
  return Math.max(0, Math.ceil(missing / CASE)) * CASE;
};

export default reorderQuantity;
