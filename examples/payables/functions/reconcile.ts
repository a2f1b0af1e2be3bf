import { fixed, sys, type Fn } from "ringside:sdk";

const reconcile: Fn<"reconcile"> = async (_, caps) => {
  // The bank names its next page in a header, which the op's output takes as `nextPage`.
  let page = await sys.bank.statement(caps);
  const entries = [...page.entries];
  while (page.nextPage !== null) {
    page = await sys.bank.statement(caps, { page: page.nextPage });
    entries.push(...page.entries);
  }
  const byReference = new Map(entries.map((entry) => [entry.reference, entry]));

  // An invoice with a note may be paid too: the bank's response can be lost.
  const uncleared = sys.Invoice.list(caps, {
    where: {
      or: [
        { status: "paid", clearedOn: null },
        { status: "approved", note: { ne: null } },
      ],
    },
  });
  let total = 0;
  for (const { id, amount } of uncleared) {
    const entry = byReference.get(id);
    if (entry === undefined) continue;
    const { paymentId, clearedOn } = entry;
    sys.Invoice.update(caps, id, { status: "paid", paymentId, clearedOn, note: null });
    total += amount;
  }
  return { cleared: fixed(total, 2) };
};

export default reconcile;
