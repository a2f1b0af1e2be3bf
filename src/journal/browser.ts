import { Journal } from "./journal";
import { createIndexedDbStorage } from "./storage/indexed-db";

export { deleteIndexedDbStorage as deleteJournal } from "./storage/indexed-db";

/** Tabs that open the same `name` share the journal and are notified of each other's Acts. */
export function openJournal(name: string): Journal {
  return new Journal(createIndexedDbStorage(name));
}
