import { loadWorkspace, readData } from "..";

export const toFileMap = (files: Record<string, string>) => new Map(Object.entries(files));

/** Reads the objects and problems of one kind, `Item`. `declaration` is flow-style YAML. */
export function readItems(declaration: string, text: string, file = "data/items.csv") {
  const files = toFileMap({
    "ringside.yaml": `format: 1\nkinds:\n  Item: { from: ${file}, ${declaration} }\n`,
    [file]: text,
  });
  const { definitions, problems } = loadWorkspace(files);
  if (problems.length > 0) throw new Error(problems[0].message);
  const workspaceData = readData(definitions, files);
  return { rows: workspaceData.rows.get("Item"), problems: workspaceData.problems };
}

/** A small workspace that uses most of the manifest. */
export const LIBRARY_FILES = {
  "ringside.yaml": `format: 1
name: Library
kinds:
  Member:
    from: data/members.csv
    props:
      name: string # as on the card
      email: { type: string, pattern: ".+@.+" }
    derived:
      owed: { type: decimal, scale: 2, expr: "self.loans.map(l, l.fine).sum()" }
    unique: [email]
  Loan:
    from: data/loans.csv
    key: [memberId, title]
    props:
      memberId: { ref: Member, as: member, inverse: loans }
      title: string
      due: date?
      fine: { type: decimal, scale: 2, default: 0 }
    validate:
      - { require: self.fine >= 0, else: "='Not ' + string(self.fine)", field: fine }
functions:
  count-loans:
    input: { memberId: { ref: Member } }
    output: integer
    caps: ["*.read"]
    pure: true
actions:
  count-loans: { function: count-loans }
  settle: { recipe: settle }
  waive:
    recipe: waive
    validate:
      - { require: input.loan.fine > 0, else: Nothing is owed }
drivers:
  mail:
    ops:
      send:
        input: { to: string }
        http: { method: POST, url: "https://mail.example/{to}" }
roles:
  desk:
    exports: [waive, Loan.read]
    grants:
      - "*.read"
      - { allow: Loan.update, props: [fine], where: before.fine < 5 }
principals:
  ada: { role: desk, attrs: { branch: 2 } }
`,
  "functions/count-loans.ts": `import { sys, type Fn, type Row } from "ringside:sdk";

// Each Loan counts once.
const isLate = (loan: Row<"Loan">) => loan.title !== "Loan";
const countLoans: Fn<"count-loans"> = ({ memberId }, caps) =>
  sys.Loan.list(caps, { where: { memberId } }).filter(isLate).length;
export default countLoans;
`,
  "recipes/waive.yaml": `input:
  loanId: { ref: Loan, as: loan }
steps:
  - do: Loan.update
    with: { id: =input.loanId, fine: =input.loan.fine * 0 }
return: =size(Loan.filter(fine, fine.fine > 0 && fine.title != 'fine'))
`,
  "recipes/settle.yaml": `steps:
  - for: loan
    in: Loan
    steps:
      - do: waive
        with: { loanId: =loan.id }
        as: left
      - do: mail.send
        with: { to: =loan.member.email }
`,
  "data/members.csv": "id,name,email\nm1,Ada,ada@example.com\nm2,Lin,lin@example.com\n",
  "data/loans.csv": "Member ID,Title,Due,Fine\nm1,Emma,2026-07-05,1.50\nm2,Ulysses,,\n",
  "tests/waives.yaml": `action: waive
input: { loanId: m1/Emma }
objects: { Loan: { m1/Emma: { fine: 3 } } }
expect:
  edits:
    - { kind: Loan, id: m1/Emma, after: { fine: 0 } }
`,
};

/** Returns the library workspace with `searchText` replaced by `replacementText` in `file`. */
export function buildLibraryWithEdit(
  file: keyof typeof LIBRARY_FILES,
  searchText: string,
  replacementText: string,
) {
  if (!LIBRARY_FILES[file].includes(searchText))
    throw new Error(`${file} does not contain ${searchText}`);
  return toFileMap({
    ...LIBRARY_FILES,
    [file]: LIBRARY_FILES[file].replace(searchText, replacementText),
  });
}
