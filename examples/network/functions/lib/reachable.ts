import type { Row } from "ringside:sdk";

/** The routers that can be reached from `start` over these cables, in either direction. */
export function reachable(start: string, cables: Row<"Cable">[]): Set<string> {
  const neighbours = new Map<string, string[]>();
  const addEdge = (from: string, to: string) => {
    const adjacent = neighbours.get(from);
    if (adjacent) adjacent.push(to);
    else neighbours.set(from, [to]);
  };
  for (const { fromId, toId } of cables) {
    addEdge(fromId, toId);
    addEdge(toId, fromId);
  }

  // Iterating a Set also visits elements added during the loop, so it serves as the queue.
  const reached = new Set([start]);
  for (const router of reached) {
    for (const next of neighbours.get(router) ?? []) reached.add(next);
  }
  return reached;
}
