import { switchLanguage } from "../../base/language.ts";
import type { Place } from "../../base/place.ts";
import { HOST_NAME, type Room } from "../log/room.ts";
import type { ThreadEvent } from "../room/catch-up.ts";
import type { Message, Platform } from "../room/platform.ts";
import type { Words } from "../room/posts.ts";
import { isOutdatedEdit, noteEdit } from "./edit-order.ts";
import { readsNoOldTalk } from "./grammar.ts";
import { languageAt } from "./language.ts";
import { takeMendingEdit } from "./mend.ts";
import { takeMessage } from "./message.ts";
import { inThread, isRefusal, refusal, requestOf, roomAt, withWholeTalk } from "./request.ts";
import { takeClosing, takeDeletion } from "./revisions.ts";
import { type MessageRequest, routeOf } from "./route.ts";
import { digestOf } from "./run-once.ts";
import type { Needs, Services } from "./verb.ts";

/** The message that a thread grew from is in the channel, and gives the thread its id. */
export const threadOf = (event: ThreadEvent): Place => ({
  ...event.place,
  thread: event.place.thread ?? ("id" in event ? event.id : undefined),
});

/** Takes a message, an edit, a deletion or a thread's closing, and posts the host's answer if there is one. */
export async function takeEvent(event: ThreadEvent, platform: Platform, services: Services): Promise<void> {
  if (event.type === "closed") return takeClosing(services, event.place, event.reason);
  const thread = threadOf(event);
  const answer = await inThread(thread, services, async (held) => {
    const recent = await roomAt(event.place, held, services);
    const room = recent?.abridged && event.type !== "message" ? await held.read() : recent;
    if (event.type === "delete") {
      switchLanguage(await languageAt(event.place, services, { room }));
      return takeDeletion(services, thread, event.id, room);
    }
    if (event.type === "edit" && (await isOutdatedEdit(event, services))) return undefined;
    const given = { ...(await requestOf(event, { platform, room, held }, services)), message: event };
    const request = await withWholeTalk(given, held, (abridged) => isOfRecentTalk(given, abridged, services));
    const take = event.type === "edit" && !overtookItsMessage(event, room) ? takeMendingEdit : takeMessage;
    const words = await take(request, services).catch((error: unknown) => {
      if (!isRefusal(error)) throw error;
      return refusal(error);
    });
    await noteEdit(event, room, services);
    return words;
  });
  if (answer && event.type !== "delete") await answerMessage(event, answer, platform, services);
}

/** Whether a message can be taken without the lines that the room has dropped. An older one may be among them. */
function isOfRecentTalk(request: MessageRequest, { abridged, messages }: Room, services: Services): boolean {
  const { at, replyTo } = request.message;
  if (at <= (abridged?.at ?? 0) || (replyTo !== undefined && !messages.has(replyTo))) return false;
  const route = routeOf(request, services);
  return !route || route.type === "line" || readsNoOldTalk(route.command);
}

/** Answers go in a thread, to keep the channel quiet. */
export async function answerMessage(
  message: Message,
  answer: Words,
  platform: Platform,
  { postSender }: Needs<"postSender">,
): Promise<void> {
  const { id, place, author } = message;
  const thread = place.thread ?? (await platform.openThread(place, id, HOST_NAME).catch(() => undefined));
  await postSender.say(platform, { ...place, thread }, `answer/${id}/${digestOf(message)}`, answer, {
    after: id,
    person: answer.urgent ? undefined : author.id,
  });
}

/** Such an edit is taken as the message, which is then refused as a repeat when it comes. */
const overtookItsMessage = (edit: Message, room: Room | undefined): boolean =>
  room?.status === "open" && edit.at > room.opened.at && !room.messages.has(edit.id);
