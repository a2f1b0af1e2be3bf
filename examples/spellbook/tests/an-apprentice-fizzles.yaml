action: cast
input: { spellId: storm }
principal: apprentice
expect:
  outcome: refused
  errors: [{ message: "It fizzles: 1 rolled, 18 needed" }]
