import type { Place } from "../../base/place.ts";
import { paragraphs } from "../../base/wording.ts";
import type { NewEntry } from "../log/entry.ts";
import { roomKey } from "../log/rooms.ts";
import type { ReaderParts } from "../room/file-reader.ts";
import { reopen } from "../room/intake.ts";
import type { Words } from "../room/posts.ts";
import type { ParsedCommand } from "./grammar.ts";
import { respondToTalk, respondToWords, type Talk } from "./no-verb.ts";
import { openRoom } from "./open.ts";
import { isRefusal, refusal } from "./request.ts";
import { type Needs, roomOf, type Services, type VerbRequest } from "./verb.ts";

export interface Order {
  command: ParsedCommand;
  /** The words in which the host read this command, if nobody typed it. */
  readIn?: string;
  /** The command's text is no command, but talk for these. */
  talk?: Talk;
}

/** Each order finds the room as the one before left it. A refusal ends the run. Resolves to the host's answer. */
export async function carryOutAll(
  orders: Order[],
  first: VerbRequest,
  services: Services,
): Promise<Words | undefined> {
  const answers: (Words | undefined)[] = [];
  let request = first;
  for (const [index, order] of orders.entries()) {
    try {
      const { answer, place } = await carryOut(order, request, services);
      answers.push(answer);
      if (index + 1 === orders.length) break;
      const room = await services.rooms.read(roomKey(place));
      request = { ...first, id: `${first.id}/${index + 1}`, place, room, uploads: [] };
    } catch (error) {
      if (index === 0 || !isRefusal(error)) throw error;
      answers.push(refusal(error));
      break;
    }
  }
  return joined(answers);
}

/** Several answers as one post. */
export function joined(answers: (Words | undefined)[]): Words | undefined {
  const given = answers.filter((answer) => answer !== undefined);
  if (given.length < 2) return given[0];
  return {
    text: paragraphs(...given.map(({ text }) => text)),
    buttons: given.flatMap(({ buttons = [] }) => buttons),
    documents: given.flatMap(({ documents = [] }) => documents),
    links: given.flatMap(({ links = [] }) => links),
    notify: given.find(({ notify }) => notify)?.notify,
  };
}

async function carryOut(
  { command: { text, found }, readIn, talk }: Order,
  given: VerbRequest,
  services: Services,
): Promise<{ answer?: Words; place: Place }> {
  const request = readIn === undefined ? given : { ...given, fromReading: true, ownWords: readIn };
  const response = found
    ? await found.verb.run(found.rest, request, services)
    : talk
      ? await respondToTalk(text, talk, request, services)
      : await respondToWords(text, request, services);
  const answer = response.reply;
  if (response.open) return { answer, place: await openRoom(response.open, request, services) };
  if (response.entries)
    await logEntries(response.entries, request, services, !found || found.verb.speaks === true);
  return { answer, place: request.place };
}

export async function logEntries(
  entries: NewEntry[],
  request: VerbRequest,
  services: Needs<"rooms" | "platformAt"> & ReaderParts,
  speaks: boolean,
): Promise<void> {
  const room = roomOf(request);
  const { message } = request;
  const reopening =
    speaks && room.status === "ended" ? await reopen(services, room, message?.id, request.space) : [];
  const handled: NewEntry[] =
    message && !entries.some(({ type }) => type === "heard")
      ? [{ type: "handled", messageId: message.id }]
      : [];
  await services.rooms.append(room.key, [...reopening, ...entries, ...handled], {
    id: request.id,
    wake: true,
  });
  if (speaks) void request.platform.acknowledge(room.place, message?.id);
}
