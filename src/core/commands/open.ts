import { everyLinkShown } from "../../base/links.ts";
import { isSoleThread, type Place } from "../../base/place.ts";
import { Problem } from "../../base/problem.ts";
import { FileSpace } from "../../material/file-space.ts";
import { linksIn } from "../../material/links/addresses.ts";
import { roomButtons } from "../format/buttons.ts";
import { CHAT } from "../format/format.ts";
import { type NewEntry, notice, UNASKED } from "../log/entry.ts";
import type { Room } from "../log/room.ts";
import { MORE } from "../log/signals.ts";
import { addressOf, topicBoxOf } from "../room/addressing.ts";
import { type FileReader, fileReader, type ReaderParts } from "../room/file-reader.ts";
import { hear, hearEarlier, reopen } from "../room/intake.ts";
import { formatOf } from "../room/plan.ts";
import { withTopic } from "../room/with-topic.ts";
import type { KnownFlags } from "./flags.ts";
import { type Invitation, readInvitation } from "./invitation.ts";
import { t } from "./lines.ts";
import { UnknownName } from "./names.ts";
import {
  type NewThreadNeeds,
  openedEntry,
  openerNotice,
  openNewThread,
  type PreparedRoom,
  startRoom,
} from "./new-thread.ts";
import { inOnePost, openerText, threadTitle } from "./opener.ts";
import { partyFor, setupFor } from "./room-setup.ts";
import type { Needs, Opening, VerbRequest } from "./verb.ts";

export type OpenRoomNeeds = Needs<"memory" | "models" | "formats"> & NewThreadNeeds & ReaderParts;

/** Flags are checked by the format that the room will have, which may be that of a party named in the same words. */
function flagsFor(opening: Opening, request: VerbRequest, { formats }: Needs<"formats">): KnownFlags {
  if (opening.format) return formats[opening.format]?.flags ?? {};
  const ofAnyFormat: KnownFlags = Object.fromEntries(
    Object.values(formats)
      .flatMap(({ flags = {} }) => Object.entries(flags))
      .map(([name, flag]) => [name, flag === "switch" ? flag : "unchecked"]),
  );
  const party = partyFor(readInvitation(opening.words, request.catalog, ofAnyFormat), opening, request);
  return { ...ofAnyFormat, ...formats[party.format ?? CHAT]?.flags };
}

export function invitationOf(opening: Opening, request: VerbRequest, services: Needs<"formats">): Invitation {
  const literal = { personas: [], flags: {}, topic: opening.words };
  try {
    return opening.literal ? literal : invitationInWords(opening, request, services);
  } catch (error) {
    // Where a topic was asked for, "Multi-tenancy" is one, and not a slip of a party's name.
    const { message, catalog } = request;
    const box = message && topicBoxOf(message, addressOf(message, catalog));
    if (error instanceof UnknownName && box && !box.party) return literal;
    throw error;
  }
}

