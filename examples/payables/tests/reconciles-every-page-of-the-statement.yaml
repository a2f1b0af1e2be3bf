action: reconcile
principal: treasurer
expect:
  outcome: ok
  value: { cleared: "1012.35" }
  calls:
    - { op: bank.statement, input: { page: null } }
    - { op: bank.statement, input: { page: "2" } }
