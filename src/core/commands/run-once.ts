import { sha256 } from "../../base/digest.ts";
import { channelPath, type Place } from "../../base/place.ts";
import type { ThreadEvent } from "../room/catch-up.ts";
import type { Message, Platform } from "../room/platform.ts";
import type { Words } from "../room/posts.ts";
import { canWait } from "../room/retry-queue.ts";
import { type GivenCommand, runCommand } from "./run-command.ts";
import type { Needs, Services, VerbRequest } from "./verb.ts";

/** Where to find a message whose command was started and not finished. It holds none of the words. */
type Unhandled = Pick<Message, "id" | "place" | "at">;

const pathOf = (place: Place, id: string): string => `${channelPath(place)}/${id}`;

export const handledKey = ({ place, id }: Message): string => `handled:${pathOf(place, id)}`;

/** Enough to tell that a message has changed, and too little to tell what it said. */
export const digestOf = ({ text, uploads }: Message): string =>
  sha256(`${uploads.length} ${text}`).slice(0, 4);

/** Whether this is an edit of a message that was refused in other words. */
export const mends = (message: Message, refused: true | string | undefined): boolean =>
  message.edited === true && typeof refused === "string" && refused !== digestOf(message);

/**
 * A message can be delivered twice, and read again from the thread's history. It is marked as handled only
 * afterwards, so that a crash or a failure that can wait leaves it to be tried again.
 */
export async function runOnce(
  command: GivenCommand,
  request: VerbRequest & { message: Message },
  services: Services,
): Promise<Words | undefined> {
  const { store, rooms } = services;
  const { room, message } = request;
  const { id, place, at } = message;
  const path = pathOf(place, id);
  let mark: (refused?: string) => Promise<unknown>;
  if (room && room.opened.origin !== "guest") {
    // What the command logs carries its id. If it logs nothing, the mark alone does.
    mark = (refused) =>
      rooms.append(room.key, [{ type: "handled", messageId: id, refused }], { id: request.id });
  } else {
    const handled = await store.values.get<true | string>(handledKey(message));
    if (handled && !mends(message, handled)) return undefined;
    await store.values.set(`unhandled:${path}`, { id, place, at } satisfies Unhandled);
    mark = (refused) =>
      Promise.all([
        store.values.set(handledKey(message), refused ?? true),
        store.values.delete(`unhandled:${path}`),
      ]);
  }

  const answer = await runCommand(command, request, services).catch(async (error: unknown) => {
    if (!canWait(error)) await mark(digestOf(message));
    throw error;
  });
  await mark();
  return answer;
}

/** Fetches and takes each message outside a room whose command a process started and did not finish. */
export async function retryUnhandled(
  { store }: Needs<"store">,
  platform: Platform,
  take: (event: ThreadEvent) => Promise<void>,
): Promise<void> {
  for (const key of await store.values.keys(`unhandled:${platform.name}/`)) {
    const unhandled = await store.values.get<Unhandled>(key);
    if (!unhandled) continue;
    const history = await platform
      .history(unhandled.place, { since: unhandled.at - 1 })
      .catch((error: unknown) => {
        if (canWait(error)) throw error;
        return [];
      });
    const message = history.find(({ id }) => id === unhandled.id);
    if (message) await take({ ...message, type: "message" });
    await store.values.delete(key);
  }
}
