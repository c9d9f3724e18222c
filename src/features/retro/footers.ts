import type { Footer } from "../../core/format/format.ts";
import type { Room } from "../../core/log/room.ts";
import { ballotButtons } from "./ballot.ts";
import { t } from "./lines.ts";
import { INVITATION, PROPOSALS_POST, proposalButtons, proposeButton, takenLine } from "./posts.ts";
import { WRITING_POST, writingButtons } from "./posts.ts";
import { groupingOf, phaseOf, proposalsIn, REGROUPED, takenIn, templateOf } from "./state.ts";
import { themesOf } from "./themes.ts";

/** Each grouping has a ballot of its own, named for the advice that led to it. */
export const ballotName = (advised = 0): string => `ballot/${advised}`;

/** A post has its buttons for as long as they do something. Those of an ended retro come back if it is reopened. */
export function footerOf(room: Room, name: string): Footer | undefined {
  const phase = phaseOf(room);
  if (name === WRITING_POST) return { buttons: writingButtons(templateOf(room)) };
  if (name === PROPOSALS_POST) {
    const taken = takenIn(room);
    const free = proposalsIn(room).flatMap((_, index) => (taken.has(index + 1) ? [] : index + 1));
    const lines = [...taken].sort(([a], [b]) => a - b).map(([number, item]) => takenLine(number, item));
    return { lines, buttons: proposalButtons(free) };
  }
  if (name === INVITATION) return phase === "probing" ? { buttons: [proposeButton()] } : undefined;
  if (name !== ballotName(REGROUPED.read(room))) return { text: t("regroup.replaced"), last: true };
  if (phase !== "voting") return undefined;
  return { buttons: ballotButtons(themesOf(room), groupingOf(room)?.byWords) };
}
