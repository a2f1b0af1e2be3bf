format: 1
name: Payables
description: Match invoices to orders, approve them within a limit, and pay each exactly once.

kinds:
  Vendor:
    from: data/vendors.csv
    props:
      name: string
      email: { type: string, pattern: "^[^@ ]+@[^@ ]+$" }
      bankAccount: { type: string, pattern: "^[A-Z]{2}[0-9]{8}$" }
    derived:
      owed:
        type: { type: decimal, scale: 2 }
        expr: self.invoices.filter(i, i.status != 'paid').map(i, i.amount).sum()
    unique: [email]

  PurchaseOrder:
    from: data/purchase-orders.csv
    props:
      vendorId: { ref: Vendor, as: vendor, inverse: orders }
      item: string
      amount: { type: decimal, scale: 2, min: 0 }
    derived:
      invoiced:
        type: { type: decimal, scale: 2 }
        expr: self.invoices.filter(i, i.status != 'draft').map(i, i.amount).sum()

  Invoice:
    from: data/invoices.csv
    props:
      vendorId: { ref: Vendor, as: vendor, inverse: invoices }
      number: { type: string, description: The vendor's own number for it. }
      orderId: { ref: PurchaseOrder, as: order, inverse: invoices }
      amount: { type: decimal, scale: 2, min: 0.01 }
      dueOn: date
      status: { enum: [draft, submitted, approved, paid], default: draft }
      enteredBy: string
      approvedBy: string?
      paymentId: string?
      clearedOn: date?
      note: string?
    # Every Act must satisfy these, whatever its Action.
    unique: [[vendorId, number]]
    validate:
      - require: self.order.vendorId == self.vendorId
        else: "=self.orderId + ' was placed with another vendor'"
      - require: self.status != 'paid' || self.paymentId != null
        else: A paid invoice needs its payment's id

functions:
  reconcile:
    description: Read the bank's statement, page by page, and mark the payments that have cleared.
    output: { props: { cleared: string } }
    caps: [Invoice.read, Invoice.update, bank.statement]

actions:
  enter-invoice: { recipe: enter-invoice }
  correct-amount: { recipe: correct-amount }
  submit-invoice: { recipe: submit-invoice }
  approve-invoice: { recipe: approve-invoice }
  payment-run: { recipe: payment-run }
  reconcile: { function: reconcile }
  ageing-report: { recipe: ageing-report }

drivers:
  bank:
    oauth:
      tokenUrl: https://bank.example/oauth/token
      clientId: payables
      clientSecret: "{secret.BANK_SECRET}"
    ops:
      pay:
        input:
          reference: string
          account: string
          amount: { type: decimal, scale: 2 }
        output: { props: { paymentId: string } }
        http: { method: POST, url: "https://bank.example/payments" }
        # One key per invoice: however often this is sent, the bank pays once.
        idempotencyKey: "{reference}"
        retry: { on: [429, 500, 503], times: 3, delay: 0.2 }
        concurrency: 2
        mock: { paymentId: "='PAY-' + input.reference" }
        mockError:
          { when: "=input.account == 'XX40040040'", status: 422, message: The account is closed }
      statement:
        effect: read
        input: { page: string? }
        output:
          props:
            entries: { list: { props: { reference: string, paymentId: string, clearedOn: date } } }
            nextPage: string?
        http:
          method: GET
          url: https://bank.example/statement
          responseBody: entries
          responseHeaders: { nextPage: X-Next-Page }
        mock:
          entries:
            - reference: "=input.page == null ? 'I-01' : 'I-02'"
              paymentId: "=input.page == null ? 'PAY-I-01' : 'PAY-I-02'"
              clearedOn: 2026-06-30
          nextPage: "=input.page == null ? '2' : null"

roles:
  clerk:
    description: Enters invoices, and approves other people's up to a limit.
    exports:
      [enter-invoice, correct-amount, submit-invoice, approve-invoice, ageing-report, "*.read"]
    grants:
      - Invoice.read
      - PurchaseOrder.read
      - { allow: Vendor.read, props: [name, email, owed] }
      - allow: Invoice.create
        where: self.status == 'draft' && self.enteredBy == principal.name
      - allow: Invoice.update
        props: [status, approvedBy, note]
        where: >-
          before.status == 'draft' && after.status == 'submitted' && after.approvedBy == null
          || before.status == 'submitted' && after.status == 'approved'
          && after.approvedBy == principal.name && before.enteredBy != principal.name
          && before.amount <= principal.attrs.limit
        else: A clerk may submit a draft, or approve someone else's invoice within their limit
  treasurer:
    description: Pays what is approved, and cannot approve anything.
    exports: [payment-run, reconcile, ageing-report, "*.read"]
    grants:
      - "*.read"
      - bank.*
      - allow: Invoice.update
        props: [status, paymentId, clearedOn, note]
        where: before.status in ['approved', 'paid'] && after.status in [before.status, 'paid']
        else: Only an approved invoice can be paid

principals:
  junior-clerk: { role: clerk, attrs: { limit: 1000 } }
  senior-clerk: { role: clerk, attrs: { limit: 10000 } }
  treasurer: { role: treasurer }
