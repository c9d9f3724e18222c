import { wantsAnswer } from "../../chat/listening.ts";
import { holdsCode, snippetsIn } from "../../material/diff-in-message.ts";
import { FileSpace, sizeOf } from "../../material/file-space.ts";
import { erasureLock } from "../../memory/unless-revised.ts";
import { stillHasSource } from "../erasure/copies.ts";
import type { Format } from "../format/format.ts";
import { type Fetched, type Heard, type Logged, notice } from "../log/entry.ts";
import { heardAt, isSaid, type Room, talkAfter } from "../log/room.ts";
import type { Step, StepContext } from "../steps/step.ts";
import { fetchLink, type LinkParts, unreadLink } from "./fetch-link.ts";
import { intakeLock } from "./thread-keys.ts";

/**
 * One step for each message whose links have yet to be read. They are steps, and not part of its intake,
 * so that `stop` gets through and a restart takes them up again.
 */
export function linkSteps(parts: LinkParts, room: Room, format: Format): Step[] {
  if (room.halted) return [];
  return [...room.unfetched].flatMap(([seq, unfetched]): Step[] => {
    const line = heardAt(room, seq);
    if (!line) return [];
    const isNote = (line.to === "room" || line.to === "person") && format.takesNotes?.(room);
    // "Please look over this one" is for the personas also when the host takes it for a command.
    if (!isNote && !wantsAnswer(room, line) && !(room.acted.has(seq) && seq > room.since)) return [];
    const ours = (line.links ?? []).filter((link) => !format.fetchesLink?.(link));
    const due = ours.filter((link) => unfetched.includes(link));
    if (due.length === 0) return [];
    return [
      {
        key: `links:${seq}`,
        run: (context) =>
          parts.rooms.hold(room.key, async (held) => {
            const space = new FileSpace(await held.readRecent(), held.reserve);
            const reading = { room, line, space, signal: context.signal };
            const fetched = await Promise.all(
              due.map((link) => fetchLink(parts, reading, link, ours.indexOf(link))),
            );
            await log(parts, context, format, fetched);
            // The entries say what is done, and an edit can add a link, so the step leaves no result.
            return { again: true };
          }),
      },
    ];
  });
}

/** Under both locks, so that what was deleted meanwhile stays out, and files that came meanwhile are counted. */
async function log(
  parts: LinkParts,
  context: StepContext,
  format: Format,
  results: Fetched[],
): Promise<void> {
  const { store, rooms } = parts;
  const { key, place } = await context.room();
  const write = async (): Promise<void> => {
    const room = await rooms.readRecent(key);
    const line = room && heardAt(room, results[0]?.of ?? 0);
    if (!room || !line) return;
    const space = new FileSpace(room);
    const entries: Fetched[] = [];
    for (const result of results.filter(({ link }) => room.unfetched.get(line.seq)?.includes(link))) {
      const attachments = [];
      for (const file of result.attachments ?? [])
        if (await stillHasSource(store, place, file)) attachments.push(file);
      const sizes = attachments.map(sizeOf);
      const refusal = space.refusal(sizes);
      if (!refusal) space.claim(sizes);
      entries.push(refusal ? unreadLink(line, result.link, refusal) : { ...result, attachments });
    }
    const last = entries.at(-1);
    if (!last) return;
    if (parts.links.isOn && leavesNothing(room, line, entries, format)) last.leavesNothing = true;
    const unread = entries.flatMap((entry) => entry.unread ?? []);
    const sources = { first: line.seq, last: line.seq };
    await context.append(...entries, ...(unread.length > 0 ? [notice(unread.join("\n"), { sources })] : []));
  };
  await store.lock(intakeLock(place), () => store.lock(erasureLock(place), write));
}

/** Whether the message was only its links, or all that the format has to work on, and none could be read. */
function leavesNothing(room: Room, line: Logged<Heard>, entries: Fetched[], format: Format): boolean {
  const { text, links = [] } = line;
  if (entries.length < links.length || [line, ...entries].some(({ attachments }) => attachments?.length))
    return false;
  if (!/[\p{L}\p{N}]/u.test(links.reduce((rest, link) => rest.replaceAll(link, ""), text))) return true;
  if (!format.needsMaterial || holdsCode(line) || snippetsIn(text).length > 0) return false;
  return !talkAfter(room, room.since).some(isSaid);
}
