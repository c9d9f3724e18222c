import { Problem } from "../../base/problem.ts";
import { readDue } from "../../core/commands/commitments/due.ts";
import type { NoteUses } from "../../core/commands/commitments/note.ts";
import { findOwner, ownerByName } from "../../core/commands/commitments/owner.ts";
import { aboutDue, itemOf, tellAll, toNotify } from "../../core/commands/commitments/tell.ts";
import { argumentOf } from "../../core/commands/grammar.ts";
import type { Needs, Verb, VerbRequest } from "../../core/commands/verb.ts";
import { erase, type ErasureParts } from "../../core/erasure/erase.ts";
import { type NewEntry, notice } from "../../core/log/entry.ts";
import { Actions } from "../../memory/actions.ts";
import { isCommitment, type NewMemory, type Remembered } from "../../memory/remembered.ts";
import { erasureLock } from "../../memory/unless-revised.ts";
import { countLost } from "../../record/commitments.ts";
import { markdownText } from "../../record/escape.ts";
import { proposalChanged } from "../../record/noted.ts";
import { t } from "./lines.ts";

type Used = NoteUses | "records";

const ID_AND_WORDS = /^[#`]?(\d+)`?(?:[\s:：]+(?:(?:to|by) )?([^]*))?$/i;

async function openAction(
  id: number,
  { place }: VerbRequest,
  { memory }: Needs<"memory">,
): Promise<Remembered> {
  const found = (await new Actions(memory).open(place)).find((each) => each.id === id);
  if (!found) throw new Problem(t("unknown", { id }));
  return found;
}

/** What a person has set stays, so an item that a record listed is from now on kept as a noted one. */
function change(
  id: number,
  changeOf: (entry: Remembered) => Partial<NewMemory>,
  request: VerbRequest,
  services: Needs<Used>,
): Promise<Remembered> {
  const { store, memory, records } = services;
  return store.lock(erasureLock(request.place), async () => {
    const entry = await openAction(id, request, services);
    const changed = { ...entry, ...changeOf(entry) };
    const save = (noted?: Partial<NewMemory>): Promise<void> =>
      memory.replace(request.place, new Map([[id, { ...changed, ...noted }]]));
    await records.handOver(entry, save);
    return changed;
  });
}

/** Recalled, so that the line's words are erased with the item's. */
const entriesAbout = (item: Remembered, { room, author }: VerbRequest): NewEntry[] => [
  ...proposalChanged(room, author, item.id, item),
  { type: "recalled", ids: [item.id] },
];

export const assign: Verb<Used> = {
  names: ["assign"],
  takes: () => t("assign.takes"),
  about: () => t("assign.about"),
  whenRead: "notes",
  fits: (rest) => rest === "" || ID_AND_WORDS.test(rest),
  async run(rest, request, services) {
    const [, digits, words = ""] = ID_AND_WORDS.exec(rest) ?? [];
    const [id, typed] = [Number(digits), argumentOf(words)];
    if (!typed) throw new Problem(t("assign.how"));
    await openAction(id, request, services);
    const owner = (await findOwner(typed, request)) ?? ownerByName(typed, request);
    // Its maker comes first among its people, and stays.
    const owned = ({ people = [], owner: last }: Remembered): Partial<NewMemory> => ({
      owner,
      people: [
        ...new Set(
          [...people.filter((each, index) => index === 0 || each !== last?.id), owner.id ?? []].flat(),
        ),
      ],
    });
    const changed = await change(id, owned, request, services);
    const text = t("assigned", { name: markdownText(request.author.name), item: itemOf(changed) });
    return tellAll(
      [notice(text, { notify: toNotify(owner, request.author) })],
      request,
      services,
      entriesAbout(changed, request),
    );
  },
};

export const due: Verb<Used> = {
  names: ["due"],
  takes: () => t("due.takes"),
  about: () => t("due.about"),
  whenRead: "notes",
  fits: (rest) => rest === "" || ID_AND_WORDS.test(rest),
  async run(rest, request, services) {
    const [, digits, words = ""] = ID_AND_WORDS.exec(rest) ?? [];
    const id = Number(digits);
    if (!words) throw new Problem(t("due.how"));
    await openAction(id, request, services);
    const read = /^none$/i.test(argumentOf(words)) ? {} : await readDue(words, request, services);
    const changed = await change(id, () => ({ due: read.due, remindAt: read.remindAt }), request, services);
    const { lines, buttons } = await aboutDue(id, read, request, services);
    const text = [t("redated", { name: markdownText(request.author.name), item: itemOf(changed) }), ...lines];
    const told = notice(text.join(" "), { buttons, notify: toNotify(changed.owner, request.author) });
    return tellAll([told], request, services, entriesAbout(changed, request));
  },
};

export const undo: Verb<"postSender" | keyof ErasureParts> = {
  names: ["undo"],
  takes: () => t("undo.takes"),
  about: () => t("undo.about"),
  fits: (rest) => /^[#`\s,\d]*$/.test(argumentOf(rest)),
  async run(rest, request, services) {
    const { place, author } = request;
    const known = (await services.memory.list(place)).filter(isCommitment);
    const ids = rest.match(/\d+/g)?.map(Number);
    const last = known.findLast(
      ({ noted, thread }) => noted?.person === author.id && (!place.thread || thread === place.thread),
    );
    const going = known.filter(({ id, messageId }) =>
      ids ? ids.includes(id) : id === last?.id || (messageId !== undefined && messageId === last?.messageId),
    );
    if (going.length === 0) throw new Problem(t(ids ? "undo.gone" : "undo.nothing"));
    await erase(services, { type: "forget", place, ids: going.map(({ id }) => id) });
    const text = t("undone", { name: markdownText(author.name), lost: countLost(going) });
    return tellAll(
      [notice(text)],
      request,
      services,
      going.flatMap(({ id }) => proposalChanged(request.room, author, id)),
    );
  },
};
