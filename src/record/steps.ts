import { bullets } from "../base/wording.ts";
import { type NewEntry, type Notice, notice } from "../core/log/entry.ts";
import { isHeard, type Room, talkAfter } from "../core/log/room.ts";
import type { StepContext, Outcome, Step } from "../core/steps/step.ts";
import type { Memory } from "../memory/memory.ts";
import { unlessRevised } from "../memory/unless-revised.ts";
import type { Store } from "../store/store.ts";
import {
  carryOver,
  type Commitments,
  countLost,
  dropOverruled,
  KINDS,
  type Lost,
  rememberCommitments,
} from "./commitments.ts";
import { markdownText } from "./escape.ts";
import type { FormatReport } from "./format-report.ts";
import { labelsOf, t } from "./lines.ts";
import { recordPost } from "./markdown.ts";
import type { Minutes } from "./minutes.ts";
import { notedIn, withNoted } from "./noted.ts";
import { type StoredRecord, recordKey } from "./stored-record.ts";
import { type RecordParts, takeMinutes } from "./take-minutes.ts";
import { documentsOf, viewOf } from "./view.ts";

interface RecordStepParts extends RecordParts {
  store: Store;
  memory: Memory;
}

const keyOf = ({ place, opened }: Room): string => recordKey({ place, openedAt: opened.at });

/** Makes the record, whatever the model does. It replaces the room's last one, unless that one is better. */
export function recordStep(live: Room, parts: RecordStepParts): Step {
  const run = async (context: StepContext): Promise<Outcome> => {
    // The room goes on changing while the model reads.
    const room = { ...live, talk: [...live.talk] };
    const sources = { first: room.opened.seq, last: room.seq };
    const earlier = await parts.store.values.get<StoredRecord>(keyOf(room));
    const noted = notedIn(room, await parts.memory.list(room.place));
    const { minutes, overruled } = await takeMinutes(room, context, parts, {
      earlier: earlier?.minutes,
      noted,
    });
    // An aborted step runs again, and must not store a record that blames the model.
    context.signal.throwIfAborted();
    const keepsake = room.ending?.value !== "no-keepsake" && minutes.voices.length > 0;
    const fresh = {
      place: room.place,
      openedAt: room.opened.at,
      sources,
      messages: messagesIn(room),
      keepsake,
      minutes,
    };

    const entries = await unlessRevised(parts.store, room, async () => {
      const last = await parts.store.values.get<StoredRecord>(keyOf(room));
      if (last && !minutes.complete && isWorthKeeping(last.minutes))
        return keepEarlier(room, last, minutes, parts);
      const hasNews = talkAfter(room, last?.sources.last ?? 0).some(
        (line) => isHeard(line) && !line.author.bot,
      );
      const { kept, lost } = carryOver(
        last?.minutes ?? { decisions: [], actions: [] },
        minutes,
        ({ quote }) => hasNews || Boolean(last?.stale?.reworded.includes(quote.seq)),
      );
      const stored = await saveRecord(room, { ...fresh, minutes: { ...minutes, ...kept } }, parts);
      const cancelled = await dropOverruled(parts.memory, room, overruled);
      const told = (key: "superseded" | "overruled", gone: (Lost & { text: string })[]): Notice[] => {
        const listed = bullets(gone.map(({ text }) => markdownText(text)));
        return gone.length > 0
          ? [notice(`${t(key, { lost: countLost(gone) })}\n${listed}`, { sources })]
          : [];
      };
      return [await postOf(stored, parts), ...told("superseded", lost), ...told("overruled", cancelled)];
    });
    return { sources, entries, again: !entries };
  };
  return { key: `record:${live.ending?.seq}`, run };
}

const isWorthKeeping = ({ complete, decisions, actions }: Minutes): boolean =>
  complete || decisions.length + actions.length > 0;

/** What the format knows needs no model, so that part is brought up to date. */
async function keepEarlier(
  room: Room,
  last: StoredRecord,
  failed: Minutes,
  parts: RecordStepParts,
): Promise<NewEntry[]> {
  const stored = {
    ...last,
    minutes: withFormatReport(last.minutes, parts.formatReport ?? last.minutes.formatReport),
  };
  await parts.store.values.set(keyOf(room), stored);
  const hasNewReport =
    JSON.stringify(stored.minutes.formatReport) !== JSON.stringify(last.minutes.formatReport);
  const text = t("earlierStands", { reason: failed.failure ?? "" });
  return [
    ...(hasNewReport ? [await postOf(stored, parts)] : []),
    notice(text, { buttons: [{ label: t("end"), command: "end" }] }),
  ];
}

export const remakeKey = ({ revisedAt }: Room): string => `record-again:${revisedAt}`;

/**
 * After an edit or a deletion, makes the record again from the messages as they now are. Only an edit that took
 * back the words of a decision or an action item can cost one.
 */
