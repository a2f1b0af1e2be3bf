action: confirm-root-cause
input: { suspect: harbour }
calls:
  - { op: probe.ping, output: { answered: true } }
expect:
  outcome: refused
  edits: []
