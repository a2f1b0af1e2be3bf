import { refuse, sys, type Fn } from "ringside:sdk";

const cast: Fn<"cast"> = async ({ spellId }, caps) => {
  const spell = sys.Spell.get(caps, spellId);
  const roll = await sys.dice.roll(caps, { sides: 20 });
  if (roll < spell.difficulty) refuse(`It fizzles: ${roll} rolled, ${spell.difficulty} needed`);

  sys.Casting.create(caps, { spellId, caster: sys.whoami().name, roll });
  return { roll, heard: await sys.voice.say(caps, { text: spell.words }) };
};

export default cast;
