import type { Person } from "../../../base/place.ts";
import { showTime } from "../../../dates/zones.ts";
import { actionLine } from "../../../memory/action-line.ts";
import type { NewMemory, Remembered } from "../../../memory/remembered.ts";
import { markdownText } from "../../../record/escape.ts";
import { type Button, type NewEntry, type Notice } from "../../log/entry.ts";
import { awaitZone } from "../time-zone.ts";
import type { Needs, VerbRequest, VerbResponse } from "../verb.ts";
import type { Due } from "./due.ts";
import { t } from "./lines.ts";

export const itemOf = ({ type, text, owner, due }: NewMemory, id?: number): string =>
  type === "action" ? actionLine({ id, text, owner, due }) : markdownText(text);

/** An owner is told, unless they are the one who is speaking. */
export const toNotify = (owner: NewMemory["owner"], author: Person): Person | undefined =>
  owner?.id && owner.id !== author.id ? { id: owner.id, name: owner.name } : undefined;

export function changeButtons(actions: Pick<Remembered, "id">[]): Button[] {
  const isSole = actions.length === 1;
  return actions.flatMap(({ id }) => [
    { label: isSole ? t("owner") : t("ownerOf", { id }), command: `assign ${id}`, ask: t("ownerForm") },
    { label: isSole ? t("date") : t("dateOf", { id }), command: `due ${id}`, ask: t("dateForm") },
  ]);
}

/** What there is to say of a date beside its day. Where the zone had to be guessed, giving it mends the date. */
export async function aboutDue(
  id: number,
  { remindAt, zone = "UTC", needsZone, when }: Due,
  request: VerbRequest,
  services: Needs<"store">,
): Promise<{ lines: string[]; buttons: Button[] }> {
  const lines = remindAt ? [t("reminder", { time: showTime(remindAt, zone), zone })] : [];
  if (!needsZone) return { lines, buttons: [] };
  return {
    lines: [...lines, t("inUtc")],
    buttons: [await awaitZone(`due ${id} ${when}`, request, services)],
  };
}

/** Says something for all to see: in the room's log if there is one. The answer to a slash command would be private. */
export async function tellAll(
  notices: Notice[],
  { id, room, place, platform, message }: VerbRequest,
  { postSender }: Needs<"postSender">,
  entries: NewEntry[] = [],
): Promise<VerbResponse> {
  if (room) return { entries: [...entries, ...notices] };
  for (const [index, words] of notices.entries())
    if (index > 0 || !message) await postSender.say(platform, place, `noted/${id}/${index}`, words);
  return message ? { reply: notices[0] } : {};
}