function invitationInWords(opening: Opening, request: VerbRequest, services: Needs<"formats">): Invitation {
  const { catalog } = request;
  const flags = flagsFor(opening, request, services);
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
export async function openRoom(
  opening: Opening,
  request: VerbRequest,
  services: OpenRoomNeeds,
): Promise<Place> {
  if (request.room?.status === "ending") throw new Problem(t("room.ending"));
  const prepared = await prepare(opening, request, services);
  const { thread } = request.place;
  if (thread) return openInThread(thread, prepared, opening, request, services);
  return openNewThread(prepared, request.message, services);
}

/** The room in this thread that the new cast takes over, with its talk. */
const takenBy = ({ keepsTalk, format }: Opening, { room, place }: VerbRequest): Room | undefined =>
  room &&
  room.opened.origin !== "guest" &&
  (room.status === "open" || keepsTalk || (!format && !isSoleThread(place)))
    ? room
    : undefined;

async function prepare(
  opening: Opening,
  request: VerbRequest,
  services: OpenRoomNeeds,
): Promise<PreparedRoom> {
  const { memory, models, formats } = services;
  const { author, message, place, platform, uploads } = request;
  const invitation = invitationOf(opening, request, services);
  const { ownWords } = request;
  // A reading that gives no topic must not lose the link that the person gave.
  const topic = invitation.topic || linksIn(ownWords ?? "").length > 0 ? (ownWords ?? invitation.topic) : "";
  const party = partyFor(invitation, opening, request);
  const setup = setupFor(party, invitation, opening, request, services);
  const format = formats[setup.format];
  const isConversation = format?.isConversation ?? false;
  const taken = takenBy(opening, request);

  const called = opening.call ? setup.cast.map(({ code }) => code) : undefined;
  const hasTopic =
    topic !== "" || uploads.length > 0 || (!place.thread && Boolean(message?.answered?.length));
  const isPeoplesThread = place.thread !== undefined && !isSoleThread(place) && !taken;
  const space = taken ? request.space : new FileSpace(undefined, request.space?.reserve);
  const readerAfter = (room?: Room): FileReader => fileReader(services, { place, setup }, room);
  const [heard, earlier, ids] = await Promise.all([
    hasTopic ? hear({ ...request, text: topic, space }, called ?? "everyone", readerAfter(taken)) : [],
    isPeoplesThread
      ? hearEarlier(platform, place, { except: message?.id, space, read: readerAfter(request.room) })
      : [],
    memory.pick(place, { party: setup.memory ? setup.party.id : undefined, topic }),
  ]);

  const needsTopic = isConversation && !hasTopic && earlier.length === 0 && !taken?.talk.length;
  if (needsTopic && setup.unattended) throw new Problem(t("open.needsTopic"));
  const repeatsTopic = hasTopic && !message && !platform.unattended && opening.origin !== UNASKED;
  const whole = [
    opening.opener ??
      openerText(setup, {
        offline: models.offline,
        unresolved: party.unresolved,
        note: opening.note,
      }),
    needsTopic && t("opener.askTopic"),
  ]
    .filter(Boolean)
    .join("\n");
  const shown = (words: string): string =>
    repeatsTopic ? withTopic(words, author, topic || (uploads[0]?.name ?? "")) : words;
  const { introduction, overflow } = inOnePost(whole, (words) => platform.fits(everyLinkShown(shown(words))));
  // A persona who is called by name in a message just answers, with no opener from the host.
  const hasOpener = !(called && message && !models.offline);
  const hasButtons = !setup.unattended && !format?.leavesNoRecord;
  const speaksOnTalk = isConversation && !hasTopic && !needsTopic && !taken?.setup.quiet;

  return {
    id: request.id,
    place,
    by: { id: author.id, name: author.name, bot: author.bot },
    origin: opening.origin ?? "command",
    setup,
    title: threadTitle(
      opening.opener && topic ? undefined : (opening.title ?? party.name),
      topic || (uploads[0]?.name ?? ""),
    ),
    background: [...(ids.length > 0 ? [{ type: "recalled" as const, ids }] : []), ...earlier],
    opener: !hasOpener
      ? undefined
      : {
          text: shown(introduction),
          introduction,
          buttons: hasButtons
            ? roomButtons({ isConversation, hasTalk: !needsTopic, isAtWork: hasTopic || speaksOnTalk })
            : undefined,
        },
    cue: [
      ...(overflow && hasOpener ? [notice(overflow)] : []),
      ...heard,
      ...(message && !hasTopic ? [{ type: "handled" as const, messageId: message.id }] : []),
      ...(speaksOnTalk ? [MORE.entry(author, called ?? "everyone")] : []),
    ],
  };
}

async function openInThread(
  thread: string,
  prepared: PreparedRoom,
  opening: Opening,
  request: VerbRequest,
  services: OpenRoomNeeds,
): Promise<Place> {
  const { setup, background, opener, cue } = prepared;
  const taken = takenBy(opening, request);
  const { place, message } = request;
  // The thread is there already. This only fails early, before anything is spent, if personas cannot post in it.
  await request.platform.openThread(place, thread, prepared.title);

  const reopening =
    taken?.status === "ended" ? await reopen(services, taken, message?.id, request.space) : [];
  const visit =
    taken && services.formats[setup.format]?.isConversation && !opening.format
      ? formatOf(services, taken).receiveGuests?.(taken, setup, opening.keepsTalk === true)
      : undefined;
  const objection =
    taken?.status === "open" && !visit ? formatOf(services, taken).refusesTakeOver?.(taken) : undefined;
  if (objection) throw new Problem(objection);
  const start: NewEntry = taken
    ? { type: "changed", setup: { ...setup, quiet: taken.setup.quiet } }
    : openedEntry(prepared, message?.link);
  const introduction = opener ? [visit ? notice(opener.text) : openerNotice(opener)] : [];
  return startRoom(
    prepared,
    [...reopening, ...(visit ?? [start]), ...background, ...introduction, ...cue],
    { from: message?.at ?? Date.now(), messageId: message?.id },
    services,
  );
}
