action: confirm-root-cause
input: { suspect: harbour }
expect:
  outcome: ok
  # The mill is connected to the harbour too, but has a second route.
  value: { explained: [A2, A3, A5, A6, A7], unexplained: [A1, A4, A8] }
  calls:
    - { op: probe.ping }
    - { op: pager.send, input: { text: harbour is down and explains 5 alarms } }
