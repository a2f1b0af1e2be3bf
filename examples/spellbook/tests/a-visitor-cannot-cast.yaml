action: cast
input: { spellId: candle }
principal: visitor
expect:
  outcome: denied
  calls: []
