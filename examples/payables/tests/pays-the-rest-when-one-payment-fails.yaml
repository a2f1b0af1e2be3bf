action: payment-run
input: { dueBy: 2026-07-05 }
principal: treasurer
expect:
  outcome: ok
  value: { paid: "4088.20", failed: [I-04] }
  edits:
    - { kind: Invoice, id: I-03, after: { status: paid, paymentId: PAY-I-03 } }
    - {
        kind: Invoice,
        id: I-04,
        after: { status: approved, note: Not paid. The account is closed },
      }
    - { kind: Invoice, id: I-05, after: { status: paid } }
    - { kind: Invoice, id: I-06, after: { status: paid } }
