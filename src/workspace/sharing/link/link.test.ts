import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { deflateRawSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseLink, toLink } from ".";
import { captureResult, type Problem } from "../../../kernel-sim";
import { EXAMPLES } from "../../examples";
import { describeBundleData } from "../describe-data";
import { expandVersions } from "../journal-export";
import { EDITIONS, loadEdition } from "./editions";
import { MAX_LINK_BYTES, encodeEnvelope, decodeEnvelope } from "./envelope";

const PAGE_URL = "https://ringside.example/play/";
const MANIFEST_ENTRY = ["ringside.yaml", "format: 1\n"] as const;

const readFixture = (name: string) =>
  readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8");
const buildLink = (payload: object) =>
  encodeEnvelope(JSON.stringify({ files: [MANIFEST_ENTRY], opening: {}, ...payload }));

const wrapInEnvelope = (body: string) =>
  `ringside.1.${body.length}.${body}.${createHash("sha256").update(body).digest("hex").slice(0, 8)}`;

async function getResultCode(link: string) {
  const result = await captureResult(() => parseLink(link));
  return result.outcome === "ok" ? "opened" : result.errors[0].code;
}

test("any files round-trip, with or without a base example", async () => {
  const shopFiles = await loadEdition("shop.1");
  const path = fc.constantFrom(...shopFiles.keys(), "functions/__proto__.ts", "data/茶.csv");
  const text = fc.string({
    unit: fc.oneof(fc.constantFrom("\n", "\r\n", "\ud800"), fc.string({ unit: "binary" })),
  });
  await fc.assert(
    fc.asyncProperty(
      fc.boolean(),
      fc.array(fc.tuple(path, fc.nat(3000), text)),
      async (isBasedOnShop, edits) => {
        const files = new Map(isBasedOnShop ? shopFiles : [MANIFEST_ENTRY]);
        for (const [name, offset, insertedText] of edits) {
          const originalText = files.get(name) ?? "";
          files.set(
            name,
            originalText.slice(0, offset) + insertedText + originalText.slice(offset + 5),
          );
        }
        expect((await parseLink(await toLink(PAGE_URL, { files }))).files).toEqual(files);
      },
    ),
    { numRuns: 40 },
  );
});

test.each(EXAMPLES)("$name is encoded as a delta from its edition", async ({ load }) => {
  const files = new Map((await load()).files);
  files.set("ringside.yaml", `# Mine\n${String(files.get("ringside.yaml"))}`);
  // When this fails, the example has drifted from its last edition: see build/freeze-example.ts.
  expect((await toLink(PAGE_URL, { files })).length).toBeLessThan(700);
});

describe("RULE-19: links of format 1 can still be opened", () => {
  test("no edition has changed", async () => {
    const hashes = {};
    for (const name of EDITIONS.keys()) {
      hashes[name] = createHash("sha256")
        .update(JSON.stringify([...(await loadEdition(name))]))
        .digest("hex");
    }
    expect(hashes).toEqual(JSON.parse(readFixture("edition-hashes.json")));
  });

  test("an example with a changed line and an applied Act", async () => {
    const {
      files,
      journal,
      opening: initialView,
    } = await parseLink(readFixture("shop-with-an-act.link"));
    expect(files.get("functions/ship-order.ts")).toContain("is ${-left} short, sorry");
    expect(journal.applied).toMatchObject([{ id: initialView.act, action: "ship-order" }]);
    expect([...expandVersions(journal).values()]).toEqual([files]);
  });

  test("one Act with its own objects", async () => {
    const { files, opening: initialView } = await parseLink(readFixture("one-act.link"));
    expect([...files.keys()].filter((path) => path.startsWith("data/"))).toEqual([]);
    expect(initialView.act.workspace.files["functions/ship-order.ts"]).toBe(
      files.get("functions/ship-order.ts"),
    );
    expect(initialView.act.workspace.objects.Order).toMatchObject([{ id: "1042" }]);
  });
});

