import fc from "fast-check";

/**
 * A grammar of expressions over the shop fixture. `$type` is an expression or a name of that type.
 */
const PRODUCTIONS_BY_SYMBOL = {
  bool: [
    "true",
    "input.flag",
    "$int == $int",
    "$int != 4",
    "$int < $int",
    "$text == $text",
    "$text != 'Ada'",
    "$status == 'open'",
    "$status != 'shipped'",
    "$status == $status",
    "$status in ['open']",
    "$date == null",
    "$date != null",
    "$date > today",
    "$maybe == null",
    "$maybe != null",
    "$maybe == $customer",
    "has($order.shipped)",
    "$bool == $bool",
    "!$bool",
    "$bool ? $bool : $bool",
    "$money == $number",
    "$money < $number",
    "$int in [$int, 2]",
    "$order in $orders",
    "$orders.exists(o, o.status == $status)",
    "$orders.all(o, o.shipped == $date)",
    "$json == $int",
    "$json == null",
    "bool($bool ? 't' : '0')",
    "$pair == $pair",
  ],
  int: [
    "1",
    "input.count",
    "$order.units",
    "size($orders)",
    "$int + $int",
    "$bool ? 4 : $int",
    "$pair.n",
    "$text.indexOf('a')",
    "$text.lastIndexOf('d')",
    "$orders.map(o, o.units).max()",
  ],
  money: [
    "$order.amount",
    "$customer.spent",
    "$money + $money",
    "$money % 0.07",
    "$orders.map(o, o.amount).sum()",
  ],
  number: ["0.3", "input.count * 0.1", "$int / 10", "$orders.map(o, o.amount).avg()"],
  text: [
    "'Ada'",
    "input.constructor",
    "$customer.name",
    "$maybe.name",
    "$text + $text",
    "$bool ? 'Bo' : $text",
    "$date.trim()",
    "$status.upperAscii()",
    "type($maybe)",
    "type($date)",
    "string($int)",
  ],
  status: ["input.status", "$order.status", "$pair.status"],
  date: ["input.due", "$order.shipped", "$bool ? null : today"],
  json: ["principal.attrs.level", "$customer.extra", "$bool ? 1 : 'one'"],
  pair: ["{'n': 1, 'status': input.status}", "{'n': $int, 'status': $status}"],
  order: ["input.order", "$orders[0]"],
  orders: [
    "Order",
    "$customer.orders",
    "$orders.filter(o, o.units > $int)",
    "$orders.filter(o, o.shipped == null)",
  ],
  customer: ["Customer.get('a')", "$order.customer"],
  maybe: ["Customer.find('a')", "$customer.parent", "$bool ? null : $customer"],
  receipt: ["{'receipt': 'none'}"],
};
type Nonterminal = keyof typeof PRODUCTIONS_BY_SYMBOL;
type TypedNames = readonly (readonly [string, Nonterminal])[];

const INPUT_FIELDS = {
  orderId: { ref: "Order", as: "order", default: "1" },
  status: { enum: ["open", "shipped"], default: "open" },
  count: { type: "integer", default: 3 },
  flag: { type: "boolean", default: false },
  due: "date?",
  constructor: { type: "string", default: "Ada" },
};
const BINDING_NAMES = [
  "same",
  "toString",
  "class",
  "caps",
  "item",
  "value",
  "id",
  "key",
  "a",
  "b",
  "c",
  "d",
];

/** The text of a recipe over the shop fixture. All type-check, and most run to completion. */
export const recipeArbitrary = fc
  .noBias(fc.array(fc.nat(), { minLength: 400, maxLength: 400 }))
  .map((randomValues) => {
    let drawCount = 0;
    const drawRandom = (upperBound: number): number =>
      randomValues[drawCount++ % randomValues.length] % upperBound;
    const pickRandom = <T>(choices: readonly T[]): T => choices[drawRandom(choices.length)];

    const generateExpression = (symbol: Nonterminal, names: TypedNames, depth = 2): string => {
      const matchingNames = names.filter((binding) => binding[1] === symbol);
      if (matchingNames.length > 0 && drawRandom(3) > 0) return pickRandom(matchingNames)[0];
      const production = pickRandom(
        depth > 0
          ? PRODUCTIONS_BY_SYMBOL[symbol]
          : PRODUCTIONS_BY_SYMBOL[symbol].slice(0, depth < 0 ? 1 : 2),
      );
      return `(${expandProduction(production, names, depth - 1)})`;
    };
    const expandProduction = (production: string, names: TypedNames, depth?: number): string =>
      production.replaceAll(/\$(\w+)/g, (_, symbol) => generateExpression(symbol, names, depth));

    const generateBlock = (
      outerNames: TypedNames,
      depth: number,
    ): { steps: object[]; names: TypedNames } => {
      let names = outerNames;
      const pickUnusedName = () =>
        pickRandom(
          BINDING_NAMES.filter((name) => !names.some(([usedName]) => usedName === name)).concat(
            `n${drawCount}`,
          ),
        );
      const bindName = (symbol: Nonterminal): string =>
        (names = [...names, [pickUnusedName(), symbol]]).at(-1)![0];
      const generateInnerSteps = (extraNames: TypedNames = []) =>
        generateBlock([...names, ...extraNames], depth - 1).steps;
      const generateValue = (production: string) => `=${expandProduction(production, names, 1)}`;
      const generateTest = () => generateExpression("bool", names);
      const generateLetStep = () => {
        const symbol = pickRandom(Object.keys(PRODUCTIONS_BY_SYMBOL) as Nonterminal[]);
        return { be: generateExpression(symbol, names), let: bindName(symbol) };
      };
      const leafGenerators = [
        generateLetStep,
        generateLetStep,
        () => ({
          require: `${generateTest()} ? true : ${generateTest()} ? true : ${generateTest()}`,
          else: generateValue("$text"),
        }),
        () => ({
          do: "Order.update",
          with: {
            id: generateValue("$order.id"),
            units: generateValue("$int"),
            status: generateValue("$status"),
            shipped: generateValue("$date"),
          },
        }),
        () => ({
          do: "Customer.update",
          with: {
            id: generateValue("$customer.id"),
            name: generateValue("$text"),
            extra: generateValue("[$bool, $json]"),
          },
        }),
      ];
      const generateIfStep = () => ({
        if: generateTest(),
        // oxlint-disable-next-line unicorn/no-thenable -- the recipe's own key; never awaited
        then: generateInnerSteps(),
        else: generateInnerSteps(),
      });
      const containerGenerators = [
        generateIfStep,
        generateIfStep,
        () => {
          const item = pickUnusedName();
          return {
            for: item,
            in: generateExpression("orders", names),
            steps: generateInnerSteps([[item, "order"]]),
          };
        },
        () => ({
          do: "bank.pay",
          with: { amount: generateValue("$money") },
          onError: generateInnerSteps(),
          as: bindName("receipt"),
        }),
      ];
      const generators = depth > 0 ? [...leafGenerators, ...containerGenerators] : leafGenerators;
      return {
        steps: Array.from({ length: 1 + drawRandom(2 + depth) }, () => pickRandom(generators)()),
        names,
      };
    };

    const { steps, names } = generateBlock([], 2);
    const productions = {
      test: "$bool",
      text: "$text",
      orders: "$orders",
      unpaid: "$receipt == null",
    };
    const returnEntries = Object.entries(productions).map(([key, production]) => [
      key,
      `=${expandProduction(production, names)}`,
    ]);
    return JSON.stringify({
      input: INPUT_FIELDS,
      steps,
      return: Object.fromEntries(returnEntries),
    });
  });
