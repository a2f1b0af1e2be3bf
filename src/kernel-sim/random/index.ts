// The guest bundles this file, so it has no imports. Replay of existing records depends on the
// exact sequence that it generates.

export type Seed = readonly [number, number, number, number];

export function createSeedFromText(text: string): Seed {
  const hashText = (initialHash: number): number => {
    let hash = initialHash;
    for (let i = 0; i < text.length; i++) {
      hash = Math.imul(hash ^ text.charCodeAt(i), 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    return hash >>> 0;
  };
  return [hashText(0x243f6a88), hashText(0x85a308d3), hashText(0x13198a2e), hashText(0x03707344)];
}

/**
 * Returns an SFC32 (Small Fast Counting) generator of numbers in [0, 1). Not cryptographically
 * secure.
 */
export function createRandom(seed: Seed): () => number {
  let [stateA, stateB, stateC, counter] = seed;
  const nextRandom = (): number => {
    const result = (stateA + stateB + counter) | 0;
    counter = (counter + 1) | 0;
    stateA = stateB ^ (stateB >>> 9);
    stateB = (stateC + (stateC << 3)) | 0;
    stateC = (((stateC << 21) | (stateC >>> 11)) + result) | 0;
    return (result >>> 0) / 2 ** 32;
  };
  // Discard the first outputs, which are similar for similar seeds.
  for (let i = 0; i < 12; i++) nextRandom();
  return nextRandom;
}
