import { isDeepStrictEqual } from "node:util";
import { likeness } from "../../../base/likeness.ts";
import { oneLine, shorten } from "../../../base/wording.ts";
import { isCommitment, MEMORY_LENGTH, type Remembered } from "../../../memory/remembered.ts";
import { openingOf } from "../../../record/check.ts";
import { NOTED } from "../../../record/noted.ts";
import type { EditedCommitments } from "../../erasure/request.ts";
import { isTypoRepair, withTypoMended } from "../../erasure/typo.ts";
import { type Notice, notice } from "../../log/entry.ts";
import type { Message } from "../../room/platform.ts";
import { unlessRefused } from "../request.ts";
import type { Needs, VerbRequest } from "../verb.ts";
import { type Commitment, type Draft, draftOf } from "./draft.ts";
import { readDue } from "./due.ts";
import { t } from "./lines.ts";
import { type NoteUses, signalOf } from "./note.ts";
import { changeButtons, itemOf, toNotify } from "./tell.ts";

interface Edited {
  /** The message as it now is, without its call to the host. */
  message: Pick<Message, "id" | "text">;
  /** The command that the message now is, if it makes a commitment. */
  typed?: Commitment;
  /** What the host reads in the message now; nothing if it cannot read. */
  reread: () => Promise<Commitment[] | undefined>;
}

/** What becomes of the commitments that were noted from a message which has been edited, and what to tell of it. */
export async function followEdit(
  edited: Edited,
  request: VerbRequest,
  services: Needs<NoteUses>,
): Promise<{ commitments: EditedCommitments; told: Notice[]; added?: Draft[] } | undefined> {
  const { message, typed } = edited;
  const draftsOf = async (commitments: Commitment[]): Promise<Draft[]> =>
    (
      await Promise.all(
        commitments.map((each) => draftOf(each, request, services, true).catch(unlessRefused)),
      )
    ).filter((draft) => draft !== undefined);

  const before = (await services.memory.list(request.place)).filter(
    (entry) => isCommitment(entry) && entry.messageId === message.id,
  );
  if (before.length === 0) {
    const logged = typed && request.room && NOTED[typed.type].all(request.room);
    const [draft] =
      logged?.some(({ messageId }) => messageId === message.id) && typed ? await draftsOf([typed]) : [];
    return draft && { commitments: { after: new Map(), entries: [signalOf(draft, request)] }, told: [] };
  }

  const said = before[0]?.noted?.said;
  const now = shorten(message.text, MEMORY_LENGTH);
  let after: (Remembered | undefined)[];
  let added: Draft[] = [];
  if (typed) ({ after, added } = matched(before, await draftsOf([typed]), request));
  else if (said === undefined)
    after = before.map((entry) => (holds(message, entry.text) ? entry : undefined));
  else if (isTypoRepair(said, now))
    after = await Promise.all(before.map((entry) => mended(entry, said, now, request, services)));
  else {
    const read = await edited.reread();
    if (read) ({ after, added } = matched(before, await draftsOf(read), request, now));
    else after = before.map((entry) => inOwnWords(entry, now));
  }

  const changed = after.flatMap((entry, index) => (entry && !isAlike(entry, before[index]) ? entry : []));
  const newOwner = changed.find(
    ({ id, owner }) => owner?.id !== before.find((old) => old.id === id)?.owner?.id,
  )?.owner;
  const told = notice(t("edited", { items: changed.map((entry) => itemOf(entry)) }), {
    buttons: [
      { label: t("undo"), command: `undo ${changed.map(({ id }) => id).join(" ")}` },
      ...changeButtons(changed.filter(({ type }) => type === "action")),
    ],
    notify: toNotify(newOwner, request.author),
    messageId: message.id,
  });
  const isTypo =
    changed.length === 0 && after.every(Boolean) && (said === undefined || isTypoRepair(said, now));
  return {
    commitments: { after: new Map(before.map(({ id }, index) => [id, after[index]])), isTypo },
    told: changed.length > 0 ? [told] : [],
    added,
  };
}

const holds = (message: Pick<Message, "text">, words: string): boolean =>
  oneLine(message.text).includes(words);

const isAlike = (entry: Remembered, old?: Remembered): boolean =>
  old !== undefined &&
  isTypoRepair(old.text, entry.text) &&
  isDeepStrictEqual([entry.owner, entry.due, entry.remindAt], [old.owner, old.due, old.remindAt]);

/** Each entry with the likeliest of the new drafts. An owner or a date whose words are the same stays as it was set. */
function matched(
  entries: Remembered[],
  drafts: Draft[],
  { author, room }: VerbRequest,
  said?: string,
): { after: (Remembered | undefined)[]; added: Draft[] } {
  const pairs = new Map<Remembered, Draft>();
  const candidates = entries.flatMap((entry) =>
    drafts
      .filter(({ type }) => type === entry.type)
      .map((draft) => ({ entry, draft, fit: likeness(entry.text, draft.text) })),
  );
  for (const { entry, draft } of candidates.sort((a, b) => b.fit - a.fit))
    if (!pairs.has(entry) && ![...pairs.values()].includes(draft)) pairs.set(entry, draft);

  const after = entries.map((entry) => {
    const draft = pairs.get(entry);
    if (!draft) return undefined;
    const { noted } = entry;
    const { text, who, when } = draft;
    const { owner } = noted && noted.who === who ? entry : draft;
    const { due, remindAt } = noted && noted.when === when ? entry : draft;
    return {
      ...entry,
      text,
      owner,
      due,
      remindAt,
      people: [...new Set([author.id, owner?.id ?? author.id])],
      noted: { person: author.id, opened: noted ? noted.opened : room?.opened.at, said, who, when },
    };
  });
  return { after, added: drafts.filter((draft) => ![...pairs.values()].includes(draft)) };
}

/** Two letters can be the difference between Monday and Sunday. */
async function mended(
  entry: Remembered,
  said: string,
  now: string,
  request: VerbRequest,
  services: Needs<NoteUses>,
): Promise<Remembered> {
  const { noted } = entry;
  const when = noted?.when && withTypoMended(noted.when, said, now);
  const dated = when && when !== noted.when && (await readDue(when, request, services).catch(unlessRefused));
  const { due, remindAt } = dated || entry;
  const text = withTypoMended(entry.text, said, now);
  return { ...entry, text, due, remindAt, noted: noted && { ...noted, said: now, when } };
}

/** With no model to read the new words, they stand in for a wording that may carry what was taken back. */
function inOwnWords(entry: Remembered, now: string): Remembered {
  const { noted } = entry;
  const keepsDate = !noted?.when || now.includes(noted.when);
  return {
    ...entry,
    text: now.includes(entry.text) ? entry.text : openingOf(now),
    ...(!keepsDate && { due: undefined, remindAt: undefined }),
    noted: noted && { ...noted, said: now, when: keepsDate ? noted.when : undefined },
  };
}
