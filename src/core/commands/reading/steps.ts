import { z } from "zod";
import { Problem } from "../../../base/problem.ts";
import { wantsAnswer } from "../../../chat/listening.ts";
import { StoreFailure } from "../../../store/store.ts";
import { type DeclaredResult, declareResult } from "../../log/declared.ts";
import { type Audience, type Heard, type NewEntry, reachesPersonas, type Read } from "../../log/entry.ts";
import { isHeard, readingKey, type Room, type Unread } from "../../log/room.ts";
import type { HeldRoom } from "../../log/rooms.ts";
import { summoning } from "../../room/intake.ts";
import { formatOf } from "../../room/plan.ts";
import type { Message } from "../../room/platform.ts";
import type { Words } from "../../room/posts.ts";
import { type Step, type StepContext, stepFor } from "../../steps/step.ts";
import { carryOutAll, joined } from "../carry-out.ts";
import { inThread, refusal, requestOf } from "../request.ts";
import type { Services, VerbRequest } from "../verb.ts";
import { answerQuestion } from "./answer.ts";
import { isBrief, ownWordsIn } from "./exact.ts";
import { asksForNothing, isNote, type Meaning, meaningOf } from "./meaning.ts";
import { offer } from "./offers.ts";
import { ordersOf } from "./orders.ts";
import { read, Reading } from "./read.ts";

// In a room, the reading is two of its steps: the call, and then whatever the message amounts to.

const readingOf = (unread: Unread): DeclaredResult<Reading> => declareResult(readingKey(unread), Reading);
const TIDIED = declareResult("readings", z.undefined());

/** Lines are read side by side, and acted on in their order. */
export function readingSteps(room: Room, services: Services): Step[] {
  return room.unread.flatMap((unread, index) => {
    if (!readingOf(unread).logged(room)) return readStep(room, unread, services);
    return index === 0 ? actStep(room, unread, services) : [];
  });
}

const NOTHING_HELD: Pick<HeldRoom, "reserve"> = { reserve: async () => {} };

async function requestFor(
  room: Room,
  { line, seq }: Unread,
  services: Services,
  held = NOTHING_HELD,
): Promise<VerbRequest> {
  const { author, text, messageId = "", link, at } = line;
  const { place } = room;
  const { mentioned = [] } = line.toRead ?? {};
  const message: Message = {
    id: messageId,
    place,
    author,
    at,
    text,
    mentions: mentioned.map(({ name }) => name),
    mentioned,
    uploads: [],
    link,
  };
  const request = await requestOf(message, { platform: services.platformAt(place), room, held }, services);
  return { ...request, id: `${request.id}/read-${seq}`, message };
}

/** Words for another person, and words that were edited, can still make a commitment, but nothing else. */
function meaningFor(
  { line, isEdit }: Unread,
  reading: Reading,
  request: VerbRequest,
  services: Services,
): Meaning {
  const meaning = meaningOf(reading, { text: line.text }, request, services);
  const isMended =
    isEdit && !request.room?.acted.has(line.seq) && line === request.room?.talk.findLast(isHeard);
  return line.to === "person" || (isEdit && !isMended)
    ? { commands: meaning.commands.filter(isNote), offered: [] }
    : meaning;
}

function readStep(room: Room, unread: Unread, services: Services): Step {
  const { line } = unread;
  return stepFor(readingOf(unread), {
    background: true,
    async run({ signal }) {
      const [request, rate] = await Promise.all([
        requestFor(room, unread, services),
        services.access.countRequest(room.place, line.author, "readings"),
      ]);
      const words = { text: line.text, seq: line.seq, toHost: line.toRead?.toHost };
      const reading = rate === "allowed" ? await read(words, request, services, signal) : undefined;
      const meaning = reading && meaningFor(unread, reading, request, services);
      const sources = { first: line.seq, last: line.seq };
      if (meaning && (meaning.commands.length + meaning.offered.length > 0 || meaning.isQuestion))
        return { value: reading, sources };
      return { sources, entries: settle(room, unread, meaning, services) };
    },
  });
}

