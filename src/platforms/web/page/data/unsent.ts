import type { Conversation } from "../../wire.ts";
import { Cell, useCell } from "./cell.ts";
import { events } from "./live.ts";
import { hrefOf } from "./route.ts";

/** A message that is being written. */
export interface Unsent {
  text: string;
  files: File[];
  /** The names of files that were attached before a reload, which the page can no longer read. */
  lostFiles: string[];
  /** The id of the party that was picked for it. */
  party?: string;
  /** The id of the message that it answers. */
  replyTo?: string;
}

export const BLANK: Unsent = { text: "", files: [], lostFiles: [], party: undefined, replyTo: undefined };

const cells = new Map<string, Cell<Unsent>>();
const keyOf = (where: Conversation): string => `partyline-unsent${hrefOf(where)}`;

function save(key: string, { files, lostFiles, ...rest }: Unsent): void {
  const names = [...lostFiles, ...files.map(({ name }) => name)];
  localStorage.removeItem(key);
  if (names.length === 0 && !Object.values(rest).some(Boolean)) return;
  try {
    localStorage.setItem(key, JSON.stringify({ ...rest, lostFiles: names }));
  } catch {
    // The browser's store is full. The words are still in the box.
  }
}

function cellOf(where: Conversation): Cell<Unsent> {
  const key = keyOf(where);
  let cell = cells.get(key);
  if (!cell) {
    cell = new Cell({ ...BLANK, ...(JSON.parse(localStorage.getItem(key) ?? "{}") as Partial<Unsent>) });
    cell.watch((unsent) => save(key, unsent));
    cells.set(key, cell);
  }
  return cell;
}

export function changeUnsent(where: Conversation, change: (now: Unsent) => Partial<Unsent>): void {
  const cell = cellOf(where);
  cell.set({ ...cell.value, ...change(cell.value) });
}

/** Kept by conversation and in the browser's store, so that neither looking elsewhere nor a reload loses it. */
export const useUnsent = (where: Conversation): Unsent => useCell(cellOf(where));

events.watch((event) => {
  if (event.type !== "removed") return;
  for (const key of Object.keys(localStorage))
    if (`${key}/`.startsWith(`${keyOf(event)}/`)) localStorage.removeItem(key);
});
