import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import { parseZip, toZip } from ".";
import { FIRST_EXAMPLE } from "../../examples";

const MANIFEST_YAML = "format: 1\nkinds:\n  Tea: { from: teas.csv, props: {} }\n";

const buildZip = (files: Record<string, string | Uint8Array>, compressionLevel: 0 | 6 = 6) =>
  zipSync(
    Object.fromEntries(
      Object.entries(files).map(([path, text]) => [
        path,
        typeof text === "string" ? strToU8(text) : text,
      ]),
    ),
    { level: compressionLevel },
  );

test("files, the journal and the initial view round-trip through a zip", async () => {
  const { files } = await FIRST_EXAMPLE.load();
  const journal = { format: 1, applied: [{ id: "a1" }], attempts: [], versions: {}, files: {} };
  const bundle = { files, journal, opening: { act: "a1", selection: { event: 2 } } };
  expect(await parseZip(await toZip(bundle))).toEqual(bundle);
});

test("a zip has a .gitignore that excludes the journal", async () => {
  const extractedFiles = unzipSync(
    await toZip({ files: new Map([["ringside.yaml", MANIFEST_YAML]]) }),
  );
  expect(strFromU8(extractedFiles[".gitignore"])).toBe(".ringside/\n");
});

test("a zip of a workspace directory opens, and other files are omitted", async () => {
  const { files, leftOut: omissions } = await parseZip(
    buildZip({
      "notes.txt": "",
      "tea/ringside.yaml": `\uFEFF${MANIFEST_YAML}`,
      "tea/teas.csv": "id\n",
      "tea\\functions\\brew.ts": "",
      "tea/.env": "TOKEN=hush",
      "tea/logo.png": new Uint8Array([0xff, 0xd8]),
      "tea/node_modules/x/ringside.yaml": "",
      "__MACOSX/tea/._ringside.yaml": new Uint8Array([0, 5]),
    }),
  );
  expect(Object.fromEntries(files)).toEqual({
    "ringside.yaml": MANIFEST_YAML,
    "teas.csv": "id\n",
    "functions/brew.ts": "",
  });
  expect(omissions).toMatchObject([
    { code: "files-left-out", message: expect.stringMatching(/: \.env, \/notes.txt, logo.png\.$/) },
  ]);
});

test("a symbolic link is not followed, and is reported as omitted", async () => {
  const symlinkAttributes = { os: 3, attrs: 0o120777 * 2 ** 16 };
  const { files, leftOut: omissions } = await parseZip(
    zipSync({
      "ringside.yaml": strToU8(MANIFEST_YAML),
      "teas.csv": [strToU8("../teas.csv"), symlinkAttributes],
    }),
  );
  expect([...files.keys()]).toEqual(["ringside.yaml"]);
  expect(omissions).toMatchObject([{ message: expect.stringContaining("teas.csv") }]);
});

test("a journal database is reported as omitted", async () => {
  const { journal, leftOut: omissions } = await parseZip(
    buildZip({
      "ringside.yaml": MANIFEST_YAML,
      ".ringside/journal.db": "",
      ".ringside/journal.json": "",
    }),
  );
  expect(journal).toBeUndefined();
  expect(omissions).toMatchObject([
    { code: "acts-left-out", fix: expect.stringContaining("Open that directory in place") },
  ]);
});

test("RULE-19: data files survive an export made while the manifest was invalid", async () => {
  const files = new Map([
    ["ringside.yaml", "kinds: ["],
    ["data/teas.csv", "id\n"],
  ]);
  expect((await parseZip(await toZip({ files }))).files).toEqual(files);
});

test.each([
  ["no workspace", { "notes.txt": "" }, "no ringside.yaml"],
  ["two workspaces", { "a/ringside.yaml": "", "b/ringside.yaml": "" }, "more than one workspace"],
  [
    "a path outside the workspace",
    { "ringside.yaml": "", "functions/../../x.ts": "" },
    /unsafe|not a path inside/,
  ],
  ["text that is not UTF-8", { "ringside.yaml": new Uint8Array([0xe9]) }, "not UTF-8"],
  [
    "a broken journal",
    { "ringside.yaml": "", ".ringside/journal.json": "{" },
    "journal.json is damaged",
  ],
  [
    "a record with no workspace",
    { "ringside.yaml": "", ".ringside/record.json": "{}" },
    "record.json is damaged",
  ],
])("a zip with %s is rejected", async (_, files, expectedMessage) => {
  await expect(parseZip(buildZip(files))).rejects.toThrow(expectedMessage);
});

test("a modified byte, truncation and a false size are all detected", async () => {
  const zipBytes = Buffer.from(buildZip({ "ringside.yaml": MANIFEST_YAML }, 0));
  await expect(parseZip(zipBytes.subarray(0, -30))).rejects.toThrow("damaged");
  await expect(
    parseZip(Buffer.from(zipBytes.toString("latin1").replace("Tea", "Pea"), "latin1")),
  ).rejects.toThrow("damaged");

  const parseWithDeclaredSize = (declaredSize: number) => {
    const forgedZip = Buffer.from(buildZip({ "ringside.yaml": " ".repeat(100_000) }));
    forgedZip.writeUInt32LE(declaredSize, 22);
    forgedZip.writeUInt32LE(declaredSize, forgedZip.lastIndexOf("PK\x01\x02") + 24);
    return parseZip(forgedZip);
  };
  await expect(parseWithDeclaredSize(10)).rejects.toThrow("damaged");
  await expect(parseWithDeclaredSize(2 ** 30)).rejects.toThrow("more than 256 MiB");
});
