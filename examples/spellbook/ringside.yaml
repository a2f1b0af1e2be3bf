format: 1
name: Spellbook
description: One script, three principals, three different worlds. Try it in the shell.

kinds:
  Spell:
    description: What can be cast, and how hard it is.
    from: data/spells.csv
    props:
      words: { type: string, description: What the caster says aloud. }
      difficulty: { type: integer, min: 1, max: 20, description: The roll that it takes to work. }
    derived:
      timesCast: { type: integer, expr: size(self.castings) }

  Casting:
    description: A spell that worked.
    props:
      spellId: { ref: Spell, as: spell, inverse: castings }
      caster: string
      roll: integer

functions:
  cast:
    description: Roll for a spell. If the roll is high enough, say its words and note the casting.
    input:
      spellId: { ref: Spell }
    output: { props: { roll: integer, heard: string } }
    caps: [Spell.read, Casting.create, dice.roll, voice.say]

actions:
  cast: { function: cast }

# Neither driver has an http binding, so its mocks are its implementation.
drivers:
  dice:
    ops:
      roll:
        description: Roll one die.
        effect: read
        input:
          sides: { type: integer, min: 2, default: 6 }
        output: integer
        mock: =round(input.sides / 2, 0)
  voice:
    ops:
      say:
        description: Say something, and get back what was heard.
        input: { text: string }
        output: string
        mock: =input.text

# A role's mocks override the driver's: the same Call has a different result for each role.
roles:
  wizard:
    description: Always rolls the highest face.
    exports: [cast, dice.roll, voice.say, "*.read"]
    grants: ["*.read", Casting.create, dice.roll, voice.say]
    mocks:
      dice.roll: =input.sides
      voice.say: "='The hall rings: ' + input.text"
  apprentice:
    description: Always rolls a one, and mumbles.
    exports: [cast, dice.roll, voice.say, Spell.read]
    grants: ["*.read", Casting.create, dice.roll, voice.say]
    mocks:
      dice.roll: 1
      voice.say: "='Um, ' + input.text"
  visitor:
    description: May speak, and cannot even name the dice.
    exports: [voice.say]
    grants: [voice.say]

principals:
  wizard: { role: wizard }
  apprentice: { role: apprentice }
  visitor: { role: visitor }
