// ringside shell --as wizard < scripts/greet.ts, then --as apprentice, then --as visitor.
const roll = () => dice.roll({ sides: 6 });
const say = (text: string) => voice.say({ text });

const total = (await roll()) + (await roll());

await say(`I am the ${whoami().name}, and I rolled ${total}`);