describe("a corrupted link reports the cause", () => {
  const link = `${PAGE_URL}#${buildLink({ files: [MANIFEST_ENTRY, ["data/a.csv", "id\n1\n2\n3\n"]] })}`;
  const startOffset = link.indexOf("ringside.1.") + "ringside.1.".length;

  test("truncated at any offset", async () => {
    await expect(parseLink(link.slice(0, -5))).rejects.toThrow(
      "truncated. 5 characters are missing",
    );
    for (let endOffset = startOffset; endOffset < link.length; endOffset++)
      expect(await getResultCode(link.slice(0, endOffset))).toBe("link-cut-short");
  });

  test("modified at any offset", async () => {
    for (let offset = link.indexOf(".", startOffset) + 1; offset < link.length; offset++) {
      const modifiedLink =
        link.slice(0, offset) + (link[offset] === "a" ? "b" : "a") + link.slice(offset + 1);
      expect(await getResultCode(modifiedLink)).toBe("link-changed");
    }
  });

  test("with an unknown format or edition, or not a link", async () => {
    await expect(parseLink(link.replace("#ringside.1.", "#ringside.7."))).rejects.toThrow(
      "has format 7",
    );
    await expect(parseLink(buildLink({ edition: "shop.99" }))).rejects.toThrow("shop.99");
    expect(await getResultCode(PAGE_URL)).toBe("not-a-link");
  });

  test("but line breaks from email and trailing punctuation are ignored", async () => {
    expect(
      await getResultCode(`${link.slice(0, 70)}\r\n ${link.slice(70, 90)}%20${link.slice(90)}).`),
    ).toBe("opened");
  });
});

test.each([
  "../up.ts",
  "/etc/x",
  "a/../../x",
  "C:/x",
  "a\\b",
  ".git/config",
  ".ringside/received",
  "RINGSIDE.yaml",
  "ringside.yaml/x",
])("RULE-17: a link with the path %s is rejected", async (path) =>
  expect(await getResultCode(buildLink({ files: [MANIFEST_ENTRY, [path, ""]] }))).toBe(
    "unsafe-path",
  ),
);

test("RULE-17: paths that conflict on some file system are rejected, regardless of sort order", async () => {
  const buildLinkWithPaths = (...names: string[]) =>
    buildLink({ files: [MANIFEST_ENTRY, ...names.map((name) => [name, ""])] });
  expect(await getResultCode(buildLinkWithPaths("caf\u00e9.csv", "cafe\u0301.csv"))).toBe(
    "unsafe-path",
  );
  expect(await getResultCode(buildLinkWithPaths("a/b", "a-b", "a.b", "A"))).toBe("unsafe-path");
  expect(await getResultCode(buildLinkWithPaths("a/b", "a-b", "a.b", "ab"))).toBe("opened");
});

test(
  "a link that unpacks past the limit is refused, by compression or by deltas",
  { tags: ["soak"] },
  async () => {
    const body = deflateRawSync(Buffer.alloc(MAX_LINK_BYTES + 1, " ")).toString("base64url");
    expect(await getResultCode(wrapInEnvelope(body))).toBe("parcel-too-large");

    const versions = Array.from({ length: 100 }, (_, index) => [
      `v${index}`,
      [["a", [[0, 0, `${index}`]]]],
    ]);
    const journal = { format: 1, applied: [], attempts: [], versions };
    expect(
      await getResultCode(
        buildLink({ files: [MANIFEST_ENTRY, ["a", "x".repeat(2 ** 20)]], journal }),
      ),
    ).toBe("parcel-too-large");

    const deepFiles = Array.from({ length: 500 }, (_, index) => [
      `${"a/".repeat(490)}${index}`,
      "",
    ]);
    const addingVersions = Array.from({ length: 1000 }, (_, index) => [`v${index}`, [["new", ""]]]);
    expect(
      await getResultCode(
        buildLink({
          files: [MANIFEST_ENTRY, ...deepFiles],
          journal: { ...journal, versions: addingVersions },
        }),
      ),
    ).toBe("parcel-too-large");
  },
);

