import fc from "fast-check";

/** Expressions over the shop fixture, each with its expected value. */
export const EXPRESSION_CASES: readonly (readonly [string, unknown])[] = [
  ["7 / 2", 3.5],
  ["7 % 4 + 2 * -3 - (1 - 2)", -2],
  ["0x10 + 1u + 1e2", 117],
  ["'a' + \"b\" + r'\\d'", "ab\\d"],
  ["'`$' + '{1}\"\\\\' + '\\n' + string(1)", '`${1}"\\\n1'],
  ["[1, 2] + [3]", [1, 2, 3]],
  ["{'a': 1, 'b': [2]} == {'b': [2], 'a': 1}", true],
  ["{'a': 1, 'b': 2}[['b'][0]]", 2],
  ["{'a': 1, 'b': 2}.map(k, k)", ["a", "b"]],
  ["'a' in {'a': 1} && !('constructor' in {'a': 1}) && 2 in [1, 2]", true],
  ["{'__proto__': 1}.map(k, k)", ["__proto__"]],
  ["size(Order) > 2 ? 'many' : 'few'", "many"],
  ["[size('a😀'), [1].size(), size({'a': 1})]", [2, 1, 1]],
  ["[1, 2, 3].map(x, x > 1, x * 2)", [4, 6]],
  [
    "[[1, 2].all(x, x > 0), [1, 2].exists(x, x > 2), [1, 2].exists_one(x, x > 1)]",
    [true, false, true],
  ],
  ["[1, 2].map(x, [10].map(x, x + 1)[0] + x)", [12, 13]],
  ["cel.bind(n, size(Order), n * n)", 9],
  ["[1].filter(x, x > 1).sum()", 0],
  [
    "cel.bind(none, [1].filter(x, x > 1), [none.min(), none.max(), none.avg()])",
    [null, null, null],
  ],
  ["[[3, 1, 2].min(), [3, 1, 2].max(), [1, 2].avg()]", [1, 3, 1.5]],
  ["[[1], [1], [2]].distinct()", [[1], [2]]],
  ["[[[1]], [[2], [3]]].flatten()", [[1], [2], [3]]],
  ["['b', 'a', 'C'].sort().reverse().take(2).join('-')", "b-a"],
  ["Order.sortBy(o, -o.units).map(o, o.id)", ["2", "3", "1"]],
  ["Order.sortBy(o, o.shipped).map(o, o.id)", ["1", "3", "2"]],
  [
    "Order.groupBy(o, o.units).map(g, [g.key, size(g.items)])",
    [
      [1, 1],
      [4, 2],
    ],
  ],
  ["Order.groupBy(o, o.customer).map(g, g.key.name)", ["Ada", "Bo"]],
  ["[round(1.005, 2), round(-2.5), round(1234, -2), round(0.4)]", [1.01, -3, 1200, 0]],
  ["[fixed(2.5, 2), fixed(-0.001, 2), fixed(1e21, 0)]", ["2.50", "0.00", "1000000000000000000000"]],
  ["[abs(-2), floor(2.7), ceil(2.1), int(-2.7), int('12'), double('1.5')]", [2, 2, 3, -2, 12, 1.5]],
  ["string(1.5) + string(true)", "1.5true"],
  ["' aÉ '.trim().upperAscii() + 'ÉB'.lowerAscii()", "AÉÉb"],
  ["'a,b'.split(',') + 'x😀'.split('')", ["a", "b", "x", "😀"]],
  ["'a.b.c'.replace('.', '$&') + '😀bc'.substring(1, 2) + '😀b'.charAt(0)", "a$&b$&cb😀"],
  ["'abc'.contains('b') && 'abc'.startsWith('a') && 'abc'.endsWith('c')", true],
  [
    "['AB-12'.matches('^[A-Z]+-[0-9]+$'), 'xay'.matches('a.'), 'a'.matches('b')]",
    [true, true, false],
  ],
  ["[daysBetween('2026-02-27', '2026-03-02'), daysBetween(now, '2026-07-01')]", [3, -4]],
  [
    "[addDays('2028-02-28', 1), addDays(now, -5), today]",
    ["2028-02-29", "2026-06-30T09:30:00.000Z", "2026-07-05"],
  ],
  [
    "[timestamp('2026-01-01T01:00:00+02:00'), date(now)]",
    ["2025-12-31T23:00:00.000Z", "2026-07-05"],
  ],
  [
    "[today.getFullYear(), today.getMonth(), today.getDayOfWeek(), now.getHours()]",
    [2026, 6, 0, 9],
  ],
  ["Order.filter(o, o.shipped == null).map(o, o.id)", ["1", "3"]],
  ["Order.filter(o, o.shipped != null && o.shipped > o.placed).map(o, o.id)", ["2"]],
  ["Order.map(o, has(o.shipped))", [false, true, false]],
  ["Order.filter(o, o.status in ['open'] && o.customerId == 'a').map(o, o.id)", ["1"]],
  ["Customer.map(c, Order.filter(o, o.customerId == c.id).size())", [2, 1]],
  ["Order.filter(o, o.units > Order.map(p, p.units).avg()).map(o, o.id)", ["2", "3"]],
  ["Order.filter(o, o in Customer.get('a').orders).size()", 2],
  ["Order.get('1').customer == Order.get('2').customer", true],
  ["Customer.map(c, c.parent != null ? c.parent.name : null)", [null, "Ada"]],
  ["[Customer.get('__proto__').name, Customer.find('constructor')]", ["Bo", null]],
  ["Customer.get('a').extra.size + 1", 4],
  ["Customer.map(c, has(c.extra.size))", [true, false]],
  ["principal.attrs.missing", null],
  ["Customer.get('a').spent", 0.3],
  ["Order.get('1').amount + Order.get('2').amount == 0.3", true],
  ["Order.get('1').amount + 0.2", 0.3],
  ["Order.get('3').amount * 3", 59.97],
  ["Customer.get('a').spent == 0.1 + 0.2", true],
  ["Order.map(o, o.units > 1 ? 0.2 : o.amount).take(2).sum()", 0.3],
];

const tokenizeExpression = (text: string) => text.match(/'[^']*'|\d[\w.]*|\w+|[=!<>&|]+|\S/g)!;

/** `EXPRESSION_CASES` with one or two tokens replaced. Most are invalid; some still evaluate. */
export const mutatedExpressionArbitrary = fc
  .tuple(
    fc.constantFrom(...EXPRESSION_CASES),
    fc.array(
      fc.tuple(
        fc.nat(),
        fc.constantFrom(...EXPRESSION_CASES.flatMap(([text]) => tokenizeExpression(text))),
      ),
      {
        minLength: 1,
        maxLength: 2,
      },
    ),
  )
  .map(([[text], replacements]) => {
    const tokens = tokenizeExpression(text);
    for (const [index, token] of replacements) tokens[index % tokens.length] = token;
    return tokens.join(" ");
  });