export function remakeStep(live: Room, parts: RecordStepParts): Step {
  const run = async (context: StepContext): Promise<Outcome> => {
    const { store, memory } = parts;
    const covered = (await store.values.get<StoredRecord>(keyOf(live)))?.sources.last ?? 0;
    const room = { ...live, talk: live.talk.filter(({ seq }) => seq <= covered) };
    // The format's own part is put right first, since that does not wait for a model.
    const stale = await unlessRevised(store, room, async () => {
      const last = await store.values.get<StoredRecord>(keyOf(room));
      if (!last?.stale) return undefined;
      const { formatReport } = last.minutes;
      const now =
        room.since > covered
          ? formatReport
          : (parts.formatReport ?? (formatReport && (await confirmedIn(room, last.minutes, memory))));
      const stored = { ...last, minutes: withFormatReport(last.minutes, now) };
      await store.values.set(keyOf(room), stored);
      return { ...last.stale, stored };
    });
    if (!stale) return {};

    const before = stale.stored.minutes;
    const known = { earlier: before, noted: notedIn(room, await memory.list(room.place)) };
    const { minutes: reread } = await takeMinutes(
      room,
      context,
      { ...parts, formatReport: before.formatReport },
      known,
    );
    context.signal.throwIfAborted();
    const entries = await unlessRevised(store, room, async () => {
      const last = await store.values.get<StoredRecord>(keyOf(room));
      if (!last?.stale) return [];
      const { kept, lost } = carryOver(
        last.minutes,
        followingEdits(last.minutes, reread, stale.edited),
        ({ quote }) => stale.reworded.includes(quote.seq),
      );
      const remade = { ...last, stale: undefined, minutes: { ...reread, ...kept, date: before.date } };
      const stored = reread.complete
        ? await saveRecord(room, remade, parts)
        : { ...last, stale: { ...last.stale, unposted: false } };
      if (!reread.complete) await store.values.set(keyOf(room), stored);
      return [
        ...(last.stale.unposted ? [await postOf(stored, parts)] : []),
        ...(reread.complete ? lostNotices(lost) : []),
      ];
    });
    return { entries };
  };
  return { key: remakeKey(live), background: true, quotesTalk: true, promptedBy: live.revised, run };
}

/** Takes from the new reading what edited messages now commit to. Other commitments take only its wording. */
function followingEdits(before: Commitments, reread: Commitments, edited: number[]): Commitments {
  const [decisions = [], actions = []] = KINDS.map(([, list]) =>
    reread[list].flatMap((made) => {
      if (made.sources.some((seq) => edited.includes(seq))) return made;
      const [old, another] = before[list].filter(({ quote }) => quote.seq === made.quote.seq);
      if (!old || another) return [];
      return old.text === old.quote.text ? { ...old, text: made.text } : old;
    }),
  );
  return { decisions, actions };
}

export const lostNotices = (lost: Lost[]): Notice[] =>
  lost.length > 0 ? [notice(t("lost", { lost: countLost(lost) }))] : [];

/** A format can lose its own part with the message that began it. What people confirmed there still stands. */
async function confirmedIn(
  room: Room,
  { language, labels, formatReport }: Minutes,
  memory: Memory,
): Promise<FormatReport | undefined> {
  const points = (await memory.list(room.place))
    .filter(
      ({ confirmed, noted, source }) =>
        confirmed && !noted && source?.room === room.key && source.at >= room.opened.at,
    )
    .map(({ text }) => ({ text }));
  const sections =
    points.length > 0 ? [{ title: labelsOf({ language, labels })("decisions"), inPost: true, points }] : [];
  return formatReport?.confirmsOwn
    ? { name: formatReport.name, confirmsOwn: true, data: {}, sections }
    : undefined;
}

const withFormatReport = (minutes: Minutes, formatReport: FormatReport | undefined): Minutes => ({
  ...minutes,
  formatReport,
  caveats: [
    ...minutes.caveats.filter((caveat) => !minutes.formatReport?.caveats?.includes(caveat)),
    ...(formatReport?.caveats ?? []),
  ],
});

async function saveRecord(
  room: Room,
  stored: StoredRecord,
  { store, memory }: RecordStepParts,
): Promise<StoredRecord> {
  const { minutes } = stored;
  const remembers = room.opened.origin !== "guest" && !minutes.formatReport?.confirmsOwn;
  const agreed = {
    ...stored,
    minutes: { ...minutes, ...(remembers && (await rememberCommitments(memory, room, minutes))) },
  };
  await store.values.set(keyOf(room), agreed);
  return agreed;
}

/** Links are left to the record where they would cost a second post, as on Slack, which previews them beside a file. */
async function postOf(stored: StoredRecord, { memory, countPosts }: RecordStepParts): Promise<NewEntry> {
  const shown = withNoted(stored, await memory.list(stored.place));
  const more = { documents: documentsOf(viewOf(shown)), inOnePost: true, sources: stored.sources };
  const linked = notice(recordPost(shown.minutes), more);
  const plain = notice(recordPost(shown.minutes, false), more);
  return countPosts(linked) > countPosts(plain) ? plain : linked;
}

const messagesIn = ({ talk }: Room): StoredRecord["messages"] =>
  talk
    .filter(isHeard)
    .flatMap(({ messageId: id, seq, author, link }) =>
      id && !author.bot ? { id, seq, person: author.id, link } : [],
    );
