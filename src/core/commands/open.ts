import { isSoleThread, type Place } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import { shorten } from "../../base/wording.ts";
import { FileSpace } from "../../material/file-space.ts";
import { roomButtons } from "../format/buttons.ts";
import { type NewEntry, notice, type Setup, UNASKED } from "../log/entry.ts";
import type { Room } from "../log/room.ts";
import { MORE } from "../log/signals.ts";
import { type FileReader, fileReader } from "../room/file-reader.ts";
import { hear, hearEarlier, reopen } from "../room/intake.ts";
import { formatOf } from "../room/plan.ts";
import { begin, type Beginning, openedEntry, openNewThread } from "./begin.ts";
import { echo } from "./echo.ts";
import { type Invitation, readInvitation } from "./invitation.ts";
import { openerText } from "./opener.ts";
import { partyFor, setupFor } from "./room-setup.ts";
import type { Needs, Opening, Services, VerbRequest } from "./verb.ts";

export function invitationOf(
  opening: Opening,
  { catalog }: VerbRequest,
  { formats }: Needs<"formats">,
): Invitation {
  if (opening.literal) return { personas: [], flags: {}, topic: opening.words };
  const possible = opening.format ? [formats[opening.format]] : Object.values(formats);
  const flags = Object.fromEntries(possible.flatMap((format) => Object.entries(format?.flags ?? {})));
  const invitation = readInvitation(opening.words, catalog, flags);
  if (opening.call)
    return {
      personas: [],
      flags: invitation.flags,
      topic: (invitation.solo && invitation.topic) || opening.words,
    };
  // In "meeting Mary's proposal" or "retro team offsite" those names are the topic.
  const isTopic = opening.format && (invitation.solo || invitation.loose);
  return isTopic ? readInvitation(`: ${opening.words}`, catalog, flags) : invitation;
}

/** Opens a room and resolves to its place. In a thread whose room is open, the new cast takes that room over. */
export async function openRoom(opening: Opening, request: VerbRequest, services: Services): Promise<Place> {
  if (request.room?.status === "ending")
    throw new Problem("This room is still wrapping up. Try again in a moment.");
  const beginning = await prepare(opening, request, services);
  const { thread } = request.place;
  if (thread) return openInThread(thread, beginning, opening, request, services);
  return openNewThread(beginning, request.message, services);
}

/** The room in this thread that the new cast takes over, with its talk. */
const takenBy = ({ keepsTalk, format }: Opening, { room, place }: VerbRequest): Room | undefined =>
  room &&
  room.opened.origin !== "guest" &&
  (room.status === "open" || keepsTalk || (!format && !isSoleThread(place)))
    ? room
    : undefined;

async function prepare(opening: Opening, request: VerbRequest, services: Services): Promise<Beginning> {
  const { memory, models, formats } = services;
  const { author, message, place, platform, uploads } = request;
  const invitation = invitationOf(opening, request, services);
  const { topic } = invitation;
  const party = partyFor(invitation, opening, request);
  const setup = setupFor(party, invitation, opening, request, services);
  const format = formats[setup.format];
  const taken = takenBy(opening, request);

  const called = opening.call ? setup.cast.map(({ code }) => code) : undefined;
  const hasTopic = topic !== "" || uploads.length > 0;
  const isPeoplesThread = place.thread !== undefined && !isSoleThread(place) && !taken;
  const space = taken ? request.space : new FileSpace(undefined, request.space?.reserve);
  const readerAfter = (room?: Room): FileReader => fileReader(services, { place, setup }, room);
  const [heard, earlier, channelRemembers, ids] = await Promise.all([
    hasTopic ? hear({ ...request, text: topic, space }, called ?? "everyone", readerAfter(taken)) : [],
    isPeoplesThread
      ? hearEarlier(platform, place, { except: message?.id, space, read: readerAfter(request.room) })
      : [],
    memory.isOn(place),
    memory.pick(place, { party: setup.memory ? setup.party.id : undefined, topic }),
  ]);

  const needsTopic = isTalk(setup) && !hasTopic && earlier.length === 0 && !taken?.talk.length;
  if (needsTopic && setup.unattended)
    throw new Problem("Give the party something to talk about: a topic or a file.");
  // A slash command is seen by nobody else, so the opener repeats what was asked.
  const repeatsTopic = hasTopic && !message && !platform.unattended && opening.origin !== UNASKED;
  const text = [
    repeatsTopic && `${echo(author, shorten(topic || (uploads[0]?.name ?? ""), 500))}\n`,
    opening.opener ??
      openerText(setup, {
        channelRemembers,
        offline: models.offline,
        unresolved: party.unresolved,
        note: opening.note,
      }),
    needsTopic && "What shall we talk about? Reply in this thread.",
  ]
    .filter(Boolean)
    .join("\n");
  const hasButtons = !setup.unattended && !format?.leavesNoRecord;
  const speaksOnTalk = isTalk(setup) && !hasTopic && !needsTopic && !taken?.setup.quiet;

  return {
    id: request.id,
    place,
    by: { id: author.id, name: author.name, bot: author.bot },
    origin: opening.origin ?? "command",
    setup,
    title: shorten([!(opening.opener && topic) && party.name, topic].filter(Boolean).join(": "), 90),
    background: [...(ids.length > 0 ? [{ type: "recalled" as const, ids }] : []), ...earlier],
    // A persona who is called by name in a message just answers: no host stands between.
    opener:
      called && message && !models.offline
        ? undefined
        : { text, buttons: hasButtons ? roomButtons() : undefined },
    cue: [
      ...heard,
      ...(message && !hasTopic ? [{ type: "obeyed" as const, messageId: message.id }] : []),
      ...(speaksOnTalk ? [MORE.entry(author, called ?? "everyone")] : []),
    ],
  };
}

const isTalk = ({ format }: Setup): boolean => format === "chat" || format === "review";

async function openInThread(
  thread: string,
  beginning: Beginning,
  opening: Opening,
  request: VerbRequest,
  services: Services,
): Promise<Place> {
  const { setup, background, opener, cue } = beginning;
  const taken = takenBy(opening, request);
  const { place, message } = request;
  // Nothing is opened, but the platform says now if personas cannot post here, before they are paid for.
  await request.platform.openThread(place, thread, beginning.title);

  const reopening =
    taken?.status === "ended" ? await reopen(services, taken, message?.id, request.space) : [];
  const visit =
    taken && isTalk(setup) && !opening.format
      ? formatOf(services, taken).receive?.(taken, setup, opening.keepsTalk === true)
      : undefined;
  const held = taken?.status === "open" && !visit ? formatOf(services, taken).holds?.(taken) : undefined;
  if (held) throw new Problem(held);
  const start: NewEntry = taken
    ? { type: "changed", setup: { ...setup, quiet: taken.setup.quiet } }
    : openedEntry(beginning, message?.link);
  const introduction = opener ? [notice(opener.text, { buttons: visit ? undefined : opener.buttons })] : [];
  return begin(
    beginning,
    [...reopening, ...(visit ?? [start]), ...background, ...introduction, ...cue],
    { from: message?.at ?? Date.now(), messageId: message?.id },
    services,
  );
}
