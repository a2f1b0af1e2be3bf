action: ageing-report
input: { asOf: 2026-07-05 }
principal: junior-clerk
expect:
  outcome: ok
  value:
    bands:
      - { overdue: over 60 days, amount: 3100.10 }
      - { overdue: 31 to 60 days, amount: 3099.90 }
      - { overdue: 1 to 30 days, amount: 1938.29 }
      - { overdue: not due, amount: 1779.56 }
    total: 9917.85
