import { channelPath, type Place } from "../base/place.ts";
import { Problem } from "../base/problem.ts";
import { shorten } from "../base/wording.ts";
import { type Audience, type NewEntry, notice, type Opened, type Setup } from "../log/entry.ts";
import { roomKey } from "../log/rooms.ts";
import { openMark } from "../room/erasure.ts";
import { hear, hearEarlier, reopen } from "../room/intake.ts";
import { type Invitation, readInvitation } from "./invitation.ts";
import { openerText, ROOM_BUTTONS } from "./opener.ts";
import { partyFor, setupFor } from "./setup.ts";
import { type Opening, type Request, type Services, signal } from "./verb.ts";

/** Held from the first post of a new thread until its room is logged, so that no reply finds it empty. */
export const openingLock = (place: Place): string => `opening:${channelPath(place)}`;

export function invitationOf(opening: Opening, request: Request, { formats }: Services): Invitation {
  if (opening.literal) return { personas: [], flags: {}, topic: opening.words };
  const flags = (opening.format ? [formats[opening.format]] : Object.values(formats)).flatMap((format) =>
    Object.entries(format?.flags ?? {}),
  );
  const invitation = readInvitation(opening.words, request.catalog, Object.fromEntries(flags));
  if (opening.call)
    return {
      personas: [],
      flags: invitation.flags,
      topic: (invitation.solo && invitation.topic) || opening.words,
    };
  // In "meeting Mary's proposal" or "retro team offsite" those names are the topic.
  const isTopic = opening.format && (invitation.solo || invitation.loose);
  return isTopic
    ? readInvitation(`: ${opening.words}`, request.catalog, Object.fromEntries(flags))
    : invitation;
}

/** Opens a room and resolves to its place. In a thread whose room is open, the new cast takes that room over. */
export async function openRoom(opening: Opening, request: Request, services: Services): Promise<Place> {
  const { store, rooms, memory, seats, formats } = services;
  const { author, message, platform, room } = request;
  const invitation = invitationOf(opening, request, services);
  const { topic } = invitation;
  const party = partyFor(invitation, opening, request);
  const setup = setupFor(party, invitation, opening, request, services);
  const takesOver =
    room !== undefined &&
    room.opened.origin !== "guest" &&
    (room.status === "open" || opening.keepsTalk === true);
  if (room?.status === "ending") throw new Problem("This room is still wrapping up. Try again in a moment.");

  const format = formats[setup.format];
  const origin = opening.origin ?? "command";
  const isCall = opening.call === true;
  const isTalk = setup.format === "chat" || setup.format === "review";
  const to: Audience = isCall ? setup.cast.map(({ code }) => code) : "everyone";
  const hasTopic = topic !== "" || request.uploads.length > 0;
  const [heard, earlier, channelRemembers, ids] = await Promise.all([
    hasTopic ? hear({ ...request, text: topic }, to, format) : [],
    request.place.thread && !takesOver && request.place.thread !== request.place.channel
      ? hearEarlier(platform, request.place, { except: message?.id, format })
      : [],
    memory.isOn(request.place),
    memory.pick(request.place, { party: setup.memory ? setup.party.id : undefined, topic }),
  ]);
  const hasTalk = hasTopic || earlier.length > 0 || (takesOver && room.talk.length > 0);
  if (!hasTalk && isTalk && setup.unattended)
    throw new Problem("Give the party something to talk about: a topic or a file.");

  const text = [
    opening.opener ??
      openerText(setup, {
        channelRemembers,
        offline: seats.offline,
        unresolved: party.unresolved,
        note: opening.note,
      }),
    !hasTalk && isTalk && "What shall we talk about? Reply in this thread.",
  ]
    .filter(Boolean)
    .join("\n");
  const buttons = setup.unattended || format?.leavesNoRecord ? undefined : ROOM_BUTTONS;
  const recalled: NewEntry[] = ids.length > 0 ? [{ type: "recalled", ids }] : [];
  // With no new words, the talk so far is the topic.
  const cue =
    hasTalk && !hasTopic && isTalk && !(takesOver && room.setup.quiet)
      ? [signal("more", author, Array.isArray(to) ? to.join(",") : to)]
      : [];
  const obeyed: NewEntry[] = message && !hasTopic ? [{ type: "obeyed", messageId: message.id }] : [];
  const asked =
    hasTopic && !message && !platform.unattended && origin !== "schedule"
      ? `${author.name}: ${shorten(topic || (request.uploads[0]?.name ?? ""), 500)}\n\n`
      : "";
  const opened = (place: Place, link?: string): Opened => ({
    type: "opened",
    place,
    by: { id: author.id, name: author.name, bot: author.bot },
    origin,
    setup,
    link,
  });

  async function begin(place: Place, entries: NewEntry[]): Promise<Place> {
    await Promise.all([
      store.values.set(openMark(place), place),
      rooms.append(roomKey(place), entries, { id: request.id, wake: true }),
    ]);
    void platform.acknowledge(place, message?.id);
    return place;
  }

  // A persona who is called by name just answers: no host stands between.
  const opener =
    isCall && !seats.offline ? [] : [notice(asked + text, { buttons: isCall ? undefined : buttons })];
  if (request.place.thread) {
    // Nothing is opened, but the platform says now if personas cannot post here, before they are paid for.
    await platform.openThread(request.place, request.place.thread, titleOf(setup, topic));
    const start: NewEntry = takesOver
      ? { type: "changed", setup: { ...setup, quiet: room.setup.quiet } }
      : opened(request.place, message?.link);
    const reopening = takesOver && room.status === "ended" ? await reopen(services, room, message?.id) : [];
    return begin(request.place, [
      ...reopening,
      start,
      ...recalled,
      ...earlier,
      ...opener,
      ...heard,
      ...obeyed,
      ...cue,
    ]);
  }
  return store.lock(openingLock(request.place), async () => {
    const root =
      message ??
      (await postOpener(request, services, { text: asked + text, buttons }, origin === "schedule"));
    const place = {
      ...request.place,
      thread: await platform.openThread(request.place, root.id, titleOf(setup, topic)),
    };
    // The opener shows the topic, so deleting the one erases the other.
    const rooted = heard.map((entry) =>
      entry.type === "heard" ? { ...entry, messageId: root.id, link: root.link } : entry,
    );
    return begin(place, [
      opened(place, root.link),
      ...recalled,
      ...(message ? opener : []),
      ...rooted,
      ...obeyed,
    ]);
  });
}

async function postOpener(
  request: Request,
  { courier }: Services,
  words: Parameters<Services["courier"]["say"]>[3],
  mayBeRepeat: boolean,
): Promise<{ id: string; link?: string }> {
  const posted = await courier.say(request.platform, request.place, `opener/${request.id}`, words, {
    unsure: mayBeRepeat,
  });
  if (!posted) throw new Error("An opener has no text");
  return posted;
}

const titleOf = ({ party }: Setup, topic: string): string =>
  shorten(topic ? `${party.name}: ${topic}` : party.name, 90);