describe("the fuzzed decoder returns a bundle that can be re-encoded, or a problem that names the cause", () => {
  const links = ["shop-with-an-act.link", "one-act.link"].map((name) => readFixture(name).trim());

  /** Runs `checkProblem` on each error, and returns the distinct result codes. */
  async function fuzzDecoder(
    arbitraryLink: fc.Arbitrary<string>,
    checkProblem: (problem: Problem) => void,
  ) {
    const errorCodes = new Set<string>();
    const property = fc.asyncProperty(arbitraryLink, async (link) => {
      const result = await captureResult(() => parseLink(link));
      if (result.outcome === "ok") {
        describeBundleData(result.value);
        expect((await parseLink(await toLink(PAGE_URL, result.value))).files).toEqual(
          result.value.files,
        );
        return void errorCodes.add("opened");
      }
      const [problem] = result.errors;
      expect(problem).toMatchObject({ message: expect.any(String), fix: expect.any(String) });
      checkProblem(problem);
      errorCodes.add(problem.code);
    });
    await fc.assert(property, { numRuns: 200 });
    return [...errorCodes].sort();
  }

  test("with any one part of the payload replaced or removed", async () => {
    const arbitraryValue = fc.oneof(
      fc.jsonValue(),
      fc.constantFrom(undefined, "../x", 1e6, [], {}),
    );
    const mutatedLink = fc
      .tuple(
        fc.constantFrom(...links.map(decodeEnvelope)),
        fc.array(fc.nat(), { minLength: 1, maxLength: 6 }),
        arbitraryValue,
      )
      .map(([text, keyIndexes, value]) =>
        encodeEnvelope(JSON.stringify(replaceAtPath(JSON.parse(text), keyIndexes, value))),
      );
    const errorCodes = await fuzzDecoder(mutatedLink, ({ code, field, message }) => {
      if (code === "damaged-parcel")
        expect(field).toMatch(/^(edition|files|journal|opening|standalone)/);
      else expect(message).toMatch(/is not a path inside|conflicts with|is based on the example/);
    });
    expect(errorCodes).toEqual(
      expect.arrayContaining(["damaged-parcel", "opened", "unknown-format"]),
    );
  });

  test("with any substring replaced", async () => {
    const corruptedLink = fc
      .tuple(fc.constantFrom(...links), fc.nat(1000), fc.nat(30), fc.string())
      .map(
        ([link, offset, deleteCount, text]) =>
          link.slice(0, offset) + text + link.slice(offset + deleteCount),
      );
    const errorCodes = await fuzzDecoder(corruptedLink, ({ message }) =>
      expect(message).toMatch(/characters are missing|checksum|has format|not a Ringside link/),
    );
    expect(errorCodes).toEqual(
      expect.arrayContaining(["link-changed", "link-cut-short", "not-a-link"]),
    );
  });

  test("with random data and a valid checksum", async () => {
    const arbitraryNoiseLink = fc
      .base64String()
      .map((text) => wrapInEnvelope(text.replaceAll("=", "")));
    const errorCodes = await fuzzDecoder(
      fc.oneof(arbitraryNoiseLink, fc.string().map(encodeEnvelope)),
      ({ message }) =>
        expect(message).toMatch(/cannot be decompressed|is not valid JSON|invalid structure/),
    );
    expect(errorCodes).toEqual(["damaged-parcel"]);
  });

  test("with nesting that would overflow the stack", async () => {
    const input = `${'{"a":'.repeat(1e5)}0${"}".repeat(1e5)}`;
    await expect(
      parseLink(encodeEnvelope(`{"files":[],"opening":{"input":${input}}}`)),
    ).rejects.toThrow("opening.input has an invalid structure");
  });
});

/** Sets `value` in `json`. Each index selects a key at one level, modulo the key count. */
function replaceAtPath(
  json: unknown,
  [keyIndex, ...keyIndexes]: number[],
  value: unknown,
): unknown {
  const keys = typeof json === "object" && json !== null ? Object.keys(json) : [];
  if (keyIndex === undefined || keys.length === 0) return value;
  const key = keys[keyIndex % keys.length];
  return Object.assign(json, { [key]: replaceAtPath(json[key], keyIndexes, value) });
}
