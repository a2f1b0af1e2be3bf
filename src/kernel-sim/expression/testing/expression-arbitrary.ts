import fc from "fast-check";

/** A grammar of expressions over the shop fixture. `<name>` is a nonterminal. */
const PRODUCTIONS_BY_SYMBOL: Readonly<Record<string, readonly string[]>> = {
  order: ["Order[0]", "Order[2]", "Order.get(<text>)", "Order.find(<text>)", "<orders>[<number>]"],
  customer: ["Customer[0]", "Customer[1]", "<order>.customer", "<customer>.parent"],
  orders: [
    "Order",
    "Order",
    "<customer>.orders",
    "<orders>.filter(o, <test>)",
    "Order.filter(o, o.customerId == <text> && <test>)",
    "Order.filter(o, <test> && <any> == o.units)",
    "<orders>.sortBy(o, <number>)",
    "<orders>.groupBy(o, <any>).map(g, g.items).flatten()",
    "[<order>, [].min()]",
    "[<test> ? null : <orders>].flatten()",
    "(<orders> + <orders>).distinct()",
  ],
  number: [
    "1",
    "o.units",
    "o.amount",
    "<order>.units",
    "<customer>.spent",
    "size(<orders>)",
    "<orders>.map(o, <number>).sum()",
    "<orders>.filter(o, <test>).map(o, <number>).avg()",
    "<orders>.map(o, <number>).max()",
    "(<number> / <number>)",
    "(<number> - <number>)",
    "round(<number>, 1)",
    "int(<text>)",
    "cel.bind(o, <order>, <number>)",
  ],
  text: [
    "'a'",
    "'1'",
    "o.id",
    "o.customerId",
    "<order>.shipped",
    "<customer>.name",
    "string(<number>)",
  ],
  test: [
    "true",
    "has(o.shipped)",
    "<number> > <number>",
    "<any> == <any>",
    "<order> in <orders>",
    "(<test> || <test>)",
    "<orders>.exists(o, <test>)",
    "<orders>.all(o, <test>)",
  ],
  any: [
    "dyn(null)",
    "dyn(<number>)",
    "dyn(<text>)",
    "dyn(<orders>)",
    "dyn(<order>).amount",
    "dyn(<customer>)[<text>]",
    "<customer>.extra",
    "dyn({'k': <any>})",
    "dyn([<test>, <customer>])",
  ],
};

const MAX_DEPTH = 4;

function generateExpression(
  symbol: string,
  randomIntegers: Iterator<number>,
  depth: number,
): string {
  const productions = PRODUCTIONS_BY_SYMBOL[symbol]!.filter(
    (production) => depth < MAX_DEPTH || !/<\w+>/.test(production),
  );
  const production = productions[randomIntegers.next().value % productions.length]!;
  return production.replaceAll(/<(\w+)>/g, (_, innerSymbol) =>
    generateExpression(innerSymbol, randomIntegers, depth + 1),
  );
}

/** Expressions that type-check, so that each reaches the evaluator. Some fail at run time. */
export const expressionArbitrary = fc
  .infiniteStream(fc.noBias(fc.nat()))
  .map((randomIntegers) => `Order.map(o, ${generateExpression("any", randomIntegers, 0)})`);