function actStep(room: Room, unread: Unread, services: Services): Step {
  const { place } = room;
  const { line } = unread;
  const platform = services.platformAt(place);

  async function act(
    reading: Reading,
    { signal }: StepContext,
  ): Promise<{ meaning?: Meaning; answer?: Words }> {
    let meaning: Meaning | undefined;
    try {
      const { request, answer } = await inThread(place, services, async (held) => {
        const now = await held.read();
        // The line may have been erased or edited while the lock was awaited.
        if (!now || !readingOf(unread).read(now)) return {};
        const author = (await platform.personNow?.(place, line.author)) ?? line.author;
        const request = { ...(await requestFor(now, unread, services, held)), author };
        meaning = meaningFor(unread, reading, request, services);
        // What the person said since stands: after `stop` or `end`, only a commitment is still noted.
        if (Math.max(now.stoppedAt, now.ending?.seq ?? 0) > line.seq)
          meaning = { ...meaning, commands: meaning.commands.filter(isNote) };
        const orders = ordersOf(meaning.commands, { text: line.text });
        const done = await carryOutAll(orders, request, services);
        const buttons =
          meaning.offered.length > 0 ? await offer(meaning, line.text, request, services) : undefined;
        return { request, answer: joined([done, buttons]) };
      });
      if (!request || !meaning?.isQuestion) return { meaning, answer };
      return { meaning, answer: await answerQuestion(line.text, request, services, signal) };
    } catch (error) {
      if (!(error instanceof Problem) || error instanceof StoreFailure) throw error;
      return { meaning, answer: refusal(error) };
    }
  }

  const key = `acting:${unread.seq}`;
  return {
    key: room.results.has(key) ? `${key}/failed` : key,
    background: true,
    async run(context) {
      // If acting failed, the line is talk after all.
      const reading = room.results.has(key) ? undefined : readingOf(unread).read(room);
      const { meaning, answer } = reading ? await act(reading, context) : {};
      await context.append(...settle(await context.room(), unread, meaning, services));
      if (answer)
        await services.postSender.say(platform, place, `answer/${line.messageId}/${unread.seq}`, answer, {
          after: line.messageId,
          person: line.author.id,
        });
      return {};
    },
  };
}

/** The entries that say whom a line was for, and so let the room go on. */
function settle(room: Room, unread: Unread, meaning: Meaning | undefined, services: Services): NewEntry[] {
  const { line } = unread;
  const to = meaning ? audienceOf(room, unread, meaning, services) : line.to;
  const acted = meaning?.commands.some((command) => !isNote(command)) || undefined;
  const isSame = String(to) === String(line.to) || (line.to === "room" && to === "group");
  const entry: Read = { type: "read", of: unread.seq, to, acted, callsOff: !isSame || acted };
  if (!unread.isEdit && (to === "room" ? line.to === to && wantsAnswer(room, line) : reachesPersonas(to)))
    void services.platformAt(room.place).acknowledge(room.place, line.messageId);

  const waiting = room.unread.map(({ seq }) => String(seq));
  const retires = [...room.results.keys()].filter((key) => {
    const [, seq] = /^(?:reading|acting):(\d+)/.exec(key) ?? [];
    return seq !== undefined && !waiting.includes(seq);
  });
  const called = Array.isArray(meaning?.talk) && (!unread.isEdit || !isSame) ? meaning.talk : [];
  return [...summoning(room, called), entry, TIDIED.entry(undefined, { lasting: true, retires })];
}

function audienceOf(room: Room, { line, isEdit }: Unread, meaning: Meaning, services: Services): Audience {
  const { talk } = meaning;
  // An edit gets an answer only if the first words got none.
  if (line.to === "person" || (isEdit && (line.to !== "nobody" || !talk))) return line.to;
  if (Array.isArray(talk)) return talk.map(({ code }) => code);
  const asNote = formatOf(services, room).takesNotes?.(room) && audienceAmongNotes(line, meaning);
  if (asNote) return asNote;
  if (!talk) return "nobody";
  if (talk === "everyone") return talk;
  const to = isEdit ? "room" : line.to;
  // Quiet personas let a remark pass, but not a question that is put to them.
  return to === "room" && (!room.setup.quiet || /[?？؟]/.test(ownWordsIn(line.text))) ? "group" : to;
}

/** Where people write notes, one is for the `room`. Nothing if the line is plainly none. */
function audienceAmongNotes({ to, text }: Heard, meaning: Meaning): Audience | undefined {
  const { talk, commands, offered, isQuestion } = meaning;
  if (offered.length > 0 || commands.some((command) => !isNote(command))) return undefined;
  // So that one wrong reading never costs a note of any length, it is left to the format, as talk between people is.
  if (isQuestion || asksForNothing(meaning)) return to === "room" && !isBrief(text) ? "person" : undefined;
  return to === "room" || (to === "group" && talk === "group" && !/[?？]/.test(text)) ? "room" : undefined;
}
