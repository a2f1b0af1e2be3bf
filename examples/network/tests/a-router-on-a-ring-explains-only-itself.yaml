action: confirm-root-cause
input: { suspect: pier }
expect:
  outcome: ok
  edits:
    - { kind: Incident, after: { rootCauseId: pier, cutOff: [pier] } }
    - { kind: Alarm, id: A3 }
