import { onTestFinished } from "vitest";
import type { Files } from "../../workspace";
import { openSession, type NodeSessionOptions } from "../node";
import type { Session } from "../session/session";

const MANIFEST_YAML = `
format: 1
name: Shop
kinds:
  Item:
    from: data/items.csv
    props:
      name: string
      stock: { type: integer, min: 0 }
      cost: number
      owner: string
      note: string?
    derived:
      label: { function: label }
functions:
  label: { input: { itemId: { ref: Item } }, output: string, caps: [Item.read], pure: true }
  sell: { input: { itemId: { ref: Item } }, output: integer, caps: [Item.read, Item.update] }
  run: { input: { n: { type: integer, default: 0 } }, output: json?, caps: ["Item.*", "bank.*", "mail.*"] }
actions:
  sell: { function: sell }
  run: { function: run }
  close-day: { function: sell, versioned: true }
drivers:
  mail:
    ops:
      send: { input: { to: string }, output: { props: { accepted: boolean } }, mock: { accepted: true } }
  bank:
    ops:
      pay:
        input: { to: string, amount: number }
        output: { props: { receipt: string } }
        http:
          method: POST
          url: https://bank.invalid/pay/{to}
          headers: { Authorization: "Bearer {secret.BANK_TOKEN}" }
        mock: { receipt: MOCK }
      rate:
        effect: read
        input: { of: string }
        output: { props: { rate: number } }
        http: { method: GET, url: https://bank.invalid/rate }
        mock: { rate: 1 }
roles:
  clerk:
    exports: [sell, run, Item.read]
    grants:
      - { allow: Item.read, where: "self.owner == principal.name", props: [name, stock, owner, note] }
      - Item.update
      - bank.*
principals:
  ada: { role: clerk }
  bo: { role: clerk }
`;

export const SELL_SOURCE = `import { refuse, sys, type Fn } from "ringside:sdk";

const sell: Fn<"sell"> = ({ itemId }, caps) => {
  const { stock } = sys.Item.get(caps, itemId);
  if (stock === 0) refuse("Sold out");
  sys.Item.update(caps, itemId, { stock: stock - 1 });
  return stock - 1;
};
export default sell;
`;

const LABEL_SOURCE = `import { sys, type Fn } from "ringside:sdk";

const label: Fn<"label"> = ({ itemId }, caps) => sys.Item.get(caps, itemId).name.toUpperCase();
export default label;
`;

/**
 * Builds a small shop workspace. `body` is the code of its Action `run`, with `n`, `caps` and the
 * SDK in scope.
 */
export function buildShopFiles(
  body = "return null;",
  fileOverrides: Record<string, string> = {},
): Files {
  const runSource = `import { CallError, refuse, sys, type Fn } from "ringside:sdk";
const run: Fn<"run"> = async ({ n }, caps) => {
${body}
};
export default run;
`;
  return new Map(
    Object.entries({
      "ringside.yaml": MANIFEST_YAML,
      "data/items.csv": "id,name,stock,cost,owner\ntea,Tea,10,1.5,ada\njam,Jam,5000,2.25,bo\n",
      "functions/label.ts": LABEL_SOURCE,
      "functions/sell.ts": SELL_SOURCE,
      "functions/run.ts": runSource,
      ...fileOverrides,
    }),
  );
}

/**
 * Returns a copy of `files` with the first `searchText` in the file at `path` replaced by
 * `replacementText`.
 */
export function replaceInFile(
  files: Files,
  path: string,
  searchText: string,
  replacementText: string,
): Files {
  const text = files.get(path) ?? "";
  if (!text.includes(searchText)) throw new Error(`${path} does not contain ${searchText}`);
  return new Map(files).set(path, text.replace(searchText, replacementText));
}

/**
 * Opens a session that closes with the current test. Type checks are skipped unless `checked` is
 * `false`.
 */
export async function openTestSession(
  files = buildShopFiles(),
  sessionOptions: Partial<NodeSessionOptions> = {},
): Promise<Session> {
  const session = await openSession({ files, checked: true, ...sessionOptions });
  onTestFinished(() => session.close());
  return session;
}

export const buildSellRequest = (itemId: string) => ({ action: "sell", input: { itemId } });
export const RUN_REQUEST = { action: "run" };

export async function getStock(session: Session, id: string): Promise<unknown> {
  return (await session.query(`Item.get('${id}').stock`)).value;
}
