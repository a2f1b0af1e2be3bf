action: cast
input: { spellId: storm }
principal: wizard
expect:
  outcome: ok
  value: { roll: 20, heard: "The hall rings: Come wind and come weather" }
  edits:
    - { kind: Casting, after: { spellId: storm, caster: wizard, roll: 20 } }
