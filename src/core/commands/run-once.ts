import { channelPath, type Place } from "../../base/place.ts";
import { canWait, type ThreadEvent } from "../room/catch-up.ts";
import type { Message, Platform } from "../room/platform.ts";
import type { Words } from "../room/posts.ts";
import { runCommand } from "./run-command.ts";
import type { VerbRequest, Services } from "./verb.ts";

/** Where to find a message that we began to obey. It holds none of the words. */
type Owed = Pick<Message, "id" | "place" | "at">;

const pathOf = (place: Place, id: string): string => `${channelPath(place)}/${id}`;

/**
 * A message can be delivered twice, and read again from the thread's history. It is marked as obeyed only
 * afterwards, so that a crash or a failure that can wait leaves it to be tried again.
 */
export async function runOnce(
  text: string,
  request: VerbRequest & { message: Message },
  services: Services,
  bare: boolean,
): Promise<Words | undefined> {
  const { store, rooms } = services;
  const { room, message } = request;
  const { id, place, at } = message;
  const path = pathOf(place, id);
  let mark: () => Promise<unknown>;
  if (room && room.opened.origin !== "guest") {
    // What the command logs carries its id. If it logs nothing, the mark alone does.
    mark = () => rooms.append(room.key, [{ type: "obeyed", messageId: id }], { id: request.id });
  } else {
    if (await store.values.get(`obeyed:${path}`)) return undefined;
    await store.values.set(`owed:${path}`, { id, place, at } satisfies Owed);
    mark = () => Promise.all([store.values.set(`obeyed:${path}`, true), store.values.delete(`owed:${path}`)]);
  }

  const answer = await runCommand(text, request, services, bare).catch(async (error: unknown) => {
    if (!canWait(error)) await mark();
    throw error;
  });
  await mark();
  return answer;
}

/** Fetches and takes each message outside a room that a process began to obey and did not finish. */
export async function takeOwed(
  { store }: Services,
  platform: Platform,
  take: (event: ThreadEvent) => Promise<void>,
): Promise<void> {
  for (const key of await store.values.keys(`owed:${platform.name}/`)) {
    const owed = await store.values.get<Owed>(key);
    if (!owed) continue;
    const history = await platform.history(owed.place, { since: owed.at - 1 }).catch((error: unknown) => {
      if (canWait(error)) throw error;
      return [];
    });
    const message = history.find(({ id }) => id === owed.id);
    if (message) await take({ ...message, type: "message" });
    await store.values.delete(key);
  }
}
