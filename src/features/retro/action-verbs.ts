import { whoIs } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import { readDue } from "../../core/commands/commitments/due.ts";
import { noteDrafts, type NoteUses } from "../../core/commands/commitments/note.ts";
import { openRoomOf, type Verb } from "../../core/commands/verb.ts";
import { markdownText } from "../../record/escape.ts";
import { t } from "./lines.ts";
import { confirmedIn, proposalsIn } from "./state.ts";

export const takeAction: Verb<NoteUses> = {
  names: ["take action"],
  whenRead: "notes",
  fits: (rest) => /^\d\b/.test(rest),
  async run(rest, request, services) {
    const room = openRoomOf(request);
    const [, number, when = ""] = /^(\d+)\s*([^]*)$/.exec(rest) ?? [];
    const proposal = Number(number);
    const text = proposalsIn(room)[proposal - 1];
    const taken = confirmedIn(room).findLast((item) => item.proposal === proposal);
    // It is free again if it was undone.
    const holder = taken?.id
      ? (await services.memory.list(room.place)).find(({ id }) => id === taken.id)
      : taken;
    if (holder) throw new Problem(t("proposals.taken", { name: markdownText(holder.owner?.name ?? "") }));
    if (!text) throw new Problem(t("proposals.gone"));
    const due = await readDue(when, request, services);
    return noteDrafts(
      [{ ...due, type: "action", text, owner: whoIs(request.author), proposal }],
      request,
      services,
    );
  },
};
