import { whoIs } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import { joined } from "../../core/commands/carry-out.ts";
import type { Draft } from "../../core/commands/commitments/draft.ts";
import { type Due, readDue, withoutDueLabel } from "../../core/commands/commitments/due.ts";
import { noteDrafts, type NoteUses } from "../../core/commands/commitments/note.ts";
import { findOwner, ownerByName } from "../../core/commands/commitments/owner.ts";
import { isRefusal } from "../../core/commands/request.ts";
import { type Needs, openRoomOf, roomOf, type Verb, type VerbRequest } from "../../core/commands/verb.ts";
import { isKeptUpToDate } from "../../core/log/room.ts";
import { markdownText } from "../../record/escape.ts";
import { t } from "./lines.ts";
import { PROPOSALS_POST } from "./posts.ts";
import { phaseOf, proposalsIn, takenIn } from "./state.ts";

/** The proposal's number, then `Name:` if it is for someone else, then the date. */
const TAKING = /^(\d+)[\s,:]*(?:@?(\p{L}[^\d:：]{0,40})[:：])?\s*([^]*)$/u;

/** Words that take a proposal take it even if their date is missing or unclear, and are asked about that. */
async function dueOf(
  when: string,
  request: VerbRequest,
  services: Needs<NoteUses>,
): Promise<Due & Pick<Draft, "questions">> {
  if (when === "") return { questions: [t("proposals.noDate")] };
  return readDue(when, request, services).catch((error: unknown) => {
    if (!request.fromReading || !isRefusal(error)) throw error;
    return { questions: [error.message] };
  });
}

async function draftOf(rest: string, request: VerbRequest, services: Needs<NoteUses>): Promise<Draft> {
  const room = roomOf(request);
  const [, number, who, when = ""] = TAKING.exec(withoutDueLabel(rest)) ?? [];
  const proposal = Number(number);
  const text = proposalsIn(room)[proposal - 1];
  const taken = takenIn(room).get(proposal);
  // It is free again if it was forgotten.
  const holder = taken?.id
    ? (await services.memory.list(room.place)).find(({ id }) => id === taken.id)
    : taken;
  // A message that is edited may have taken it itself.
  const isOwn = request.message && taken?.messageId === request.message.id;
  if (holder && !isOwn)
    throw new Problem(t("proposals.taken", { name: markdownText(holder.owner?.name ?? "") }));
  if (!text) throw new Problem(t("proposals.gone"));
  const owner = who ? ((await findOwner(who, request)) ?? ownerByName(who, request)) : whoIs(request.author);
  return { ...(await dueOf(when, request, services)), type: "action", text, owner, who, proposal };
}

export const takeAction: Verb<NoteUses> = {
  names: ["take action"],
  whenRead: "notes",
  isOffered: (room) => room !== undefined && phaseOf(room) === "acting",
  takes: () => t("take.takes"),
  about: () => t("take.about"),
  fits: (rest) => /^\d\b/.test(rest),
  draft: draftOf,
  async run(rest, request, services) {
    const room = openRoomOf(request);
    const draft = await draftOf(rest, request, services);
    const noted = await noteDrafts([draft], request, services);
    if (request.message || draft.who || !isKeptUpToDate(room, PROPOSALS_POST)) return noted;
    // The proposals' post shows who took which, so only the person who pressed needs a line.
    const { entries = [] } = noted;
    return {
      entries: entries.filter(({ type }) => type !== "notice"),
      reply: joined(entries.filter((entry) => entry.type === "notice")),
    };
  },
};
