import { isDeepStrictEqual } from "node:util";
import { likeness } from "../../../base/likeness.ts";
import { oneLine, shorten } from "../../../base/wording.ts";
import { isCommitment, MEMORY_LENGTH, type Remembered } from "../../../memory/remembered.ts";
import { openingOf } from "../../../record/check.ts";
import { type LoggedCommitment, NOTED } from "../../../record/noted.ts";
import type { EditedCommand } from "../../erasure/request.ts";
import { isTypoRepair, withTypoMended } from "../../erasure/typo.ts";
import { type Notice, notice } from "../../log/entry.ts";
import type { Message } from "../../room/platform.ts";
import type { FoundVerb } from "../grammar.ts";
import { unlessRefused } from "../request.ts";
import type { Needs, Services, VerbRequest } from "../verb.ts";
import { type Draft, draftOf } from "./draft.ts";
import { readDue } from "./due.ts";
import { t } from "./lines.ts";
import { type NoteUses, signalOf } from "./note.ts";
import { changeButtons, itemOf, toNotify } from "./tell.ts";

interface Edited {
  /** The message as it now is, without its call to the host. */
  message: Pick<Message, "id" | "text">;
  /** The command that the message now is. */
  found?: FoundVerb;
  /** What the host reads in the message now; nothing if it cannot read. */
  reread: () => Promise<FoundVerb[] | undefined>;
}

interface Followed {
  commitments?: Map<number, Remembered | undefined>;
  command: EditedCommand;
  told?: Notice[];
  added?: Draft[];
}

export const makesCommitment = ({ verb }: FoundVerb): boolean => Boolean(verb.commits ?? verb.draft);

/** What becomes of the commitments that were noted from a message which has been edited, and what to tell of it. */
export async function followEdit(
  edited: Edited,
  request: VerbRequest,
  services: Services,
): Promise<Followed | undefined> {
  const { message, found } = edited;
  const typed = found && makesCommitment(found) ? found : undefined;
  const draftFor = async ({ verb, rest }: FoundVerb): Promise<Draft | undefined> =>
    verb.commits
      ? draftOf({ type: verb.commits, words: rest }, request, services, true)
      : verb.draft?.(rest, { ...request, fromReading: true }, services);
  const draftsOf = async (commands: FoundVerb[]): Promise<Draft[]> =>
    (await Promise.all(commands.map((each) => draftFor(each).catch(unlessRefused)))).filter(
      (draft) => draft !== undefined,
    );
  const loggedAs = (type: Draft["type"]): LoggedCommitment[] =>
    (request.room ? NOTED[type].all(request.room) : []).flatMap(({ messageId, value }) =>
      messageId === message.id ? value : [],
    );

  const before = (await services.memory.list(request.place)).filter(
    (entry) => isCommitment(entry) && entry.messageId === message.id,
  );
  if (before.length === 0) {
    const [draft] = typed ? await draftsOf([typed]) : [];
    const isInRoomOnly = draft && loggedAs(draft.type).some(({ id }) => id === undefined);
    return isInRoomOnly ? { command: { signals: [signalOf(draft, request)] } } : undefined;
  }

  const proposals = new Map(loggedAs("action").map(({ id, proposal }) => [id, proposal]));
  const said = before[0]?.noted?.said;
  const now = shorten(message.text, MEMORY_LENGTH);
  let after: (Remembered | undefined)[];
  let added: Draft[] = [];
  if (typed) ({ after, added } = matched(before, await draftsOf([typed]), proposals, request));
  else if (said === undefined)
    after = before.map((entry) => (holds(message, entry.text) ? entry : undefined));
  else if (isTypoRepair(said, now))
    after = await Promise.all(before.map((entry) => mended(entry, said, now, request, services)));
  else {
    const read = await edited.reread();
    if (read) ({ after, added } = matched(before, await draftsOf(read), proposals, request, now));
    else after = before.map((entry) => inOwnWords(entry, now, proposals.has(entry.id)));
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
  const signals = after.flatMap((entry) => {
    const proposal = entry && proposals.get(entry.id);
    return proposal ? signalOf({ ...entry, type: "action", proposal }, request) : [];
  });
  return {
    commitments: new Map(before.map(({ id }, index) => [id, after[index]])),
    command: { signals, isSame: isTypo },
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

/**
 * Each entry with the likeliest of the new drafts. An owner or a date whose words are the same stays as it was set.
 * `proposals` has the number of the proposal that an entry is, and is brought up to date.
 */
function matched(
  entries: Remembered[],
  drafts: Draft[],
  proposals: Map<number | undefined, number | undefined>,
  { author, room }: VerbRequest,
  said?: string,
): { after: (Remembered | undefined)[]; added: Draft[] } {
  const pairs = new Map<Remembered, Draft>();
  const candidates = entries.flatMap((entry) =>
    drafts
      .filter(({ type, proposal }) => type === entry.type && !proposal === !proposals.get(entry.id))
      .map((draft) => ({ entry, draft, fit: likeness(entry.text, draft.text) })),
  );
  for (const { entry, draft } of candidates.sort((a, b) => b.fit - a.fit))
    if (!pairs.has(entry) && ![...pairs.values()].includes(draft)) pairs.set(entry, draft);

  const after = entries.map((entry) => {
    const draft = pairs.get(entry);
    if (!draft) return undefined;
    proposals.set(entry.id, draft.proposal);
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
function inOwnWords(entry: Remembered, now: string, isProposal: boolean): Remembered {
  const { noted } = entry;
  const keepsDate = !noted?.when || now.includes(noted.when);
  return {
    ...entry,
    text: isProposal || now.includes(entry.text) ? entry.text : openingOf(now),
    ...(!keepsDate && { due: undefined, remindAt: undefined }),
    noted: noted && { ...noted, said: now, when: keepsDate ? noted.when : undefined },
  };
}
